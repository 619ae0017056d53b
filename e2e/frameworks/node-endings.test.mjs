// How the process of a node:test file can end, and what jtr reports then.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { createNodeProject, testFile } from '../lib/node-project.mjs';
import { eventsOf, statusesOf } from '../lib/output.mjs';
import { sideBySide } from '../lib/project.mjs';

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
    '  const own = Object.keys(process.env).filter((name) => /^JTR_(CHANNEL|REQUEST)/.test(name));',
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

/** By file: its statuses, the text of its errors, and its output. */
const EXPECTED = {
  'fails.test.js': ['passed failed', /^$/],
  'code.test.js': ['passed', /exited with code 3:\s+why/],
  'exits.test.js': ['passed errored errored', /process\.exit\(0\) was called/],
  'forks.test.js': ['passed', /a worker or a child process/],
  'killed.test.js': ['passed errored', /killed by SIGKILL/],
  'listener.test.js': ['passed', /not called/],
  'only.test.js': ['passed passed', /^$/],
  'prints.test.js': ['passed', /^$/, /^a\nb\n$/],
  'restores.test.js': ['passed', /^$/, /^a\n$/],
  'surroundings.test.js': [
    'passed',
    /^$/,
    /^\[\] \[\s+'.*surroundings.test.js'\s+\] child-v8 Socket/,
  ],
  'worker.test.js': ['passed', /a worker or a child process/],
};

describe('the process of a node:test file', sideBySide, () => {
  for (const node of [20, 24]) {
    test(`is reported however it ends (Node ${node})`, async () => {
      const texts = Object.entries(FILES).map(([path, lines]) => [path, testFile(...lines)]);
      await using project = await createNodeProject(Object.fromEntries(texts), { node });
      const run = await project.jtr('run', '--json');
      for (const [file, [statuses, errors, output]] of Object.entries(EXPECTED)) {
        const about = (kind, key) =>
          eventsOf(run, kind).flatMap((event) => (event.file === file ? event[key] : []));
        assert.equal(about('result', 'status').join(' '), statuses, file);
        assert.match(about('error', 'message').join(), errors, file);
        if (output) assert.match(about('output', 'text').join(''), output, file);
      }
      assert.equal((await project.jtr('run', 'worker.test.js')).code, 1);
    });
  }

  test("is followed although the project's own preload used node:test first", async () => {
    await using project = await createNodeProject({
      'setup.cjs': "if (process.env.NODE_TEST_CONTEXT) require('node:test').before(() => {});",
      'a.test.js': testFile(`describe('suite', () => { ${PASSES} });`),
    });
    const run = await project.jtr('run', '--json', '--', '--require', './setup.cjs');
    assert.deepEqual([run.code, statusesOf(run)], [0, { 'suite > passes': 'passed' }]);
  });
});
