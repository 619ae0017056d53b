// A root script that only its shell can follow runs for real, and jtr holds its calls of packages.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { describe, test } from 'node:test';
import { logging, monorepo, NODE_TEST, note, outcomeOf } from '../lib/monorepo.mjs';
import { sideBySide } from '../lib/project.mjs';
import { existing, expecting, resultsOf, stepsOf } from '../lib/scripted.mjs';
import { jtrPath } from '../lib/tools.mjs';

const BAD = { 'v.sh': 'export V=bad' };
const GOOD = { 'v.sh': 'export V=1' };
const ALL = '. ./v.sh && npm test --workspaces';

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

  test('measures the coverage that the rest of a script reads, if npm must run that', async () => {
    await using project = await monorepo(
      { test: 'npm test -w a --db=pg' },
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

describe('the variables of a sourced file reach', sideBySide, () => {
  const measured = { test: 'c8 --check-coverage --lines 100 --all node --test' };
  const files = { ...BAD, 'a/unused.js': 'f();' };

  for (const [flags, log] of [
    [['--project', 'a'], 'a:bad'],
    [['--framework', 'node'], 'a:bad b:bad'],
    [['-t', '^a$'], 'a:bad'],
    [['--cached'], 'a:bad b:bad'],
    [['--exclude', 'b'], 'a:bad'],
  ]) {
    test(`a run with ${flags[0]}`, async () => {
      await using project = await monorepo(
        { test: ALL },
        { a: measured, files, toolkit: 'current' },
      );
      assert.deepEqual(await outcomeOf(project, project.jtr('run', ...flags)), [1, log]);
    });
  }

  test('a package without a framework, and its steps', async () => {
    await using project = await monorepo(
      { test: ALL },
      {
        b: { pretest: 'printf "pre:$V " >> "$LOG"', test: 'node b.cjs' },
        files: { ...GOOD, 'b/b.cjs': "require('./b.test.js')" },
      },
    );
    const run = await project.jtr('run', '--json');
    assert.deepEqual(stepsOf(run).length, 1);
    assert.deepEqual(await outcomeOf(project, run), [0, 'a:1 pre:1 b:1']);
  });

  test('the packages of a package that has such a script too', async () => {
    for (const root of ['npm test -w a', '. ./w.sh && npm test -w a']) {
      await using project = await monorepo(
        { test: root },
        {
          a: { test: '. ./v.sh && npm test --prefix c' },
          files: {
            'w.sh': 'export npm_config_db=pg',
            'a/v.sh': 'export V=bad',
            'a/a.test.js': '',
            'a/c/package.json': { scripts: NODE_TEST },
            'a/c/c.test.js': logging('c'),
          },
        },
      );
      const expected = await outcomeOf(project, project.shell('npm test'));
      assert.match(expected[1], /^c:bad/);
      assert.deepEqual(await outcomeOf(project, project.jtr('run')), expected);
    }
  });

  test('the tests of a script that calls jtr, also a named one', async () => {
    await using project = await monorepo(
      { test: `${note('build')} && . ./v.sh && jtr run` },
      { files: BAD },
    );
    await project.shell(`ln -s "${jtrPath}" "${project.home}/bin/jtr"`);
    const run = await project.jtr('run', '--json', '-j', '1');
    assert.deepEqual(resultsOf(run).sort(), ['a: failed', 'b: failed']);
    await outcomeOf(project, run);
    assert.deepEqual(await outcomeOf(project, project.jtr('run', 'b/b.test.js')), [
      1,
      'build b:bad',
    ]);
    assert.deepEqual(await outcomeOf(project, project.shell('npm test -- b')), [1, 'build b:bad']);
  });

  test("a package's test file that lies outside it", async () => {
    await using project = await monorepo(
      { test: '. ./v.sh && npm test -w a' },
      {
        a: { test: 'node --test ../test/c.test.js' },
        files: { ...BAD, 'a/a.test.js': '', 'test/c.test.js': logging('c') },
      },
    );
    assert.deepEqual(await outcomeOf(project, project.jtr('run')), [1, 'c:bad']);
  });

  test('a call of jtr after a framework, which runs once', async () => {
    await using project = await monorepo(
      { test: '. ./v.sh && node --test root.test.js && jtr run' },
      { b: {}, files: { ...GOOD, 'b/b.test.js': '', 'root.test.js': logging('root') } },
    );
    await project.shell(`ln -s "${jtrPath}" "${project.home}/bin/jtr"`);
    assert.deepEqual(await outcomeOf(project, project.jtr('run')), [0, 'root:1 a:1']);
  });

  test('the script that a call of jtr chooses', async () => {
    await using project = await monorepo(
      { test: '. ./v.sh && jtr run --script test:more' },
      { a: { 'test:more': 'node --test' }, files: BAD },
    );
    await project.shell(`ln -s "${jtrPath}" "${project.home}/bin/jtr"`);
    assert.deepEqual(await outcomeOf(project, project.jtr('run')), [1, 'a:bad']);
  });

  test('the choice of Node', async () => {
    await using project = await monorepo(
      { test: '. ./v.sh && pnpm --filter a test' },
      {
        files: {
          'v.sh': 'export PATH="$PWD/own:$PATH"',
          'own/node': `#!/bin/sh\nV=own exec "${process.execPath}" "$@"`,
        },
      },
    );
    await project.shell('chmod +x own/node');
    assert.deepEqual(await outcomeOf(project, project.jtr('run')), [0, 'a:own']);
  });
});

describe('a call that jtr holds', sideBySide, () => {
  test("ends the script when a package's step fails", async () => {
    await using project = await monorepo(
      { test: '. ./v.sh && npm test -w a && npm test -w b' },
      { a: { ...NODE_TEST, pretest: 'node -e "throw `no compiler`"' }, files: GOOD },
    );
    const run = await project.jtr('run');
    assert.match(run.stdout + run.stderr, /no compiler/);
    assert.deepEqual(await outcomeOf(project, run), [1, '']);
  });

  test('leaves out what follows the tests of a package, and says so', async () => {
    await using project = await monorepo(
      { test: ALL },
      { a: { ...NODE_TEST, posttest: 'touch ../deployed' }, files: GOOD },
    );
    const run = await project.jtr('run');
    assert.match(run.stdout + run.stderr, /runs after its tests: `touch ..\/deployed`/);
    assert.deepEqual([run.code, existing(project, 'deployed')], [0, []]);
  });

  test('runs no package that the workspace does not name', async () => {
    await using project = await monorepo(
      { test: ALL },
      {
        files: {
          ...GOOD,
          'a/example/package.json': { scripts: { pretest: note('reset'), test: 'jest' } },
          'c/package.json': { scripts: { pretest: note('reset'), ...NODE_TEST } },
          'c/c.test.js': logging('c'),
        },
      },
    );
    assert.deepEqual(await outcomeOf(project, project.jtr('run')), [0, 'a:1 b:1']);
  });

  test('runs a failed test again in each call', async () => {
    await using project = await monorepo(
      { test: 'for v in 1 bad; do V=$v npm test -w a || exit 1; done' },
      {},
    );
    await outcomeOf(project, project.jtr('run'));
    assert.deepEqual(await outcomeOf(project, project.jtr('run', '--failed')), [1, 'a:1 a:bad']);
  });

  test('is no error if a change affects none of its tests', async () => {
    await using project = await monorepo(
      { test: ALL },
      { files: { ...GOOD, '.gitignore': 'log' } },
    );
    await project.shell(
      'git init && git add -A && git -c user.name=a -c user.email=a@example.test commit -m a',
    );
    await outcomeOf(project, project.jtr('run'));
    const run = await project.jtr('run', '--changed');
    assert.equal(run.code, 0, run.stdout + run.stderr);
  });

  for (const [name, call, options] of [
    ['a package lacks the script', 'npm test --workspaces', { b: {} }],
    [
      'a name also fits a package in a scope',
      'npm test -w a',
      { files: { 'b/package.json': { name: '@x/a', scripts: NODE_TEST } } },
    ],
    [
      'a variable turns hooks off',
      'npm_config_ignore_scripts=true npm test -w a',
      { a: { ...NODE_TEST, pretest: note('pre') } },
    ],
  ]) {
    test(`goes ahead if ${name}`, async () => {
      await using project = await monorepo(
        { test: `. ./v.sh && ${call}` },
        { ...options, files: { ...GOOD, ...options.files } },
      );
      const expected = await outcomeOf(project, project.shell('npm test'));
      assert.equal(expected[1], 'a:1');
      assert.deepEqual(await outcomeOf(project, project.jtr('run')), expected);
    });
  }

  test('retries a test before the script goes on', async () => {
    const flaky = expecting(
      'a',
      "require('node:fs').existsSync('seen') || require('node:fs').writeFileSync('seen', '')",
    );
    await using project = await monorepo(
      { test: '. ./v.sh && npm test -w a && npm test -w b' },
      { files: { ...GOOD, 'a/a.test.js': flaky } },
    );
    assert.deepEqual(await outcomeOf(project, project.jtr('run', '--retries', '1')), [0, 'b:1']);
  });

  test('does not show an argument that only the shell knows', async () => {
    await using project = await monorepo(
      { test: 'npm test -w a -- "$(cat secret)"' },
      {
        a: { test: 'node check.js' },
        files: {
          secret: 'two words',
          'a/check.js':
            "require('node:fs').writeFileSync(process.env.LOG, process.argv[2]); process.exit(3);",
        },
      },
    );
    const run = await project.jtr('run', '--json');
    assert.doesNotMatch(run.stdout, /two words/);
    assert.deepEqual(await outcomeOf(project, run), [1, 'two words']);
  });

  for (const call of ['npm test', 'node --test']) {
    test(`is not \`${call}\` in a folder that git ignores`, async () => {
      await using project = await monorepo(
        { test: 'node run.js' },
        {
          files: {
            '.gitignore': 'out',
            'out/package.json': { scripts: NODE_TEST },
            'out/c.test.js': logging('c'),
            'run.js': `require('node:child_process').execSync('V=bad ${call}', { cwd: 'out' });`,
          },
        },
      );
      await project.shell('git init');
      assert.deepEqual(await outcomeOf(project, project.jtr('run')), [1, 'c:bad']);
    });
  }
});

test("a program's framework runs the files of the packages that it finds", async () => {
  await using project = await monorepo(
    { test: 'node run.js' },
    {
      files: {
        'run.js':
          "require('node:child_process').execSync('V=bad node --test --test-concurrency=1');",
      },
    },
  );
  const [code, log] = await outcomeOf(project, project.jtr('run'));
  assert.deepEqual([code, log.split(' ').sort()], [1, ['a:bad', 'b:bad']]);
});
