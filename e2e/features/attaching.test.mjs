import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { named, testFile } from '../lib/node-project.mjs';
import { eventsOf } from '../lib/output.mjs';
import { sideBySide } from '../lib/project.mjs';
import { existing, expecting, resultsOf, withScripts } from '../lib/scripted.mjs';
import { processEnd, startServer } from '../lib/server.mjs';
import { startWatch } from '../lib/watch.mjs';

const SEES_DB = { 'a.test.js': expecting('db', "process.env.DB === 'test'") };
const PROD = { env: { DB: 'prod' } };
const TOOLKIT = { toolkit: 'current' };

/** A program that starts what its arguments name, with DB set. */
const WRAPPER = `const [command, ...args] = process.argv.slice(2).filter((word) => word !== '--');
const env = { ...process.env, DB: 'test', NODE_OPTIONS: '' };
process.exitCode = require('node:child_process').spawnSync(command, args, { env, stdio: 'inherit' }).status;`;

const MOCHA_TASK = {
  'package.json': { scripts: { test: 'node task.js' }, devDependencies: { mocha: '*' } },
  'task.js': `const args = [require.resolve('mocha/bin/mocha.js'), 'checks/*.js'];
    const env = { ...process.env, DB: 'test' };
    const { status } = require('node:child_process').spawnSync(process.execPath, args, { env });
    require('node:fs').writeFileSync('status', String(status));
    process.exitCode = status;`,
  'checks/a.js': `it('db', () => require('node:assert').equal(process.env.DB, 'test'));
    it('wrong', () => { throw new Error('no'); });`,
  'test/browser.js': "it('needs a browser', () => window.close());",
};

