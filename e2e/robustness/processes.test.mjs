// Starting, bounding and ending the frameworks' processes.
import assert from 'node:assert/strict';
import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { eventsOf, statusesOf } from '../lib/output.mjs';
import { sideBySide } from '../lib/project.mjs';
import { createRunProject, errorsOf, newest, variantsOf } from '../lib/running.mjs';

const DETACH = `const child = require('node:child_process').spawn(process.execPath, ['-e', 'setTimeout(() => {}, 200000)'], { detached: true, stdio: 'inherit' }); child.unref(); ran(child.pid); ran(process.pid);`;

/** A killed process lingers until it has been reaped. */
async function assertEnded(project) {
  const pids = project.takeRan();
  assert.equal(pids.length, 2);
  const living = async () => (await project.shell(`ps -o stat= -p ${pids} | grep -v Z`)).stdout;
  for (let tries = 0; tries < 50 && (await living()); tries++) await pause(100);
  assert.equal(await living(), '');
}

describe('processes', sideBySide, () => {
  for (const variant of newest) {
    test(`Ctrl-C keeps verdicts and ends the whole tree (${variant.name})`, async () => {
      await using project = await createRunProject(variant, {
        'a.test.js': `
it('done', () => {});
it('hangs', async () => { ${DETACH} console.log('waiting'); await new Promise(() => setInterval(() => {}, 99)); }, 200000);
it('next', () => {});`,
      });
      const TMPDIR = join(project.home, 'tmp');
      mkdirSync(TMPDIR);
      const jtr = project.start('run', '--json', { env: { TMPDIR } });
      await Promise.all([jtr.waitFor('waiting'), jtr.waitFor('"status":"passed"')]);
      jtr.child.kill('SIGINT');
      const run = await jtr.done;
      assert.deepEqual(statusesOf(run), { done: 'passed', hangs: 'cancelled', next: 'cancelled' });
      assert.equal(run.code, 130);
      await assertEnded(project);
      assert.deepEqual(
        readdirSync(TMPDIR).filter((name) => name.startsWith('jtr')),
        [],
      );
    });

    test(`what a test leaves running does not hold jtr (${variant.name})`, async () => {
      await using project = await createRunProject(variant, {
        'a.test.js': `\nit('leaks', () => { ${DETACH} require('node:timers').setInterval(() => {}, 99); });`,
      });
      const run = await project.jtr('run', '--json');
      assert.deepEqual([statusesOf(run), run.code], [{ leaks: 'passed' }, 0]);
      await assertEnded(project);
    });

    test(`a bad flag is an error with its cause (${variant.name})`, async () => {
      await using project = await createRunProject(variant, {
        'a.test.js': "\nit('t', () => {});",
      });
      const run = await project.jtr('run', '--json', '--', '--nonsense');
      assert.match(errorsOf(run), /nonsense/);
      assert.deepEqual([statusesOf(run), run.code], [{ t: 'errored' }, 2]);
    });

    test(`-j 1 runs one file at a time (${variant.name})`, async () => {
      const text = `
it('is alone', async () => {
  fs.mkdirSync('lock');
  await new Promise((resolve) => setTimeout(resolve, 300));
  fs.rmdirSync('lock');
});`;
      await using project = await createRunProject(variant, {
        'a.test.js': text,
        'b.test.js': text,
        'c.test.js': text,
      });
      const eager = variant.framework === 'node' ? '--test-concurrency=3' : '--maxWorkers=3';
      const run = await project.jtr('run', '--json', '-j', '1', '--', eager);
      assert.deepEqual([run.lines.at(-1).passed, run.code], [3, 0]);
    });
  }

  test('Ctrl-C during the scan closes the run with its end', async () => {
    const slow = "\nfor (let n = 0; n < 1e9; n++) if (n < 0) it('never', () => {});";
    const files = Array.from({ length: 200 }, (_, n) => [`${n}.test.js`, slow]);
    await using project = await createRunProject(
      variantsOf('node').at(-1),
      Object.fromEntries(files),
    );
    const jtr = project.start('run', '--json');
    const threads = async () => (await project.shell(`ps -o nlwp= -p ${jtr.child.pid}`)).stdout;
    while (Number(await threads()) === 1) await pause(5);
    jtr.child.kill('SIGINT');
    const { code, lines } = await jtr.done;
    assert.deepEqual([code, lines.map(({ event }) => event)], [130, ['end']]);
  });

  test('a file that is slow to find its last tests is not taken for idle @full', async () => {
    await using project = await createRunProject(variantsOf('node').at(-1), {
      'a.test.js': `
it('first', () => {});
const names = await require('node:timers/promises').setTimeout(7000, ['late']);
for (const name of names) it(name, () => {});`,
    });
    const run = await project.jtr('run', '--json');
    assert.deepEqual(statusesOf(run), { first: 'passed', late: 'passed' });
  });

  test("a test's own test runner does not report to jtr", async () => {
    await using project = await createRunProject(variantsOf('node').at(-1), {
      'fixture.cjs': "require('node:test')('inner', () => { throw new Error('expected'); });",
      'a.test.js': `
it('outer', async () => {
  const child = require('node:child_process').fork('fixture.cjs', { stdio: 'ignore' });
  assert.deepEqual(await require('node:events').once(child, 'exit'), [1, null]);
});`,
    });
    const run = await project.jtr('run', '--json', 'a.test.js');
    assert.deepEqual([statusesOf(run), eventsOf(run, 'error')], [{ outer: 'passed' }, []]);
  });

  test('a framework that is not installed spares the other projects', async () => {
    await using project = await createRunProject(variantsOf('node').at(-1), {
      'a.test.js': "\nit('runs', () => {});",
      'web/package.json': '{ "devDependencies": { "vitest": "5" } }',
      'web/b.test.ts': "import { it } from 'vitest'; it('cannot', () => {});",
    });
    const run = await project.jtr('run', '--json');
    assert.deepEqual([statusesOf(run), run.code], [{ runs: 'passed', cannot: 'errored' }, 2]);
    assert.match(errorsOf(run), /not installed/);
  });
});
