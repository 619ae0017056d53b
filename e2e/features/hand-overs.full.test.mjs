// A root script that goes into other packages gives the verdict and the order of `npm test`.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, test } from 'node:test';
import { testFile } from '../lib/node-project.mjs';
import { sideBySide } from '../lib/project.mjs';
import { existing, expecting, resultsOf, withScripts } from '../lib/scripted.mjs';
import { toolkitModules } from '../lib/tools.mjs';

const NODE_TEST = { test: 'node --test' };

// The test writes its name and what it was given, and fails if V is "bad".
const logging = (name) =>
  testFile(`test('${name}', () => {
    const { V, npm_config_db, LOG } = process.env;
    const given = ['${name}', V, npm_config_db, process.noDeprecation && 'quiet'];
    require('node:fs').appendFileSync(LOG, given.filter(Boolean).join(':') + ' ');
    assert.notEqual(V, 'bad');
  });`);

async function monorepo(scripts, { a = NODE_TEST, b = NODE_TEST, workspaces, files, toolkit }) {
  const project = await withScripts(
    undefined,
    {
      'package.json': { workspaces: workspaces ?? ['a', 'b'], scripts },
      'pnpm-workspace.yaml': 'packages: [a, b]',
      'a/package.json': { name: 'a', scripts: a },
      'b/package.json': { name: 'b', scripts: b },
      'a/a.test.js': logging('a'),
      'b/b.test.js': logging('b'),
      log: '',
      ...files,
    },
    { toolkit },
  );
  project.env.LOG = project.path('log');
  project.env.PATH += delimiter + join(await toolkitModules('managers'), '.bin');
  return project;
}

async function outcomeOf(project, running) {
  const { code } = await running;
  const log = project.read('log').trim();
  project.write({ log: '' });
  return [code, log];
}

const note = (word) => `printf '${word} ' >> "$LOG"`;
const PROGRAM = `require('node:child_process').execSync('V=bad npm test -w a', { stdio: 'inherit' });`;

const CASES = {
  'a program': ['node run.js', [1, 'a:bad'], { files: { 'run.js': PROGRAM } }],
  'a condition that fails': ['npm test -w a && if [ -n "$NO" ]; then npm test -w b; fi', [0, 'a']],
  'the other branch': [
    'if [ -n "$NO" ]; then npm test -w a; else V=2 npm test -w a; fi',
    [0, 'a:2'],
  ],
  'a loop': ['for v in 1 bad; do V=$v npm test -w a || exit 1; done', [1, 'a:1 a:bad']],
  'a substitution': ['npm test -w a -- $(echo --no-deprecation)', [0, 'a:quiet']],
  'a filter from a substitution': [
    'pnpm --filter "$(cat chosen)" test',
    [0, 'b'],
    { files: { chosen: 'b' } },
  ],
  'a sourced file': [
    '. ./v.sh && npm test -w b',
    [1, 'b:bad'],
    { files: { 'v.sh': 'export V=bad' } },
  ],
  'a step between two calls': [
    `npm test -w a && ${note('step')} && npm test -w b`,
    [0, 'a step b'],
  ],
  "npm's flags": ['npm test -w a --db=pg', [0, 'a:pg']],
  'hooks that are turned off': [
    'npm test -w a --ignore-scripts',
    [0, 'a'],
    { a: { ...NODE_TEST, pretest: note('pre') } },
  ],
  'variables after cd': ['cd a && V=bad npm test', [1, 'a:bad']],
  'arguments after cd': ['cd a && npm test -- --no-deprecation', [0, 'a:quiet']],
  'two calls after cd': ['cd b && V=1 npm test && cd ../a && npm test', [0, 'b:1 a']],
  'a framework after cd': ['cd a && V=bad node --test', [1, 'a:bad']],
  'another script after cd': [
    'cd a && npm run ci',
    [1, 'a:bad'],
    { a: { ...NODE_TEST, ci: 'V=bad node --test' } },
  ],
  'a command in each package': [
    'pnpm --filter a exec node --test --no-deprecation',
    [0, 'a:quiet'],
  ],
  'a script beside test': [
    'npm run test:ci -w a',
    [1, 'a:bad'],
    { a: { ...NODE_TEST, 'test:ci': 'V=bad npm test' } },
  ],
  'two scripts of one package': [
    'npm test -w a && npm run test:ci -w a',
    [0, 'a a:2'],
    { a: { ...NODE_TEST, 'test:ci': 'V=2 node --test' } },
  ],
  'a task that works after its tests': [
    'npm run compile -w a && npm test -w b',
    [0, 'a built b'],
    { a: { compile: `node --test && ${note('built')}` } },
  ],
  'the order of its flags': ['npm test -w b -w a', [0, 'b a']],
  'the order of the workspaces': ['npm test --workspaces', [0, 'b a'], { workspaces: ['b', 'a'] }],
  'one package at a time': ['pnpm -r --workspace-concurrency=1 test', [0, 'a b']],
};

