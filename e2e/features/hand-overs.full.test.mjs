// A root script that goes into other packages gives the verdict and the order of `npm test`.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { describe, test } from 'node:test';
import { logging, monorepo, NODE_TEST, note, outcomeOf } from '../lib/monorepo.mjs';
import { sideBySide } from '../lib/project.mjs';
import { resultsOf } from '../lib/scripted.mjs';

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
  'steps of packages that take turns': [
    'npm test --workspaces',
    [0, 'pre a pre b'],
    { a: { ...NODE_TEST, pretest: note('pre') }, b: { ...NODE_TEST, pretest: note('pre') } },
  ],
  'a later package that alone has steps': [
    'pnpm -F a test && pnpm -F b test',
    [0, 'a pre b'],
    { b: { test: `${note('pre')} && node --test` } },
  ],
  'a package without a framework before one that needs its steps': [
    'npm test --workspaces',
    [0, 'pre own b'],
    { a: { pretest: note('pre'), test: 'sh own' }, files: { 'a/own': note('own') } },
  ],
  'a package that has only steps': [
    'npm test --workspaces',
    [0, 'built b'],
    { a: { pretest: note('built'), test: 'echo none' }, files: { 'a/a.test.js': '' } },
  ],
  'an unknown runner beside a package with steps': [
    'cd a && cd ../b && npm test && cd ../a && npm test',
    [0, 'pre b own'],
    {
      workspaces: [],
      a: { test: 'sh own' },
      b: { ...NODE_TEST, pretest: note('pre') },
      files: { 'a/own': note('own'), 'pnpm-workspace.yaml': '' },
    },
  ],
  "a package that only calls another's tests": [
    'npm test -w a',
    [1, 'b:bad'],
    { a: { test: 'cd ../b && V=bad npm test' } },
  ],
  'a script that only prepares': [
    'npm run test:setup --workspaces && npm test -w b',
    [0, 'set set b'],
    { a: { 'test:setup': note('set') }, b: { ...NODE_TEST, 'test:setup': note('set') } },
  ],
  'such a name after the tests': [
    'npm test -w a && npm run test:db -w b',
    [1, 'a'],
    { b: { 'test:db': 'node -e "throw 1"' } },
  ],
  "a package that calls another's tests": [
    'npm test -w a',
    [1, 'a b:bad'],
    { a: { test: 'node --test && V=bad npm --prefix ../b test' } },
  ],
  'a package that reads INIT_CWD': [
    'npm test -w a',
    [0, 'a:1'],
    { a: { test: 'node --env-file=$INIT_CWD/vars --test' }, files: { vars: 'V=1' } },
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

describe('a called package without test files', sideBySide, () => {
  for (const [script, code] of [
    ['jest', 2],
    ['jest --passWithNoTests', 0],
    ['vitest run', 1],
    ['mocha', 2],
    ['node --test', 0],
  ]) {
    test(`ends as its \`${script}\` does`, async () => {
      await using project = await monorepo(
        { test: 'npm test --workspaces' },
        { b: { test: script }, files: { 'b/index.js': '' }, toolkit: 'current' },
      );
      rmSync(project.path('b/b.test.js'));
      assert.equal((await project.shell('npm test')).code, code && 1);
      assert.deepEqual(await outcomeOf(project, project.jtr('run')), [code, 'a a']);
      assert.equal((await project.jtr('run', '-t', 'a')).code, 0);
    });
  }
});

describe('packages that take turns and have steps', sideBySide, () => {
  const scripts = { test: `${note('root')} && npm test --workspaces` };
  const options = {
    a: { ...NODE_TEST, pretest: note('A') },
    b: { ...NODE_TEST, pretest: note('B') },
  };

  for (const [flags, log] of [
    [[], 'root A a B b'],
    [['-t', '^b$'], 'root A B b'],
    [['a/a.test.js', 'b/b.test.js'], 'A a B b'],
    [['--repeat', '2'], 'root A a B b a b'],
  ]) {
    test(`run each step once, before its tests, in \`jtr run ${flags.join(' ')}\``, async () => {
      await using project = await monorepo(scripts, options);
      assert.deepEqual(await outcomeOf(project, project.jtr('run', ...flags)), [0, log]);
    });
  }

  test('are shared out among shards', async () => {
    await using project = await monorepo(scripts, options);
    const results = [];
    for (const shard of ['1/2', '2/2'])
      results.push(resultsOf(await project.jtr('run', '--json', '--shard', shard)));
    assert.deepEqual(results.sort(), [['a: passed'], ['b: passed']]);
  });

  test('give each file that they build to one shard, whether it was there before or not', async () => {
    const built = { test: 'node --test out/*.js', pretest: 'mkdir -p out && cp src/* out' };
    const names = ['a/src/a1', 'a/src/a2', 'a/src/a3', 'b/src/b1', 'b/src/b2'];
    const files = Object.fromEntries(names.map((name) => [`${name}.js`, logging(name.slice(-2))]));
    await using project = await monorepo(scripts, { a: built, b: built, files });
    for (const name of ['a/a.test.js', 'b/b.test.js']) rmSync(project.path(name));
    const results = [];
    for (const shard of ['1/2', '2/2'])
      results.push(...resultsOf(await project.jtr('run', '--json', '--shard', shard)));
    assert.deepEqual(
      results.sort(),
      names.map((name) => `${name.slice(-2)}: passed`),
    );
  });

  test('save their timings', async () => {
    await using project = await monorepo(scripts, options);
    await project.jtr('run', '--save-timings', 'times.json');
    assert.deepEqual(Object.keys(JSON.parse(project.read('times.json')).files), [
      'a/a.test.js',
      'b/b.test.js',
    ]);
  });

  test('load no file without the name', async () => {
    await using project = await monorepo(scripts, {
      ...options,
      files: { 'b/b.test.js': `${logging('b')}; require('./none');` },
    });
    assert.deepEqual(await outcomeOf(project, project.jtr('run', '-t', '^a$')), [0, 'root A a B']);
  });

  test('follow the dependencies under pnpm', async () => {
    await using project = await monorepo({ test: 'pnpm -r test' }, options);
    project.write({
      'a/package.json': { name: 'a', scripts: options.a, dependencies: { b: 'workspace:*' } },
    });
    await project.shell('mkdir a/node_modules && ln -s ../../b a/node_modules/b');
    for (const start of [
      () => project.shell('npm test'),
      () => project.jtr('run'),
      () => project.jtr('run', '-j', '2'),
    ])
      assert.deepEqual(await outcomeOf(project, start()), [0, 'B b A a']);
  });

  test('find the files that a later step makes', async () => {
    await using project = await monorepo(scripts, {
      ...options,
      b: { ...NODE_TEST, pretest: 'cp c.txt c.test.js' },
      files: { 'b/c.txt': logging('c') },
    });
    const run = await project.jtr('run', '--json');
    assert.deepEqual(resultsOf(run).sort(), ['a: passed', 'b: passed', 'c: passed']);
  });

  test('stop at a step that fails', async () => {
    await using project = await monorepo(scripts, {
      ...options,
      b: { ...NODE_TEST, pretest: 'node -e "throw 1"' },
    });
    for (const flags of [[], ['--repeat', '2']])
      assert.deepEqual(await outcomeOf(project, project.jtr('run', ...flags)), [1, 'root A a']);
  });

  test('stop at the first failure with --bail, and run again with --failed', async () => {
    await using project = await monorepo({ test: 'V=bad npm test --workspaces' }, options);
    assert.deepEqual(await outcomeOf(project, project.jtr('run', '--bail')), [1, 'A a:bad']);
    await outcomeOf(project, project.jtr('run'));
    assert.deepEqual(await outcomeOf(project, project.jtr('run', '--failed')), [
      1,
      'A a:bad B b:bad',
    ]);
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

for (const script of [
  'turbo run test --filter=!b',
  'turbo run a#test',
  'nx run-many -t test --exclude b',
]) {
  test(`\`${script}\` leaves out the other package and its steps`, async () => {
    await using project = await monorepo(
      { test: script },
      { b: { ...NODE_TEST, pretest: note('reset') } },
    );
    assert.deepEqual(await outcomeOf(project, project.jtr('run')), [0, 'a']);
  });
}

test('an exclusion that Nx partly takes back leaves no package out', async () => {
  await using project = await monorepo({ test: "nx run-many -t test --exclude='*,!tag:x'" }, {});
  assert.deepEqual(resultsOf(await project.jtr('run', '--json')).sort(), [
    'a: passed',
    'b: passed',
  ]);
});

test("one package's task is no filter for the others", async () => {
  await using project = await monorepo({ test: 'turbo run test a#test:more' }, {});
  assert.deepEqual(resultsOf(await project.jtr('run', '--json', '--no-prepare')).sort(), [
    'a: passed',
    'b: passed',
  ]);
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
