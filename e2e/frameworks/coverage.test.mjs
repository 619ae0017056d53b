import assert from 'node:assert/strict';
import { cpSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { createMeasuredProject, measured, nativeShares, reportedShares } from '../lib/measured.mjs';
import { eventsOf, statusesOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';
import { startServer } from '../lib/server.mjs';

const named = (name) => measured.find((variant) => variant.name === name);
const filesOf = (project) =>
  readdirSync(project.root)
    .filter((name) => name !== 'node_modules')
    .concat(readdirSync(project.path('coverage')), readdirSync(project.path('src')));
const remarksOf = (run) =>
  [...eventsOf(run, 'error'), ...eventsOf(run, 'notice')].map(({ message }) => message);
const sharesOf = (run) => reportedShares(eventsOf(run, 'coverage')[0] ?? { files: [] });
const sourcePath = (variant, name) => `src/${name}.${variant.extension ?? 'js'}`;

/** How many lines the store covers, and which of the `return`s in `sign`. */
async function stored(project, variant) {
  await using server = await startServer(project);
  const { lines, branches, functions } = await server.request('jtr/coverage');
  const path = sourcePath(variant, 'sign');
  const uri = pathToFileURL(project.path(path)).href;
  const { covered } = await server.request('jtr/coverageMarks', { uri });
  const text = project.read(path).split('\n');
  const returns = covered.flatMap((line) => /return '(minus|plus)'/.exec(text[line])?.[1] ?? []);
  return { covered: lines.covered, totals: { lines, branches, functions }, returns };
}

/** Takes a package out of the project, and out of the reach of the one that would load it. */
function uninstall(project, name, user) {
  const folder = project.path('node_modules', user);
  const real = realpathSync(folder);
  rmSync(project.path('node_modules', name));
  if (user !== 'vitest') return;
  rmSync(folder);
  cpSync(real, folder, { recursive: true });
}

describe('coverage', sideBySide, () => {
  for (const variant of measured) {
    test(`${variant.name} has the totals of a run without jtr, and a share for each file`, async () => {
      await using project = await createMeasuredProject(variant);
      const before = filesOf(project);
      // The folder has all the tests, but only a run of the whole project applies its threshold.
      const run = await project.jtr('run', 'test', '--coverage', '--json');
      assert.deepEqual(remarksOf(run), []);
      assert.equal(run.code, 0, run.stdout);
      assert.deepEqual(filesOf(project), before);

      const native = await nativeShares(project, variant);
      assert.deepEqual(sharesOf(run), native);
      const isShown = Object.keys(native).some((path) => path.includes('hidden'));
      assert.equal(isShown, Boolean(variant.cannotExclude));

      const [{ lines, branches, functions }] = eventsOf(run, 'coverage');
      const { totals, returns } = await stored(project, variant);
      assert.deepEqual([totals, returns], [{ lines, branches, functions }, ['minus', 'plus']]);
      rmSync(project.path('test/a.test.js'));
      assert.deepEqual((await stored(project, variant)).returns, ['plus']);
    });
  }

  for (const variant of measured.filter(({ isMain }) => isMain)) {
    test(`${variant.name} measures one failing test, and keeps nothing of it${variant === measured[0] ? '' : ' @full'}`, async () => {
      await using project = await createMeasuredProject(variant);
      const target = ['test/b.test.js:4', '--coverage'];
      const run = await project.jtr('run', ...target, '--json', { env: { BREAK: '1' } });
      assert.deepEqual(remarksOf(run), []);
      assert.deepEqual(statusesOf(run), { doubles: 'failed' });
      const { functions } = sharesOf(run)[sourcePath(variant, 'sign')];
      assert.match(functions, /^(2\/4|1\/3)$/, 'doubled ran, and sign did not');
      assert.equal((await stored(project, variant)).covered, 0);

      const { stdout } = await project.jtr('run', ...target, '--dry-run');
      assert.ok(stdout.split(/[\s/)]/).includes(variant.flag), stdout);
    });
  }

  for (const [name, missing, user, lock, command] of [
    [
      'Vitest 5 with v8',
      '@vitest/coverage-v8',
      'vitest',
      'pnpm-lock.yaml',
      /pnpm add -D @vitest\/coverage-v8@5\.\d+\.\d+`/,
    ],
    [
      'Rstest',
      '@rstest/coverage-istanbul',
      '@rstest/core',
      'yarn.lock',
      /yarn add -D @rstest\/coverage-istanbul@0\.\d+`/,
    ],
    ['Mocha 12 under c8 12', 'c8', 'mocha', 'package-lock.json', /npm install -D c8`/],
  ]) {
    test(`without ${missing} the tests run, and a notice says how to install it`, async () => {
      await using project = await createMeasuredProject(named(name), { [lock]: '' });
      uninstall(project, missing, user);
      const run = await project.jtr('run', 'test/a.test.js', '--coverage', '--json');
      assert.match(remarksOf(run)[0], command);
      assert.equal(eventsOf(run, 'end')[0].passed, 2);
      assert.equal(run.code, 0);
    });
  }

  test("files that share their modules, or that the user's flag narrows, leave nothing stored", async () => {
    const variant = named('Vitest 5 with v8');
    await using project = await createMeasuredProject(variant);
    for (const flags of [['--no-isolate'], ['-t', 'minus']]) {
      const run = await project.jtr('run', '--coverage', '--json', '--', ...flags);
      assert.ok(eventsOf(run, 'coverage')[0].lines.covered > 0);
      assert.equal((await stored(project, variant)).covered, 0);
    }
  });

  test('node:test without isolation measures its files together', async () => {
    await using project = await createMeasuredProject(named('Node 24'));
    const flags = ['--test-isolation=none', '--test-coverage-lines=0'];
    const run = await project.jtr('run', '--coverage', '--json', '--', ...flags);
    assert.deepEqual(remarksOf(run), []);
    assert.deepEqual(Object.keys(sharesOf(run)), ['src/idle.js', 'src/only.js', 'src/sign.js']);
    assert.equal(sharesOf(run)['src/sign.js'].functions, '3/4');
  });

  test('a series goes on after a file that crashes or cannot load, and stores only the others', async () => {
    const variant = named('Mocha 12 under c8 12');
    await using project = await createMeasuredProject(variant, {
      'test/a.test.js':
        "import { sign } from '../src/sign.js'; it('dies', () => sign(-1) && process.exit(3));",
      'test/c.test.js':
        "import { sign } from '../src/sign.js'; it('c', () => {}); throw Error(sign(-1));",
    });
    const run = await project.jtr('run', '--coverage', '--json');
    assert.deepEqual(statusesOf(run), {
      c: 'errored',
      dies: 'errored',
      plus: 'passed',
      doubles: 'passed',
    });
    assert.deepEqual((await stored(project, variant)).returns, ['plus']);
  });

  test('Playwright runs without coverage, and says so', async () => {
    await using project = await createProject(
      { 'a.spec.js': "const { test } = require('@playwright/test'); test('a', () => {});" },
      { toolkit: 'current' },
    );
    const run = await project.jtr('run', '--coverage', '--json');
    assert.match(remarksOf(run)[0], /Playwright measures no coverage/);
    assert.deepEqual(statusesOf(run), { a: 'passed' });
  });
});
