// How the process of a node:test file can end, and what jtr reports then.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { createNodeProject, testFile } from './lib/node-project.mjs';
import { eventsOf, statusesOf } from './lib/output.mjs';
import { sideBySide } from './lib/project.mjs';

const PASSES = "test('passes', () => {});";

const FILES = {
  'fails.test.js': [PASSES, "test('fails', () => assert.equal(1, 2));"],
  'code.test.js': [PASSES, "fs.writeSync(2, 'why\\n'); process.exitCode = 3;"],
  'exits.test.js': [PASSES, "test('exits', () => process.exit(0));", "test('next', () => {});"],
  'forks.test.js': [
    "if (process.send) test('inner', () => assert.fail('inner')).then(() => process.disconnect());",
    "else test('forks', (_, done) => void require('node:child_process').fork(__filename).on('exit', () => done()));",
  ],
  'killed.test.js': [PASSES, "test('killed', () => process.kill(process.pid, 'SIGKILL'));"],
  'listener.test.js': [PASSES, "process.on('exit', () => assert.fail('not called'));"],
  'only.test.js': [PASSES, "test.only('only', () => {});"],
  'prints.test.js': ["test('prints', () => { console.log('a'); fs.writeSync(2, 'b\\n'); });"],
  'restores.test.js': [
    "test('restores', () => { delete process.stdout.write; console.log('a'); });",
  ],
  'surroundings.test.js': [
    "test('surroundings', () => {",
    '  process.stdin.unref();',
    "  const own = Object.keys(process.env).filter((name) => name.startsWith('JTR_')).sort();",
    '  const { argv, env, stdin } = process;',
    '  console.log(own, argv.slice(1), env.NODE_TEST_CONTEXT, stdin.constructor.name);',
    '  assert.equal(require.main, module);',
    '});',
  ],
  'worker.test.js': [
    "const { isMainThread, Worker } = require('node:worker_threads');",
    "if (isMainThread) test('starts', (_, done) => void new Worker(__filename).on('exit', () => done()));",
    "else test('inner', () => assert.fail('inner'));",
  ],
};

function outcomeOf(run, file) {
  const about = (kind) => eventsOf(run, kind).filter((event) => event.file === file);
  return {
    results: about('result').map(({ titles, status, failures }) => ({
      titles,
      status,
      messages: failures?.map(({ message }) => message),
    })),
    errors: about('error').map(({ message }) => message),
    output: about('output')
      .map(({ text }) => text)
      .join(''),
  };
}

describe('one node:test file', sideBySide, () => {
  for (const node of [20, 24]) {
    test(`fares as it does among others (Node ${node})`, async () => {
      const texts = Object.entries(FILES).map(([path, lines]) => [path, testFile(...lines)]);
      await using project = await createNodeProject(Object.fromEntries(texts), { node });
      const together = await project.jtr('run', '--json');
      for (const file of ['forks.test.js', 'worker.test.js'])
        assert.match(outcomeOf(together, file).errors.join(), /a worker or a child process/);
      for (const file of Object.keys(FILES)) {
        const alone = await project.jtr('run', '--json', file);
        const outcome = outcomeOf(together, file);
        assert.notEqual(outcome.results.length, 0, file);
        assert.deepEqual(outcomeOf(alone, file), outcome, file);
        const isGreen =
          !outcome.errors.length && outcome.results.every((r) => r.status === 'passed');
        assert.equal(alone.code, isGreen ? 0 : 1, file);
      }
    });
  }
});
