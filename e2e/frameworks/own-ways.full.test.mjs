// These frameworks find their files, keep their flags and end as they do without jtr.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { alterPackages } from '../lib/altered.mjs';
import { createNodeProject, named, testFile } from '../lib/node-project.mjs';
import { eventsOf, nodesOf, outputsOf, statusesOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';
import { errorsOf } from '../lib/running.mjs';

const script = (line) => ({ 'package.json': { scripts: { test: line } } });
const task = (line, rest) => ({ 'deno.json': { tasks: { test: line }, ...rest } });
const has = (project, path) => existsSync(join(project.root, path));

async function outcome(project, ...args) {
  const run = await project.jtr('run', '--json', ...args);
  return [run.code, statusesOf(run)];
}

const REQUIRE_FS = "const fs = require('node:fs');";
const KINDS = {
  'node:test': {
    command: 'node --test',
    filter: '--test-name-pattern=fast',
    head: `${REQUIRE_FS} const { test: it, before } = require('node:test');`,
  },
  borp: {
    command: 'borp',
    options: { toolkit: 'older' },
    head: `${REQUIRE_FS} const { test: it, before } = require('node:test');`,
  },
  Mocha: {
    command: "mocha '**/*.test.cjs' --ignore 'node_modules/**'",
    filter: '-g fast',
    options: { toolkit: 'current' },
    head: REQUIRE_FS,
  },
  Jasmine: {
    command: "jasmine '**/*.test.cjs' '!node_modules/**'",
    filter: '--filter=fast',
    options: { toolkit: 'jasmine-ava' },
    head: `${REQUIRE_FS} const before = beforeAll;`,
  },
  AVA: {
    command: 'ava --timeout=2m',
    filter: '-m fast',
    options: { toolkit: 'jasmine-ava-previous' },
    head: `${REQUIRE_FS} const test = require('ava'), { before } = test, it = (title, body) => test(title, (t) => t.notThrows(body));`,
  },
  Bun: {
    command: 'bun test',
    filter: '-t fast',
    options: { runtimes: ['bun'] },
    head: `${REQUIRE_FS} const { it, beforeAll: before } = require('bun:test');`,
  },
  Deno: {
    command: 'deno test -A',
    filter: '--filter fast',
    options: { runtimes: ['deno'] },
    head: `${REQUIRE_FS} const it = (name, fn) => Deno.test(name, fn), before = (fn) => Deno.test.beforeAll(fn);`,
  },
};

for (const [name, { command, filter, options, head }] of Object.entries(KINDS)) {
  describe(name, sideBySide, () => {
    const file = (...lines) => [head, ...lines].join('\n');

    test('runs each file that it finds once, and only inside the folder', async () => {
      await using project = await createProject(
        {
          ...script(command),
          'one/a.test.cjs': file("it('a', () => {});"),
          'one/made.test.cjs': "require('./declare.cjs');",
          'one/declare.cjs': file("it('made', () => { throw new Error('found'); });"),
          'two/b.test.cjs': file("it('b', () => fs.writeFileSync('b', ''));"),
        },
        options,
      );
      assert.deepEqual(await outcome(project, 'one'), [1, { a: 'passed', made: 'failed' }]);
      assert.ok(!has(project, 'b'));
      const ran = [];
      for (const shard of ['1/2', '2/2'])
        ran.push(...Object.keys((await outcome(project, '--shard', shard))[1]));
      assert.deepEqual(ran.sort(), ['a', 'b', 'made']);
    });

    test('collects tests, and runs no body and no hook', async () => {
      await using project = await createProject(
        {
          ...script(command),
          'a.test.cjs': file(
            "before(() => fs.writeFileSync('ran', ''));",
            "it(fs.readFileSync('title', 'utf8'), () => fs.writeFileSync('ran', ''));",
          ),
          title: 'read from disk',
        },
        options,
      );
      const listing = await project.jtr('list', '--collect', '--json');
      assert.equal(listing.code, 0, listing.stderr);
      assert.ok(
        nodesOf(listing).some(({ title }) => title === 'read from disk'),
        listing.stdout,
      );
      assert.ok(!has(project, 'ran'));
    });

    if (!filter) return;
    test("keeps the script's filter, except for a test that is picked by line", async () => {
      await using project = await createProject(
        {
          ...script(`${command} ${filter}`),
          'a.test.cjs': file(
            "it('fast', () => {});",
            "it('slow', () => { throw new Error('ran'); });",
          ),
        },
        options,
      );
      assert.deepEqual(await outcome(project), [0, { fast: 'passed', slow: 'skipped' }]);
      assert.deepEqual(await outcome(project, 'a.test.cjs:3'), [1, { slow: 'failed' }]);
    });
  });
}

const SOURCE = {
  'half.cjs': 'exports.used = () => 1;\nexports.idle = () => {\n  const a = 2;\n  return a;\n};\n',
};

describe('thresholds apply to a whole run with coverage, and to no other', sideBySide, () => {
  for (const [name, kind, files] of [
    [
      'node:test',
      'node:test',
      (n) => script(`node --test --experimental-test-coverage --test-coverage-lines=${n}`),
    ],
    [
      'borp',
      'borp',
      (n) => script(`borp -C --check-coverage --lines ${n} --functions 0 --branches 0`),
    ],
    ["c8's flags", 'Mocha', (n) => script(`c8 --check-coverage --lines ${n} mocha a.test.cjs`)],
    [
      'Bun',
      'Bun',
      (n) => ({ ...script('bun test'), 'bunfig.toml': `[test]\ncoverageThreshold = ${n / 100}\n` }),
    ],
  ]) {
    test(name, async () => {
      const { head, options } = KINDS[kind];
      const tests = { 'a.test.cjs': `${head}\nit('a', () => { require('./half.cjs').used(); });` };
      await using project = await createProject({ ...SOURCE, ...tests, ...files(95) }, options);
      const whole = await project.jtr('run', '--json', '--coverage');
      assert.deepEqual([whole.code, eventsOf(whole, 'coverage').length], [1, 1], whole.stdout);
      assert.match(errorsOf(whole), /does not meet/);
      assert.equal((await project.jtr('run', '--coverage', 'a.test.cjs:2')).code, 0);
      project.write(files(10));
      assert.equal((await project.jtr('run', '--coverage')).code, 0);
    });
  }

  for (const [kind, files] of Object.entries({
    Bun: {
      ...script('bun test'),
      'bunfig.toml': '[test]\ncoverage = true\ncoverageThreshold = 0.95\n',
    },
    'node:test': {
      ...script('node --test --experimental-default-config-file'),
      'node.config.json': {
        nodeOptions: { 'test-coverage-lines': 95 },
        testRunner: { 'experimental-test-coverage': true },
      },
    },
  })) {
    test(`coverage that a config turns on is shown (${kind})`, async () => {
      const { head, options } = KINDS[kind];
      const tests = { 'a.test.cjs': `${head}\nit('a', () => { require('./half.cjs').used(); });` };
      await using project = await createProject({ ...SOURCE, ...tests, ...files }, options);
      const whole = await project.jtr('run');
      assert.equal(whole.code, 1);
      assert.match(whole.stdout, /half\.cjs +\|/);
      assert.match(whole.stdout, /does not meet/);
      assert.equal((await project.jtr('run', 'a.test.cjs:2')).code, 0);
    });
  }
});

describe('node:test', sideBySide, () => {
  for (const node of [20, 24]) {
    test(`judges a plain script by its exit code, on every run (Node ${node})`, async () => {
      await using project = await createNodeProject(
        {
          'test/[x].js': "require('node:assert').ok(1); process.exit(0);",
          'other/b.test.js': named('b'),
        },
        { node },
      );
      for (const folder of ['test', 'test', 'test/[x].js'])
        assert.deepEqual(await outcome(project, folder), [0, { 'test/[x].js': 'passed' }]);
      project.write({ 'test/[x].js': "require('node:assert').equal(1, 2);" });
      const run = await project.jtr('run', '--json');
      assert.equal(run.code, 1);
      assert.match(errorsOf(run, 'test/[x].js'), /1 == 2/);
    });
  }

  test('waits for a timer that declares a test, and ends a server that was left open', async () => {
    await using project = await createNodeProject({
      'a.test.js': testFile("test('first', () => {});", "setTimeout(require('./late.js'), 5500);"),
      'late.js': "module.exports = () => require('node:test')('late', () => { throw 1; });",
      'b.test.js': testFile(
        "test('listens', () => void require('node:net').createServer().listen(0, '127.0.0.1'));",
      ),
    });
    const run = await project.jtr('run', '--json');
    assert.deepEqual(statusesOf(run), { first: 'passed', late: 'failed', listens: 'passed' });
    assert.match(run.stdout, /waiting for a timer/);
    assert.match(run.stdout, /left a listening server open/);
  });

  test("keeps the script's shard, and a reporter that fails the run", async () => {
    await using project = await createNodeProject({
      ...script('node --test --test-shard=2/2 --test-reporter=./gate.cjs'),
      'gate.cjs':
        "module.exports = async function* (events) { for await (const _ of events); console.error('too few'); process.exitCode = 1; };",
      'a.test.js': named('a'),
      'b.test.js': named('b'),
    });
    const run = await project.jtr('run', '--json');
    assert.deepEqual([run.code, statusesOf(run)], [1, { b: 'passed' }]);
    assert.match(errorsOf(run), /too few/);
  });
});

describe('borp', sideBySide, () => {
  test('reports compiled files under their sources, as versions before 1 run them', async () => {
    await using project = await createProject(
      {
        ...script('borp'),
        'a.test.ts': testFile("test('a', () => assert.fail('source'));", "test('b', () => {});"),
        'dist/a.test.js': testFile("test('a', () => {});", "test('b', () => assert.fail('ran'));"),
      },
      { toolkit: 'older' },
    );
    alterPackages(
      project,
      ['borp'],
      /coverage: false/g,
      "prefix: 'dist', files: ['dist/a.test.js']",
    );
    assert.deepEqual(await outcome(project, 'a.test.ts:2'), [0, { a: 'passed' }]);
  });

  test('runs each script with its own pattern, timeout and reporter', async () => {
    await using project = await createProject(
      {
        ...script("borp --expose-gc -p 'a/*.js' -r junit:out.xml && borp -t 3000 -p 'b/*.js'"),
        'a/one.js': testFile("test('collects', () => gc());", "test('other', () => {});"),
        'b/one.js': testFile("test('hangs', () => new Promise((end) => setTimeout(end, 4000)));"),
      },
      { toolkit: 'older' },
    );
    const [code, { collects, hangs }] = await outcome(project);
    assert.deepEqual([code, collects], [1, 'passed']);
    assert.match(hangs, /failed|errored/);
    assert.match(project.read('out.xml'), /name="collects"/);
    const line = await project.jtr('run', '--dry-run', 'a/one.js:2');
    assert.equal((await project.shell(line.stdout)).code, 0);
    assert.doesNotMatch(project.read('out.xml'), /name="other"/);
  });
});

describe('Mocha', sideBySide, () => {
  test('applies the root hooks of files that were not picked, but not their `only`', async () => {
    await using project = await createProject(
      {
        'package.json': { scripts: { test: 'mocha' }, mocha: { grep: 'nothing' } },
        'test/a.js':
          "it('a', () => require('node:assert').deepEqual([globalThis.b, globalThis.c], [1, 1]));",
        'test/b.js':
          "if (process.pid) {\n  beforeEach(() => { globalThis.b = 1; });\n}\ndescribe('b', () => it.only('b', () => {}));",
        'test/c.js': "require('./support/hooks');\nit('c', () => {});",
        'test/d.js':
          "console.log('d is loaded');\ndescribe('d', () => {\n  before(() => {});\n  it('d', () => {});\n});",
        'test/e.js': "if (process.pid) describe.only('e', () => it('e', () => {}));",
        'test/f.js': 'for (const name of missing) it(name, () => {});',
        'test/support/hooks.js': 'before(() => { globalThis.c = 1; });',
      },
      { toolkit: 'current' },
    );
    const run = await project.jtr('run', '--json', 'test/a.js:1');
    assert.deepEqual([run.code, statusesOf(run)], [0, { a: 'passed' }]);
    assert.doesNotMatch(run.stdout, /d is loaded/);
  });

  test('runs the files of a config that jtr cannot read', async () => {
    await using project = await createProject(
      {
        ...script('mocha'),
        '.mocharc.cjs':
          "module.exports = { spec: `${require('node:child_process').execSync('echo checks')}`.trim() };",
        'checks/a.js': "it('a', () => {});",
      },
      { toolkit: 'current' },
    );
    assert.deepEqual(await outcome(project), [0, { a: 'passed' }]);
  });

  test("fails for a late error, and lets the script's reporter finish", async () => {
    await using project = await createProject(
      {
        ...script('mocha -R ./upload.js'),
        'upload.js': `module.exports = class { constructor(runner) {
          runner.on('end', () => setTimeout(() => require('node:fs').writeFileSync('uploaded', ''), 1200)); } };`,
        'test/a.js':
          "it('a', () => { setTimeout(() => { throw new Error('too late'); }, 2500); });",
      },
      { toolkit: 'current' },
    );
    const run = await project.jtr('run', '--json');
    assert.deepEqual([run.code, has(project, 'uploaded')], [1, true]);
    assert.match(errorsOf(run), /too late/);
  });
});

describe('Bun', sideBySide, () => {
  test('a collection runs no hook of a preload', async () => {
    await using project = await createProject(
      {
        ...script('bun test'),
        'bunfig.toml': '[test]\npreload = "./setup.js"\n',
        'setup.js':
          "import { beforeAll } from 'bun:test'; globalThis.title = 'set up'; beforeAll(() => Bun.write('ran', ''));",
        'a.test.js': 'test(globalThis.title, () => {});',
      },
      { runtimes: ['bun'] },
    );
    assert.match((await project.jtr('list', '--collect')).stdout, /set up/);
    assert.ok(!has(project, 'ran'));
  });

  const TWINS = `import { afterEach, beforeAll, beforeEach, describe, test } from 'bun:test';
    const log = (text) => require('node:fs').appendFileSync('log', text + ' ');
    afterEach((done) => { log('after'); done(); });
    describe('suite', () => { beforeAll(() => log('first')); test('twin', () => log(1)); });
    describe('suite', async () => { await 0; beforeEach(() => log('second'));
      test.if(true)('twin', () => log(2));
    });
    test.each([3, 4])('row', (row) => log(row));
    test(process.platform, () => log(5));`;
  const createTwins = () =>
    createProject(
      {
        ...script('bun test --bail --reporter=junit --reporter-outfile=out.xml'),
        'a.test.js': TWINS,
      },
      { runtimes: ['bun'] },
    );

  test("skips a picked test's twin with its hooks, also in the project's report", async () => {
    await using project = await createTwins();
    assert.deepEqual(await outcome(project, 'a.test.js:6'), [0, { 'suite > twin': 'passed' }]);
    assert.equal(project.read('log'), 'second 2 after ');
    assert.match(project.read('out.xml'), /line="4"[^>]*>\s*<skipped.*line="6"[^>]*\/>/s);
    assert.doesNotMatch(project.read('out.xml'), /<failure/);
  });

  test('skips the rows of a table that a loose name filter lets through', async () => {
    await using project = await createTwins();
    assert.deepEqual(await outcome(project, 'a.test.js:9'), [0, { [process.platform]: 'passed' }]);
    assert.deepEqual(await outcome(project, '--id', 'a.test.js::row#2'), [0, { row: 'passed' }]);
    assert.equal(project.read('log'), '5 after 4 after ');
    assert.doesNotMatch(project.read('out.xml'), /<failure/);
  });

  test("runs the project's preload once, keeps its report and shows a child's stderr", async () => {
    await using project = await createProject(
      {
        ...script('bun test --reporter=junit --reporter-outfile=out.xml'),
        'bunfig.toml': '[test]\npreload = ["./setup.js"]\n',
        'setup.js': "require('node:fs').appendFileSync('loads', 'x');",
        'a.test.js':
          "test('a', () => { Bun.spawnSync(['sh', '-c', 'echo from child >&2'], { stderr: 'inherit' }); });",
      },
      { runtimes: ['bun'] },
    );
    const run = await project.jtr('run', '--json');
    assert.deepEqual(
      [run.code, project.read('loads'), outputsOf(run, 'a')],
      [0, 'x', 'from child\n'],
    );
    assert.match(project.read('out.xml'), /name="a"/);
  });
});

describe('Deno', sideBySide, () => {
  test('judges an exit that a test allows by its code, and goes on', async () => {
    const exits = (code) =>
      `Deno.test('${code}', { sanitizeExit: false }, () => Deno.exit(${code}));`;
    await using project = await createProject(
      { ...task('deno test'), 'a_test.js': `${exits(0)}\n${exits(3)}` },
      { runtimes: ['deno'] },
    );
    assert.deepEqual(await outcome(project), [1, { 0: 'passed', 3: 'failed' }]);
  });

  test('runs each example of the documentation, also in a file with tests', async () => {
    const example = (code) => `/**\n * \`\`\`js\n * ${code}\n * \`\`\`\n */\n`;
    await using project = await createProject(
      {
        ...task('deno test --doc', { exclude: ['left'] }),
        'm.js': `${example('1;')}export const a = 1;\n${example("throw new Error('stale');")}export const b = 1;`,
        'a_test.js': "Deno.test('a', () => {});",
        'b_test.js': "Deno.test('b', () => {});",
        'left/c_test.js': "Deno.test('left', () => { throw new Error('excluded'); });",
        'README.md': '```js\n1;\n```\n',
      },
      { runtimes: ['deno'] },
    );
    const examples = {
      'example in lines 1-4': 'passed',
      'example in lines 2-5': 'passed',
      'example in lines 8-11': 'failed',
    };
    const all = { ...examples, a: 'passed', b: 'passed' };
    assert.deepEqual(await outcome(project), [1, all]);
    const shards = [];
    for (const shard of ['1/2', '2/2']) {
      const run = await project.jtr('run', '--json', '--shard', shard);
      assert.equal(errorsOf(run), '');
      shards.push(...Object.entries(statusesOf(run)));
    }
    assert.deepEqual(shards.sort(), Object.entries(all).sort());
  });
});