describe('a script that needs its shell', sideBySide, () => {
  const SCRIPTS = {
    'a sourced file': '. ./env.sh && node --test',
    'a substitution @full': 'DB=$(echo test) node --test',
    'a wrapper @full': 'node wrapper.js -- node --test',
    'a wrapper without dashes @full': 'node wrapper.js node --test',
    'a wrapper around another script @full': 'node wrapper.js -- npm run unit',
    'a condition @full': 'if false; then DB=no node --test; else DB=test node --test; fi',
  };
  for (const [name, script] of Object.entries(SCRIPTS)) {
    test(`gives the tests the variables of ${name}`, async () => {
      const files = { ...SEES_DB, 'env.sh': 'export DB=test', 'wrapper.js': WRAPPER };
      await using project = await withScripts({ test: script, unit: 'node --test' }, files);
      const run = await project.jtr('run', '--json', PROD);
      assert.deepEqual([run.code, resultsOf(run)], [0, ['db: passed']]);
      if (script.startsWith('if')) return;
      const { stdout } = await project.jtr('run', '--dry-run');
      assert.equal((await project.shell(stdout, PROD)).code, 0, stdout);
    });
  }

  for (const runtime of ['bun', 'deno']) {
    test(`attaches to ${runtime} @full`, async () => {
      const header =
        runtime === 'bun' ? "import { test } from 'bun:test';" : 'const { test } = Deno;';
      await using project = await withScripts(
        { test: `DB=$(echo test) ${runtime} test${runtime === 'deno' ? ' -A' : ''}` },
        { 'a.test.js': `${header} test('db', () => { if (process.env.DB !== 'test') throw 1; });` },
        { runtimes: [runtime] },
      );
      assert.deepEqual(resultsOf(await project.jtr('run', '--json')), ['db: passed']);
    });
  }

  test('keeps selection, failures, coverage and launch configurations @full', async () => {
    await using project = await withScripts(
      { test: '. ./env.sh && node --test' },
      {
        'env.sh': 'export DB=test',
        'one.js': 'exports.one = () => 1;',
        'a.test.js': testFile(
          "test('db', () => assert.equal(process.env.DB + require('./one').one(), 'test1'));",
          "test('wrong', () => assert.ok(fs.existsSync('mended')));",
        ),
      },
    );
    const picked = await project.jtr('run', '--json', '--coverage', 'a.test.js:2');
    assert.deepEqual(resultsOf(picked), ['db: passed']);
    assert.match(JSON.stringify(eventsOf(picked, 'coverage')), /one\.js/);
    assert.equal((await project.jtr('run')).code, 1);
    project.write({ mended: '' });
    assert.deepEqual(resultsOf(await project.jtr('run', '--json', '--failed')), ['wrong: passed']);
    const [{ runtimeExecutable, runtimeArgs, args, env }] = (await project.jtr('debug', '--json'))
      .lines;
    const debugged = await project.spawn(runtimeExecutable, [...runtimeArgs, ...args], { env })
      .done;
    assert.equal(debugged.code, 0, debugged.stdout);
  });

  test('runs nothing after its last framework, nor its steps when told not to @full', async () => {
    await using project = await withScripts(
      { test: '. ./env.sh && touch step && eslint . && sh test.sh && touch after' },
      { ...SEES_DB, 'env.sh': 'export DB=test', 'test.sh': 'node --test\ntouch after\n' },
    );
    assert.equal((await project.jtr('run', '--no-prepare')).code, 0);
    assert.deepEqual(existing(project, 'step', 'after'), []);
    assert.equal((await project.jtr('run')).code, 0);
    assert.deepEqual(existing(project, 'step', 'after'), ['step']);
  });

  test('is not started for a release that hides other work @full', async () => {
    const files = { 'release.sh': 'touch published\nnode --test\n', 'a.test.js': named('a') };
    await using project = await withScripts({ release: 'sh release.sh' }, files);
    assert.deepEqual(resultsOf(await project.jtr('run', '--json')), ['a: passed']);
    assert.deepEqual(existing(project, 'published'), []);
  });

  test('fails the run with its output if it ends before its tests @full', async () => {
    await using project = await withScripts({ test: 'no-such-tool -- node --test' }, SEES_DB);
    const { code, stderr } = await project.jtr('run');
    assert.equal(code, 1);
    assert.match(stderr, /exited with code 127 before it started its tests.\n.*no-such-tool/);
  });

  test('keeps its server alive for the tests, and ends it on an interrupt @full', async () => {
    await using project = await withScripts(
      { test: 'sleep 600 & PID=$! node --test' },
      {
        'a.test.js': testFile(
          "test('up', () => { process.kill(Number(process.env.PID), 0); fs.writeFileSync('pid', process.env.PID); });",
          "test('waits', () => until('never'));",
        ),
      },
    );
    await using watch = startWatch(project);
    assert.equal((await watch.nextEvent(({ event }) => event === 'result')).status, 'passed');
    watch.child.kill('SIGINT');
    await watch.done;
    await processEnd(Number(project.read('pid')));
  });

  test('starts its framework as often as it loops @full', async () => {
    const scripts = { test: 'for db in test prod; do DB=$db node --test || exit 1; done' };
    await using project = await withScripts(scripts, SEES_DB);
    const run = await project.jtr('run', '--json');
    assert.deepEqual([run.code, resultsOf(run)], [1, ['db: passed', 'db: failed']]);
  });
});

