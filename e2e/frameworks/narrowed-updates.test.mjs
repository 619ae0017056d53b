// An update of some tests' snapshots neither drops nor rewrites those of others.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { describe, test } from 'node:test';
import { sideBySide } from '../lib/project.mjs';
import { errorsOf } from '../lib/running.mjs';
import { ALL_OLD, createSnapshotProject, FRAMEWORKS, snapshotsOf } from '../lib/snapshots.mjs';

const variants = [
  ...Object.keys(FRAMEWORKS).map((framework) => ({ name: framework, framework })),
  { name: 'Jest 29 @full', framework: 'jest', toolkit: 'previous' },
  { name: 'Vitest 1 @full', framework: 'vitest', toolkit: 'oldest' },
  { name: 'Vitest 2 @full', framework: 'vitest', toolkit: 'older' },
  { name: 'Vitest 3 @full', framework: 'vitest', toolkit: 'previous' },
  { name: 'Vitest 4 @full', framework: 'vitest', toolkit: 'middle' },
  { name: 'Playwright 1.48 @full', framework: 'playwright', toolkit: 'previous' },
];
const WAY_OUT = /Update the whole file instead/;

/** Runs jtr, and checks that only the snapshot of `one` has become this word. */
async function updatesOne(project, word, ...args) {
  const run = await project.jtr('run', ...args, { env: { WORD: word, CI: '1' } });
  assert.equal(run.code, 0, run.stdout + run.stderr);
  assert.deepEqual(snapshotsOf(project), { ...ALL_OLD, one: word }, args.join(' '));
}

describe('a narrowed update', sideBySide, () => {
  for (const { name, framework, toolkit } of variants) {
    test(`by line keeps the other snapshots, and is never printed (${name})`, async () => {
      await using project = await createSnapshotProject(framework, { toolkit });
      await updatesOne(project, 'line', '-u', 'a.test.js:2');
      for (const args of [
        ['-u', 'a.test.js:2'],
        ['-u', '-t', 'one'],
        ['a.test.js:2', '--', '-u'],
      ]) {
        const printed = await project.jtr('run', '--dry-run', ...args);
        assert.deepEqual([printed.code, printed.stdout], [2, '']);
        assert.match(printed.stderr, WAY_OUT);
      }
      assert.match((await project.jtr('run', '--dry-run', '-u', 'a.test.js')).stdout, /--update/);
    });

    test(`by id, -t, --failed or the framework's flag does too @full (${name})`, async () => {
      await using project = await createSnapshotProject(framework, { toolkit });
      await updatesOne(project, 'id', '-u', '--id', 'a.test.js::one');
      await updatesOne(project, 'name', '-u', '-t', '^one');
      await updatesOne(project, 'flag', 'a.test.js:2', '--', '-u');
      assert.equal((await project.jtr('run')).code, 1);
      await updatesOne(project, 'failed', '-u', '--failed');

      await project.jtr('run', '-u', 'b.test.js', { env: { WORD: 'whole' } });
      assert.deepEqual(snapshotsOf(project), { ...ALL_OLD, one: 'failed', other: 'whole' });
    });
  }

  for (const framework of ['jest', 'vitest', 'rstest']) {
    const tier = framework === 'jest' ? '' : ' @full';
    test(`of one twin is refused, as twins share a series (${framework})${tier}`, async () => {
      const twin = "test('one', () => { expect(word).toMatchSnapshot(); });";
      const files = { 'a.test.js': `\n${twin}\n${twin}` };
      await using project = await createSnapshotProject(framework, { files });
      const run = await project.jtr('run', '-u', 'a.test.js:3', { env: { WORD: 'new' } });
      assert.match(run.stdout.replace(/\s+/g, ' '), WAY_OUT);
      assert.notEqual(run.code, 0);
      assert.doesNotMatch(project.read('__snapshots__/a.test.js.snap'), /new/);
    });
  }

  // Rstest keeps every snapshot of a file in which it skips a test.
  for (const framework of ['jest', 'vitest']) {
    test(`removes what the picked test no longer takes @full (${framework})`, async () => {
      const files = { 'a.test.js': "\ntest('one', () => {});\ntest('two', () => {});" };
      await using project = await createSnapshotProject(framework, { files });
      await project.jtr('run', '-u', 'a.test.js:2');
      assert.deepEqual(Object.keys(snapshotsOf(project)).sort(), ['elsewhere', 'other', 'two']);
    });
  }

  for (const [framework, path, text] of [
    ['vitest', 'vitest.config.js', 'export default { test: { update: true } };'],
    ['rstest', 'rstest.config.mjs', 'export default { update: true };'],
  ]) {
    test(`that the config asks for keeps the others @full (${framework})`, async () => {
      await using project = await createSnapshotProject(framework, { files: { [path]: text } });
      await updatesOne(project, 'config', 'a.test.js:2');
    });
  }

  test('by a name filter in the config keeps the skipped ones @full (Jest 29)', async () => {
    const files = { 'jest.config.js': "module.exports = { testNamePattern: '^one' };" };
    await using project = await createSnapshotProject('jest', { toolkit: 'previous', files });
    await updatesOne(project, 'search', '-u');
    await updatesOne(project, 'workers', '-u', 'a.test.js', 'b.test.js', '--', '-w2', '--no-cache');
  });

  test('passes beside an obsolete file, and a plain run beside a hint @full (Jest 29)', async () => {
    const files = { '__snapshots__/gone.test.js.snap': '' };
    await using project = await createSnapshotProject('jest', { toolkit: 'previous', files });
    project.env.ELSEWHERE = '1';
    assert.match(errorsOf(await project.jtr('run', '--json')), /obsolete snapshots/);
    await updatesOne(project, 'old', '-u', 'a.test.js:2');
    rmSync(project.path('__snapshots__/gone.test.js.snap'));
    await updatesOne(project, 'old', 'a.test.js:2');
  });

  test('is refused under a Jest runner that runs whole files @full (Jest 24)', async () => {
    await using project = await createSnapshotProject('jest', { toolkit: 'oldest' });
    const run = await project.jtr('run', '--json', '-u', 'a.test.js:2', { env: { WORD: 'new' } });
    assert.match(errorsOf(run), WAY_OUT);
    assert.deepEqual(snapshotsOf(project), ALL_OLD);
  });

  test('is refused if Playwright would update a project that it depends on @full', async () => {
    const config = `module.exports = {
      snapshotPathTemplate: '__snapshots__/{testName}{ext}',
      projects: [{ name: 'b', testMatch: 'b.test.js' }, { testMatch: 'a.test.js', dependencies: ['b'] }],
    };`;
    const files = { 'playwright.config.js': config };
    await using project = await createSnapshotProject('playwright', { files });
    const run = await project.jtr('run', '--json', '-u', 'a.test.js:2', { env: { WORD: 'new' } });
    assert.match(errorsOf(run), WAY_OUT);
    assert.deepEqual(snapshotsOf(project), ALL_OLD);
  });
});
