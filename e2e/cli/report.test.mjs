// `jtr report`, and the quiet output that points to it.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { createFrameworkProject, everyFramework } from '../lib/every-framework.mjs';
import { eventsOf, statusesOf } from '../lib/output.mjs';
import { sideBySide } from '../lib/project.mjs';

const [node] = everyFramework;
const AGENT = { env: { AI_AGENT: 'some' } };
const FILES = {
  'cart.test.js': ["test('adds', () => { ran('adds'); console.log('chatter'); });"],
  'tax.test.js': ["test('rounds', () => { console.log('rate ' + 'unknown'); fail(); });"],
};

describe('jtr report', sideBySide, () => {
  test('shows the latest verdicts without running, and marks the stale ones', async () => {
    await using project = await createFrameworkProject(node, FILES);
    assert.match((await project.jtr('report')).stderr, /No verdict is on record/);
    await project.jtr('run');
    project.takeRan();
    const { stdout, code } = await project.jtr('report');
    assert.match(stdout, /✓ adds[\s\S]*it is broken[\s\S]*rate unknown[\s\S]*1 failed · 1 passed/);
    assert.deepEqual([code, project.takeRan()], [0, []]);

    project.write({ 'cart.test.js': `${project.read('cart.test.js')}\n// edited` });
    const stale = eventsOf(await project.jtr('report', '--json'), 'result').filter(
      ({ stale }) => stale,
    );
    assert.deepEqual(
      stale.map(({ file }) => file),
      ['cart.test.js'],
    );
    assert.deepEqual(statusesOf(await project.jtr('report', '--json', 'tax.test.js:1')), {
      rounds: 'failed',
    });
  });

  test('keeps no secret that a test has printed', async () => {
    await using project = await createFrameworkProject(node, {
      'a.test.js': ["test('leaks', () => { console.log('key', process.env.API_TOKEN); fail(); });"],
    });
    await project.jtr('run', { env: { API_TOKEN: 'hunter2-hunter2' } });
    assert.match((await project.jtr('report', 'a.test.js:1')).stdout, /key \$\{API_TOKEN\}/);
  });
});

describe('--quiet', sideBySide, () => {
  test('is the default under a coding agent, and shows only failures and the summary', async () => {
    await using project = await createFrameworkProject(node, FILES);
    assert.match((await project.jtr('run', 'cart.test.js', AGENT)).stdout, /^✓ 1 passed .*\n$/);
    const { stdout } = await project.jtr('run', AGENT);
    assert.match(
      stdout,
      /^✗ rounds[\s\S]*it is broken[\s\S]*rate unknown[\s\S]*1 failed · 1 passed/,
    );
    assert.doesNotMatch(stdout, /cart|chatter/);
    assert.match((await project.jtr('run', '--no-quiet', AGENT)).stdout, /✓ adds/);
  });

  test('stays within 16 KiB, and says how to get the rest', async () => {
    await using project = await createFrameworkProject(node, {
      'a.test.js': [
        "const flood = (word) => Array.from({ length: 500 }, (_, i) => `${word} ${i} ${'é'.repeat(90)}`).join('\\n');",
        "test('first', () => { console.log(flood('printed')); throw new Error(flood('said')); });",
        'for (let i = 0; i < 200; i++) test(`more ${i}`, () => { throw new Error(flood(i).slice(0, 9000)); });',
      ],
    });
    const { stdout, stderr } = await project.jtr('run', '--quiet');
    assert.ok(Buffer.byteLength(stdout + stderr) <= 16 << 10, `${Buffer.byteLength(stdout)} bytes`);
    assert.match(
      stdout,
      /Run again: jtr run a.test.js:2[\s\S]*more failures; `jtr report[\s\S]*201 failed/,
    );
    assert.doesNotMatch(stdout, /\uFFFD/);
    assert.match(
      (await project.jtr('report', 'a.test.js:2', AGENT)).stdout,
      /said 250 [\s\S]*printed 250 /,
    );
  });
});