describe('a "test" script in which jtr sees no framework', sideBySide, () => {
  test('is one test, judged by its exit code', async () => {
    const files = { 'check.js': "console.log('not ok'); process.exitCode = 4;" };
    await using project = await withScripts({ test: 'eslint . && node check.js' }, files);
    const [listed] = (await project.jtr('list', '--json')).lines;
    assert.deepEqual([listed.file, listed.framework], ['package.json', 'script']);
    const run = await project.jtr('run', '--json');
    assert.deepEqual([run.code, resultsOf(run)], [1, ['test: failed']]);
    assert.equal(eventsOf(run, 'output')[0].text, 'not ok\n');
    project.write({ 'check.js': '' });
    const again = await project.jtr('run', '--json', '--failed');
    assert.deepEqual(
      eventsOf(again, 'result').map(({ id, status }) => [id, status]),
      [[listed.tests[0].id, 'passed']],
    );
  });

  test('and the files of a script in its shell each run on one shard @full', async () => {
    await using project = await withScripts(undefined, {
      'own/package.json': { scripts: { test: 'node check.js' } },
      'own/check.js': '',
      'shell/package.json': { scripts: { test: 'node --test $(echo *.js)' } },
      'shell/a.test.js': named('a'),
      'shell/b.js': named('b'),
      'shell/c.js': named('c'),
    });
    const runs = await Promise.all(
      ['1/2', '2/2'].map((shard) => project.jtr('run', '--json', '--shard', shard)),
    );
    assert.deepEqual(runs.flatMap(resultsOf).sort(), [
      'a: passed',
      'b: passed',
      'c: passed',
      'test: passed',
    ]);
  });

  test('is none if it only checks, hands over or is the placeholder @full', async () => {
    const scripts = [
      'echo "Error: no test specified" && exit 1',
      'xo && tsd',
      'tsc',
      'pnpm -r test',
      'turbo run unit',
    ];
    const files = Object.fromEntries(
      scripts.map((test, index) => [`p${index}/package.json`, { scripts: { test } }]),
    );
    await using project = await withScripts({}, files);
    assert.deepEqual((await project.jtr('list', '--json')).lines, []);
  });

  test('runs beside a framework, in a watch and for a client @full', async () => {
    await using project = await withScripts(
      { test: 'node --test a.test.js && ./tape' },
      { 'a.test.js': named('a'), tape: '#!/bin/sh\ntest -e mended', 'source.js': '' },
    );
    await project.shell('chmod +x tape');
    assert.deepEqual(resultsOf(await project.jtr('run', '--json', 'a.test.js')), ['a: passed']);
    await using server = await startServer(project);
    assert.equal((await server.request('jtr/commandLine', {})).commands.length, 2);
    await using watch = startWatch(project);
    assert.deepEqual(resultsOf(await watch.nextRun()), ['a: passed', 'test: failed']);
    project.write({ mended: '' });
    assert.ok(resultsOf(await watch.nextRun()).includes('test: passed'));
  });

  test('shows the tests of the framework that its program starts @full', async () => {
    await using project = await withScripts({}, MOCHA_TASK, TOOLKIT);
    const picked = await project.jtr('run', '--json', 'checks/a.js:1');
    assert.deepEqual([picked.code, resultsOf(picked)], [0, ['db: passed']]);
    const run = await project.jtr('run', '--json');
    assert.deepEqual([run.code, resultsOf(run)], [1, ['db: passed', 'wrong: failed']]);
    assert.equal(project.read('status'), '1');
    assert.match((await project.jtr('list')).stdout, /checks\/a\.js/);
  });

  test('fails when its program does so after tests that passed @full', async () => {
    const files = { ...SEES_DB, Makefile: 'test:\n\tDB=test node --test\n\t@echo broken; false\n' };
    await using project = await withScripts({ test: 'make test' }, files);
    const run = await project.jtr('run', '--json', '--shard', '1/1');
    assert.deepEqual([run.code, resultsOf(run)], [1, ['db: passed', 'test: failed']]);
    const picked = await project.jtr('run', '--json', 'a.test.js');
    assert.deepEqual([picked.code, resultsOf(picked)], [0, ['db: passed']]);
  });

  test("attaches to Jest's run() @full", async () => {
    await using project = await withScripts(
      { test: 'node start.js' },
      {
        'start.js': "process.env.DB = 'test'; require('jest').run(['--env=node']);",
        'a.test.js': "test('db', () => expect(process.env.DB).toBe('test'));",
      },
      TOOLKIT,
    );
    assert.deepEqual(resultsOf(await project.jtr('run', '--json')), ['db: passed']);
  });

  test("attaches to the files of node:test's run() @full", async () => {
    const start = `process.env.DB = 'test';
      require('node:test').run({ files: ['a.test.js', 'b.test.js'] }).resume();`;
    const files = { ...SEES_DB, 'b.test.js': named('b'), 'start.js': start };
    await using project = await withScripts({ test: 'node start.js' }, files);
    const run = await project.jtr('run', '--json');
    assert.deepEqual(resultsOf(run).sort(), ['b: passed', 'db: passed']);
    assert.deepEqual(resultsOf(await project.jtr('run', '--json', 'b.test.js')), ['b: passed']);
  });

  test('runs what its program starts in a package with scripts of its own @full', async () => {
    await using project = await withScripts(
      { test: 'node all.js' },
      {
        'all.js': "require('node:child_process').execSync('node --test b.js', { cwd: 'lib' });",
        'lib/package.json': { scripts: { 'test:db': 'touch ../reset && node --test b.js' } },
        'lib/b.js': expecting('b', 'false'),
      },
    );
    const run = await project.jtr('run', '--json');
    assert.deepEqual([run.code, resultsOf(run)], [1, ['b: failed']]);
    assert.deepEqual(existing(project, 'reset'), []);
  });
});