describe('a run of the root does what npm does', sideBySide, () => {
  for (const [name, [script, expected, options = {}]] of Object.entries(CASES)) {
    test(`with ${name}`, async () => {
      await using project = await monorepo({ test: script }, options);
      assert.deepEqual(await outcomeOf(project, project.shell('npm test')), expected);
      assert.deepEqual(await outcomeOf(project, project.jtr('run')), expected);
    });
  }
});

describe('a root with tests of its own beside a call', sideBySide, () => {
  for (const call of ['cd a && V=1 npm test', 'V=1 npm test -w a']) {
    test(`keeps to itself the variables of \`${call}\``, async () => {
      await using project = await monorepo(
        { test: `node --test root.test.js && ${call}` },
        { files: { 'root.test.js': logging('root') } },
      );
      assert.deepEqual(await outcomeOf(project, project.jtr('run')), [0, 'root a:1']);
    });
  }

  test("runs the packages that are its framework's projects", async () => {
    await using project = await monorepo(
      { test: 'jest && cd b && npm test' },
      {
        a: { test: 'jest' },
        toolkit: 'current',
        files: {
          'jest.config.js': "module.exports = { projects: ['<rootDir>/a'] };",
          'a/a.test.js': "test('a', () => expect(1).toBe(2));",
        },
      },
    );
    const run = await project.jtr('run', '--json');
    assert.deepEqual([run.code, ...resultsOf(run).sort()], [1, 'a: failed', 'b: passed']);
  });

  test("runs a later script for the server's tests", async () => {
    await using project = await monorepo(
      { test: 'npm test -w b && npm run test:server', 'test:server': 'node run.js' },
      { files: { 'run.js': PROGRAM } },
    );
    assert.deepEqual(await outcomeOf(project, project.jtr('run')), [1, 'b a:bad']);
  });
});

describe('a root script that needs its shell', sideBySide, () => {
  const script = `${note('build')} && . ./v.sh && npm test --workspaces && touch deployed`;
  const options = { files: { 'v.sh': 'export V=1' } };

  test('runs its steps once, shows the tests, and stops after them', async () => {
    await using project = await monorepo({ pretest: note('pre'), test: script }, options);
    const run = await project.jtr('run', '--json');
    assert.deepEqual(resultsOf(run), ['a: passed', 'b: passed']);
    assert.deepEqual(await outcomeOf(project, run), [0, 'pre build a:1 b:1']);
    assert.deepEqual(existing(project, 'deployed'), []);
  });

  test('runs only the tests that a name picks', async () => {
    await using project = await monorepo({ test: script }, options);
    assert.deepEqual(await outcomeOf(project, project.jtr('run', '-t', 'b')), [0, 'build b:1']);
  });

  test('is not started for a package or a file that is named', async () => {
    await using project = await monorepo({ test: script }, options);
    for (const target of ['a', 'a/a.test.js'])
      assert.deepEqual(await outcomeOf(project, project.jtr('run', target)), [0, 'a']);
  });

  test('gives each file to one shard', async () => {
    await using project = await monorepo({ test: script }, options);
    project.write({ 'a/c.test.js': logging('c') });
    const results = [];
    for (const shard of ['1/2', '2/2']) {
      rmSync(project.env.JTR_CACHE_DIR, { recursive: true, force: true });
      const run = await project.jtr('run', '--json', '--shard', shard);
      assert.equal(run.code, 0, run.stdout);
      assert.notDeepEqual(resultsOf(run), []);
      results.push(...resultsOf(run));
    }
    assert.deepEqual(results.sort(), ['a: passed', 'b: passed', 'c: passed']);
  });

  test('is printed in place of the packages', async () => {
    await using project = await monorepo({ test: script }, options);
    const { stdout } = await project.jtr('run', '--dry-run');
    assert.deepEqual(await outcomeOf(project, project.shell(stdout)), [0, 'build a:1 b:1']);
  });

  test('reuses results', async () => {
    await using project = await monorepo({ test: script }, options);
    await outcomeOf(project, project.jtr('run', '--cached'));
    assert.deepEqual(await outcomeOf(project, project.jtr('run', '--cached')), [0, 'build']);
  });

  test('leaves out its steps on request', async () => {
    await using project = await monorepo({ test: script }, options);
    assert.deepEqual(await outcomeOf(project, project.jtr('run', '--no-prepare')), [0, 'a:1 b:1']);
  });

  test('shows the failure of a package without a framework beside that of a test', async () => {
    await using project = await monorepo(
      { test: script },
      { b: { test: 'node -e "throw 1"' }, files: { 'v.sh': 'export V=bad' } },
    );
    const run = await project.jtr('run', '--json');
    assert.deepEqual([run.code, ...resultsOf(run)], [1, 'a: failed', 'test: failed']);
  });

  test("hides no failure behind a package's thresholds", async () => {
    await using project = await monorepo(
      { test: '. ./v.sh && npm test -w a && npm test -w b' },
      {
        a: { test: 'c8 --check-coverage --lines 100 --all node --test' },
        toolkit: 'current',
        files: { ...options.files, 'a/unused.js': 'f();', 'b/b.test.js': expecting('b', 'false') },
      },
    );
    const run = await project.jtr('run', '--json', '-t', '^[ab]$');
    assert.deepEqual([run.code, ...resultsOf(run).sort()], [1, 'a: passed', 'b: failed']);
  });

  test('measures the coverage that the rest of a script reads', async () => {
    await using project = await monorepo(
      { test: '. ./v.sh && npm test -w a' },
      {
        a: { test: 'jest --coverage', posttest: 'cp coverage/lcov.info ../lcov.info' },
        toolkit: 'current',
        files: { ...options.files, 'a/a.test.js': "test('a', () => {});" },
      },
    );
    assert.equal((await project.jtr('run')).code, 0);
    assert.deepEqual(existing(project, 'lcov.info'), ['lcov.info']);
  });

  test('gives its variables to a part of the tests of a package that measures coverage', async () => {
    await using project = await monorepo(
      { test: '. ./v.sh && npm test -w a' },
      {
        a: { test: 'jest --coverage' },
        toolkit: 'current',
        files: {
          ...options.files,
          'a/a.test.js': "test('a', () => expect(process.env.V).toBeUndefined());",
        },
      },
    );
    const run = await project.jtr('run', '--json', '-t', '^a$');
    assert.deepEqual([run.code, ...resultsOf(run)], [1, 'a: failed']);
  });

  test('does not ask for the steps of a suite behind a condition', async () => {
    await using project = await monorepo(
      { test: 'npm test -w a && if [ -n "$NO" ]; then npm run test:live -w b; fi' },
      { b: { 'pretest:live': note('reset'), 'test:live': 'node --test' } },
    );
    await project.jtr('run', 'b');
    assert.equal(project.read('log'), '');
  });
});

