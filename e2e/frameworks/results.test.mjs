// What a run reports when tests pass, fail and break, in every version of each framework.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { eventsOf, outputsOf, resultOf, statusesOf } from '../lib/output.mjs';
import { sideBySide } from '../lib/project.mjs';
import { createRunProject, errorsOf, variants } from '../lib/running.mjs';

const VERDICTS = {
  'check.cjs': "exports.check = (n) => require('node:assert').strictEqual(n, 2);",
  'a.test.js': `
describe('cart', () => {
  it('logs', () => { console.log('one'); console.error('x'.repeat(20000)); });
  it('adds', () => {
    require('./check.cjs').check(3);
  });
  it('throws text', () => { throw 'plain'; });
  it.skip('off', () => {});
  it.todo('later');
});
describe('server', () => {
  beforeAll(() => { throw new Error('no port'); });
  it('answers', () => {});
});`,
  'after.test.js': `
afterAll(() => { throw new Error('no cleanup'); });
it('passes first', () => {});`,
  'load.test.js': `
require('./absent.cjs');
it('needs the module', () => {});`,
};

const EARLY_ENDS = {
  'exit.test.js': "\nit('quits', () => { process.exit(0); });",
  'kill.test.js': "\nit('dies', () => { process.kill(process.pid, 'SIGKILL'); });",
  'other.test.js': "\nit('is spared', () => {});",
};

describe('results', sideBySide, () => {
  for (const variant of variants) {
    test(`verdicts, values, output and causes (${variant.name})`, async () => {
      await using project = await createRunProject(variant, VERDICTS);
      const run = await project.jtr('run', '--json');
      assert.deepEqual(statusesOf(run), {
        'cart > logs': 'passed',
        'cart > adds': 'failed',
        'cart > throws text': 'failed',
        'cart > off': 'skipped',
        'cart > later': 'todo',
        'server > answers': variant.framework === 'jest' ? 'failed' : 'errored',
        'passes first': 'passed',
        'needs the module': 'errored',
      });
      assert.equal(run.code, 1);

      const { message, expected, actual, file, line } = resultOf(run, 'adds').failures[0];
      assert.deepEqual([expected, actual, file, line], ['2', '3', 'a.test.js', 5]);
      assert.ok(!message.includes('\x1b') && !message.includes('check.cjs'), message);
      assert.match(resultOf(run, 'throws text').failures[0].message, /plain/);
      assert.equal(resultOf(run, 'throws text').failures[0].line, 7);
      assert.match(resultOf(run, 'answers').failures[0].message, /no port/);
      assert.match(resultOf(run, 'needs the module').failures[0].message, /absent\.cjs/);
      assert.match(errorsOf(run, 'after.test.js'), /no cleanup/);
      assert.match(errorsOf(run, 'load.test.js'), /absent\.cjs/);
      assert.equal(outputsOf(run, 'logs'), `one\n${'x'.repeat(20000)}\n`);

      const logs = run.lines.filter(({ id }) => id === resultOf(run, 'logs').id);
      assert.deepEqual([logs[0].event, logs.at(-1).event], ['started', 'result']);
      assert.deepEqual(eventsOf(run, 'end'), [run.lines.at(-1)]);
    });

    test(`an exit or a crash costs only its own file (${variant.name})`, async () => {
      await using project = await createRunProject(variant, EARLY_ENDS);
      const run = await project.jtr('run', '--json', '-j', '1');
      assert.deepEqual(statusesOf(run), {
        quits: variant.framework === 'vitest' ? 'failed' : 'errored',
        dies: 'errored',
        'is spared': 'passed',
      });
      assert.match(resultOf(run, 'quits').failures[0].message, /process\.exit/);
      assert.match(
        resultOf(run, 'dies').failures[0].message,
        /SIGKILL|exited unexpectedly|Channel closed/,
      );
      assert.equal(run.code, 1);
    });
  }
});
