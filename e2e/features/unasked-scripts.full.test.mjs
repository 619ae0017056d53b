// What `npm test` would not run stays out of a run until the user names it.
import assert from 'node:assert/strict';
import { rmSync, writeFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { sideBySide } from '../lib/project.mjs';
import { existing, expecting, resultsOf, withScripts } from '../lib/scripted.mjs';

describe('`--failed`', sideBySide, () => {
  for (const [kind, script] of Object.entries({
    'a step': 'touch reset && node --test db/db.test.js',
    'a shell file': 'sh ./db.sh',
  })) {
    test(`runs ${kind} of another test script only for tests that are named`, async () => {
      await using project = await withScripts(
        { test: 'node --test a.test.js', 'test:db': script },
        {
          'db.sh': 'touch reset\nnode --test db/db.test.js\n',
          'a.test.js': expecting('a', 'false'),
          'db/db.test.js': expecting('db', 'false'),
        },
      );
      await project.jtr('run', 'a.test.js', 'db/db.test.js');
      rmSync(project.path('reset'));
      for (const targets of [[], ['.']]) {
        const run = await project.jtr('run', '--json', '--failed', ...targets);
        assert.deepEqual([resultsOf(run), existing(project, 'reset')], [['a: failed'], []]);
        assert.match(run.stdout, /Left out 1 test file: .*test:db.* Name a file to run it/);
      }
      const named = await project.jtr('run', '--json', '--failed', 'db/db.test.js');
      assert.deepEqual([resultsOf(named), existing(project, 'reset')], [['db: failed'], ['reset']]);
    });
  }
});

const withMembers = (script) =>
  withScripts(undefined, {
    'package.json': {
      workspaces: ['packages/*', 'apps/*'],
      scripts: { test: script, 'test:a': 'npm test -w packages/a' },
    },
    ...Object.fromEntries(
      ['packages/a', 'packages/b', 'apps/c'].flatMap((folder) => {
        const name = folder.at(-1);
        const pretest = name === 'c' ? undefined : `touch ../../prepared-${name}`;
        return [
          [
            `${folder}/package.json`,
            { name: `@shop/${name}`, scripts: { pretest, test: 'node --test' } },
          ],
          [`${folder}/${name}.test.js`, expecting(name, 'true')],
        ];
      }),
    ),
  });

test('the script that the root hands over to stands for a missing "test"', async () => {
  await using project = await withScripts(undefined, {
    'package.json': { workspaces: ['a', 'b'], scripts: { test: 'npm run test:ci --workspaces' } },
    'a/package.json': { scripts: { 'test:quick': 'node --test', 'test:ci': 'FULL=1 node --test' } },
    'a/a.test.js': expecting('a', 'process.env.FULL'),
    'b/package.json': { scripts: { 'test:ci': 'node check.js' } },
    'b/check.js': 'process.exitCode = 1;',
  });
  const run = await project.jtr('run', '--json');
  assert.deepEqual([run.code, resultsOf(run).sort()], [1, ['a: passed', 'test:ci: failed']]);
});

describe('a root script that hands over to some of its packages', sideBySide, () => {
  test('leaves out the others and their steps, until they are named', async () => {
    await using project = await withMembers('npm test -w @shop/a');
    const run = await project.jtr('run', '--json');
    assert.deepEqual([run.code, resultsOf(run)], [0, ['a: passed']]);
    assert.deepEqual(existing(project, 'prepared-a', 'prepared-b'), ['prepared-a']);
    assert.match(run.stdout, /Left out 1 test file: .* does not run the scripts of packages\/b/);
    assert.deepEqual(resultsOf(await project.jtr('run', '--json', 'packages/b')), ['b: passed']);
    assert.deepEqual(existing(project, 'prepared-b'), ['prepared-b']);
  });

  for (const [script, reached] of Object.entries({
    'npm run test --workspace=packages': 'ab',
    'npm run test:a && npm --prefix apps/c test': 'ac',
    'npm test -w ./apps/c/ -- --workspace=packages/a': 'c',
    'npm test -w packages/a && npm test --workspaces': 'abc',
    'pnpm --filter b -F ./apps/* test': 'bc',
    "pnpm -r --filter '!@shop/b' test": 'ac',
    "pnpm --filter '{packages/**}' --filter='!./packages/a' run test": 'b',
    'pnpm --color -F @shop/a run test': 'a',
    'pnpm recursive --filter @shop/a test': 'a',
    'pnpm --filter @shop/a... test': 'abc',
    'yarn workspace @shop/b test': 'b',
    "yarn workspaces foreach -A --include '@shop/{a,c}' --exclude @shop/c run test": 'a',
    'lerna run test --scope @shop/c': 'c',
  })) {
    test(`\`${script}\` reaches ${[...reached].join(', ')}`, async () => {
      await using project = await withMembers(script);
      const { stdout } = await project.jtr('run', '--dry-run');
      const names = ['a', 'b', 'c'].filter((name) => stdout.includes(`${name}.test.js`));
      assert.equal(names.join(''), reached, stdout);
    });
  }
});

describe('an example that "test" does not reach', sideBySide, () => {
  const withExample = (scripts, manifest) =>
    withScripts(
      { test: 'node --test a.test.js', ...scripts },
      {
        'a.test.js': expecting('a', 'true'),
        'examples/b/package.json': manifest,
        'examples/b/b.test.js': expecting('b', 'true'),
      },
    );
  const prepared = { scripts: { pretest: 'touch ../../prepared', test: 'node --test' } };

  for (const script of ['cd examples/b && npm test', 'npm --prefix examples/b run build']) {
    test(`keeps its steps to itself beside the script \`${script}\``, async () => {
      await using project = await withExample({ example: script }, prepared);
      const run = await project.jtr('run', '--json');
      assert.deepEqual([run.code, resultsOf(run)], [0, ['a: passed']]);
      assert.deepEqual(existing(project, 'prepared'), []);
      assert.match(run.stdout, /Left out 1 test file: .* does not run the scripts of examples\/b/);
      assert.deepEqual(resultsOf(await project.jtr('run', '--json', 'examples/b')), ['b: passed']);
      assert.deepEqual(existing(project, 'prepared'), ['prepared']);
    });
  }

  test('runs once "test" goes there', async () => {
    const test = 'node --test a.test.js && cd examples/b && npm test';
    await using project = await withExample({ test }, prepared);
    const run = await project.jtr('run', '--json');
    assert.deepEqual([run.code, resultsOf(run).sort()], [0, ['a: passed', 'b: passed']]);
    assert.deepEqual(existing(project, 'prepared'), ['prepared']);
  });

  test('need not be installed, until it is named', async () => {
    const manifest = { scripts: { test: 'jest' }, devDependencies: { jest: '30' } };
    await using project = await withExample({}, manifest);
    writeFileSync(project.path('examples/b/b.test.js'), "test('b', () => {});");
    for (const flags of [[], ['--no-prepare']]) {
      const run = await project.jtr('run', '--json', ...flags);
      assert.deepEqual([run.code, resultsOf(run)], [0, ['a: passed']]);
      assert.match(run.stdout, /Left out 1 test file: .* does not run the scripts of examples\/b/);
    }
    const named = await project.jtr('run', 'examples/b');
    assert.equal(named.code, 2);
    assert.match(named.stdout + named.stderr, /Jest is not installed/);
  });
});

test('a side script with unknown files leaves them to a "test" that is a program', async () => {
  await using project = await withScripts(
    { test: 'node run.js', 'test-find': 'find . -name "*.test.js" | xargs node --test' },
    {
      'run.js': "require('node:child_process').execSync('node --test a.test.js');",
      'a.test.js': expecting('a', 'true'),
    },
  );
  const run = await project.jtr('run', '--json');
  assert.deepEqual([run.code, resultsOf(run)], [0, ['a: passed']]);
});
