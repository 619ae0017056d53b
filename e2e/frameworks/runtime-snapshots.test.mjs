// Bun, Deno and node:test write only the snapshots of the tests that ran. jtr keeps the others.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { describe, test } from 'node:test';
import { eventsOf, statusesOf } from '../lib/output.mjs';
import { sideBySide } from '../lib/project.mjs';
import { createSnapshotProject, RUNTIMES } from '../lib/snapshot-projects.mjs';

const { bun, deno, node } = RUNTIMES;
const THREE = ['one', 'two', 'three'].map((name) => `check('${name}', W + ' ${name}');`);
const errorsIn = (run) => eventsOf(run, 'error').map(({ message }) => message);

describe('an update of some tests', sideBySide, () => {
  for (const [name, runtime] of Object.entries(RUNTIMES)) {
    test(`changes only their entries, whatever the titles and line ends (${name})`, async () => {
      await using project = await createSnapshotProject(runtime, [
        `check(${JSON.stringify('`odd` ${title} \\ é😀\n2')}, W + ' odd');`,
        `check('tricky', W + ${JSON.stringify('`;\n\nexports[`one 1`] = `\\')});`,
        ...THREE,
      ]);
      let expected = `${project.snapshots()}\n// by hand\n`.replaceAll('\n', '\r\n');
      project.write({ [runtime.snapshots]: expected });
      for (const [word, ...args] of [
        ['odd', '-u', 'a.test.js:2'],
        ['one', '-u', '-t', '^one$'],
        ['three', 'a.test.js:6', '--', ...runtime.updateFlags],
      ]) {
        assert.equal((await project.run('new', ...args)).code, 0);
        expected = expected.replace(`old ${word}`, `new ${word}`);
        assert.equal(project.snapshots(), expected);
      }
      const line = await project.jtr('run', '-u', '--dry-run', 'a.test.js:5');
      assert.deepEqual([line.code, line.stdout], [2, '']);
      assert.match(line.stderr, /Update the whole file instead/);
    });

    test(`keeps what a filter leaves out; a whole file loses what is obsolete (${name})`, async () => {
      await using project = await createSnapshotProject(runtime, THREE);
      const before = project.snapshots();
      await project.run('new', '-u', '--', `${runtime.filterFlag}=two`);
      assert.equal(project.snapshots(), before.replace('old two', 'new two'));
      project.writeTests([THREE[0], "check('added', W);"]);
      assert.equal((await project.run('new', '-u', 'a.test.js:3')).code, 0);
      assert.match(project.snapshots(), /^(?=.*old one)(?=.*old three).*added 1/s);
      assert.equal((await project.run('new', '-u')).code, 0);
      assert.doesNotMatch(project.snapshots(), /old|two/);
    });
  }

  for (const [name, runtime] of Object.entries({ bun, node })) {
    test(`tells twins apart, or leaves them as they are (${name})`, async () => {
      const twins = ['a', 'b', 'c'].map((letter) => `check('twin', W + ' ${letter}');`);
      await using project = await createSnapshotProject(runtime, twins);
      const expected = project.snapshots().replace('old b', 'new b');
      assert.equal((await project.run('new', '-u', 'a.test.js:3')).code, 0);
      assert.equal(project.snapshots(), expected);
      project.writeTests(["check('twin', W, W);", ...twins.slice(1)]);
      const run = await project.run('newer', '-u', 'a.test.js:2');
      assert.deepEqual([run.code, project.snapshots()], [1, expected]);
      assert.match(errorsIn(run).join(), /"twin" were not updated.*together/);
    });
  }

  test('leaves the snapshot of the test around a picked subtest (node)', async () => {
    await using project = await createSnapshotProject(node, [
      "test('outer', async (t) => { t.assert.snapshot(W + ' outer');",
      "  await t.test('inner', (t) => t.assert.snapshot(W + ' inner'));",
      '});',
    ]);
    const expected = project.snapshots().replace('old inner', 'new inner');
    assert.equal((await project.run('new', '-u', 'a.test.js:3')).code, 0);
    assert.equal(project.snapshots(), expected);
  });

  test("refuses twins, and obeys a task's own flag only in a run (deno)", async () => {
    await using project = await createSnapshotProject(deno, [...THREE, "check('one', W);"]);
    const before = project.snapshots();
    project.write({ 'deno.json': { tasks: { test: 'deno test -A -- --update' } } });
    const twin = await project.run('new', 'a.test.js:5');
    assert.deepEqual([twin.code, project.snapshots()], [1, before]);
    assert.match(errorsIn(twin).join(), /"one" were not updated/);
    await project.run('new', 'a.test.js:3');
    const line = await project.jtr('run', '--dry-run', 'a.test.js:4');
    assert.match(line.stderr, /leaves out the task's flag/);
    assert.match((await project.shell(line.stdout, { env: { W: 'old' } })).stdout, /1 passed/);
    assert.equal(project.snapshots(), before.replace('old two', 'new two'));
  });

  test('rewrites only the picked inline snapshots, also after a failure (bun)', async () => {
    const twin = (letter) =>
      `test('twin', () => { expect(W + '${letter}').toMatchInlineSnapshot(); expect(W + ' ${letter}').toMatchSnapshot('hint'); expect(W + ' ${letter}').toMatchSnapshot(); });`;
    await using project = await createSnapshotProject(bun, [
      twin('a'),
      twin('b'),
      "test('counts', () => { expect.assertions(1); expect(W + ' c').toMatchSnapshot(); });",
    ]);
    const [source, before] = [project.read('a.test.js'), project.snapshots()];
    assert.equal((await project.run('new', '-u', 'a.test.js:3')).code, 0);
    assert.equal(project.read('a.test.js'), source.replace('oldb', 'newb'));
    assert.equal(project.snapshots(), before.replaceAll('old b', 'new b'));
    assert.equal((await project.run('new', 'a.test.js:4')).code, 1);
    const again = await project.run('new', '--failed', '-u');
    assert.deepEqual(statusesOf(again), { counts: 'passed' });
    assert.equal(project.snapshots(), before.replace(/old ([bc])/g, 'new $1'));
  });

  test('keeps what an `only` shuts out (bun)', async () => {
    await using project = await createSnapshotProject(bun, THREE);
    const expected = project.snapshots().replace('old two', 'new two');
    const only = "test.only('two', () => { expect(W + ' two').toMatchSnapshot(); });";
    project.writeTests([THREE[0], only, THREE[2]]);
    await project.run('new', '-u');
    assert.equal(project.snapshots(), expected);
  });

  test('loses nothing if the run crashes, is cancelled or is killed (bun)', async () => {
    await using project = await createSnapshotProject(bun, [
      ...THREE,
      `test('ends', async () => { expect(W).toMatchSnapshot(); console.log('taken');
        if (W === 'crash') process.kill(process.pid, 'SIGKILL');
        if (W === 'wait') await new Promise(() => {});
      }, 600_000);`,
    ]);
    const before = project.snapshots();
    assert.equal((await project.run('crash', '-u', 'a.test.js:5')).code, 1);
    assert.equal(project.snapshots(), before);
    for (const [signal, target] of [
      ['SIGINT', 'a.test.js:5'],
      ['SIGKILL', 'a.test.js'],
    ]) {
      const running = project.start('run', '--json', '-u', target, { env: { W: 'wait' } });
      await running.waitFor(/taken/);
      assert.equal(project.snapshots(), before);
      running.child.kill(signal);
      await running.done;
      assert.equal(project.snapshots(), before);
    }
    assert.deepEqual(readdirSync(project.path('__snapshots__')), ['a.test.js.snap']);
  });
});
