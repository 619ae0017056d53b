// The frameworks' own flags for an update or a filter, after `--` or in the script.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { sideBySide } from '../lib/project.mjs';
import * as runtimes from '../lib/snapshot-projects.mjs';
import { ALL_OLD, createSnapshotProject, snapshotsOf } from '../lib/snapshots.mjs';

const NEW = { env: { WORD: 'new' } };
const scriptOf = (script) => ({ 'package.json': { scripts: { test: script } } });

async function assertNotPrinted(project, ...args) {
  const { code, stdout, stderr } = await project.jtr('run', '--dry-run', ...args);
  assert.deepEqual([code, stdout], [2, ''], args.join(' '));
  assert.match(stderr, /Update the whole file instead/);
}

describe('a flag that declines an update', sideBySide, () => {
  const FLAGS = {
    jest: ['-u false', '--updateSnapshot=false', '-u --no-update-snapshot'],
    vitest: ['--update=none', '-u new'],
    rstest: ['--update=false', '--no-update'],
    playwright: ['--update-snapshots=none', '-u missing'],
  };
  for (const [framework, spellings] of Object.entries(FLAGS)) {
    for (const flags of spellings) {
      const tier = flags === '-u false' ? '' : ' @full';
      test(`rewrites nothing (${framework} ${flags})${tier}`, async () => {
        await using project = await createSnapshotProject(framework);
        const args = ['a.test.js:2', '--', ...flags.split(' ')];
        assert.equal((await project.jtr('run', ...args, NEW)).code, 1);
        assert.deepEqual(project.takeRan(), ['one']);
        assert.deepEqual(snapshotsOf(project), ALL_OLD);
        const { code, stdout } = await project.jtr('run', '--dry-run', ...args);
        assert.equal(code, 0);
        assert.match(stdout, /false|none|new|missing/);
      });
    }
  }
});

describe("an update under the framework's own filter", sideBySide, () => {
  for (const [framework, toolkit, flag, tier] of [
    ['jest', 'previous', '-t', ''],
    ['vitest', 'older', '-t', ' @full'],
    ['vitest', 'current', '-t', ' @full'],
    ['rstest', 'current', '-t', ' @full'],
    ['playwright', 'current', '-g', ' @full'],
  ]) {
    test(`keeps the other snapshots (${framework}, ${toolkit})${tier}`, async () => {
      await using project = await createSnapshotProject(framework, { toolkit });
      const args = ['-u', 'a.test.js', '--', flag, 'one'];
      const run = await project.jtr('run', ...args, NEW);
      assert.equal(run.code, 0, run.stdout + run.stderr);
      assert.deepEqual(snapshotsOf(project), { ...ALL_OLD, one: 'new' });
      await assertNotPrinted(project, ...args);
    });
  }

  test('of the script is printed only where it loses nothing @full', async () => {
    const files = scriptOf('jest -t one');
    await using current = await createSnapshotProject('jest', { files });
    const { stdout } = await current.jtr('run', '-u', '--dry-run');
    await current.shell(stdout, NEW);
    assert.deepEqual(snapshotsOf(current), { one: 'new', other: 'old', two: 'old' });

    await using previous = await createSnapshotProject('jest', { toolkit: 'previous', files });
    await assertNotPrinted(previous, '-u');
    assert.equal((await previous.jtr('run', '-u', NEW)).code, 0);
    assert.deepEqual(snapshotsOf(previous), { ...ALL_OLD, one: 'new' });
  });
});

describe('other ways to ask a runtime for an update', sideBySide, () => {
  for (const [name, flag, script, args] of [
    ['bun', '-iu', 'BUN_OPTIONS=-u bun test', ['-t', 'one']],
    ['node', '--test_update_snapshots', 'node --test --test-skip-pattern=two', ['-u']],
  ]) {
    test(`keep the other snapshots (${name})`, async () => {
      const lines = ["check('one', W);", "check('two', W);"];
      await using project = await runtimes.createSnapshotProject(runtimes.RUNTIMES[name], lines);
      const words = () => project.snapshots().match(/(?<=")(old|new|last)(?=")/g);
      await project.run('new', '-t', 'one', '--', flag);
      assert.deepEqual(words(), ['new', 'old']);
      await assertNotPrinted(project, '-t', 'one', '--', flag);

      project.write(scriptOf(script));
      await assertNotPrinted(project, ...args);
      await project.run('last', ...args);
      assert.deepEqual(words(), ['last', 'old']);
    });
  }
});