describe("a task runner's filter", sideBySide, () => {
  for (const script of [
    'V=1 turbo run test --filter=a -- --no-deprecation && turbo run test --filter b',
    'V=1 nx test a -- --no-deprecation && nx run-many -t test -p b,c',
  ]) {
    test(`keeps the calls of \`${script}\` apart`, async () => {
      await using project = await monorepo({ test: script }, {});
      assert.deepEqual(await outcomeOf(project, project.jtr('run')), [0, 'a:1:quiet b']);
    });
  }
});

test("a task runner's task brings the tests that it depends on", async () => {
  await using project = await monorepo(
    { test: 'turbo run test:ci' },
    {
      a: { pretest: note('pre'), test: 'V=bad node --test', 'test:ci': 'echo done' },
      files: { 'turbo.json': { tasks: { test: {}, 'test:ci': { dependsOn: ['test'] } } } },
    },
  );
  assert.deepEqual(await outcomeOf(project, project.jtr('run', 'a')), [1, 'pre a:bad']);
});

describe('a call within one package', sideBySide, () => {
  const files = { 'a.test.js': logging('a'), 'a/a.test.js': '', 'b/b.test.js': '' };
  const own = { a: {}, b: {}, files };

  test("gets npm's flags as variables", async () => {
    const scripts = { test: 'npm run unit --db=pg', unit: 'node --test a.test.js' };
    await using project = await monorepo(scripts, own);
    assert.deepEqual(await outcomeOf(project, project.jtr('run', 'a.test.js')), [0, 'a:pg']);
  });

  test('has no hooks where pnpm turns them off', async () => {
    await using project = await monorepo(
      { pretest: note('pre'), test: 'node --test a.test.js' },
      {
        ...own,
        files: { ...files, 'pnpm-lock.yaml': '', '.npmrc': 'enable-pre-post-scripts=false' },
      },
    );
    for (const start of [() => project.shell('pnpm test'), () => project.jtr('run', 'a.test.js')])
      assert.deepEqual(await outcomeOf(project, start()), [0, 'a']);
  });

  for (const script of ['pnpm run unit -- -t good', 'pnpm --filter a test -- -t good']) {
    test(`loses what Vitest ignores in \`${script}\``, async () => {
      const unit = 'vitest run --globals --dir a';
      await using project = await monorepo(
        { test: script, unit },
        {
          a: script.includes('unit') ? {} : { test: 'vitest run --globals' },
          b: {},
          toolkit: 'current',
          files: { 'a/a.test.js': "it('good', () => {}); it('bad', () => expect(1).toBe(2));" },
        },
      );
      rmSync(project.path('b/b.test.js'));
      assert.equal((await project.shell('npm test')).code, 1);
      const run = await project.jtr('run', '--json');
      assert.deepEqual([run.code, ...resultsOf(run)], [1, 'good: passed', 'bad: failed']);
    });
  }
});
