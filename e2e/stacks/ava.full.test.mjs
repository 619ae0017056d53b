import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { alterPackages } from '../lib/altered.mjs';
import { messageOf } from '../lib/faults.mjs';
import { outputsOf, resultOf, statusesOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';
import { errorsOf } from '../lib/running.mjs';
import { assertSameVerdicts } from '../lib/stack.mjs';

const file = (...lines) => ["import test from 'ava';", ...lines].join('\n');
const create = (files, ava, toolkit = 'jasmine-ava') =>
  createProject(
    {
      'package.json': { type: 'module', scripts: { test: 'ava' }, ava: { timeout: '2m', ...ava } },
      ...files,
    },
    { toolkit, node: toolkit.endsWith('previous') ? 20 : 24 },
  );

const PAUSE = 'await new Promise((done) => setImmediate(done));';
const CART = file(
  `test('adds', async (t) => { ${PAUSE} console.log('from adds'); t.log('logged'); t.pass(); });`,
  `test('compares', async (t) => { ${PAUSE} console.log('from compares'); t.deepEqual({ n: 1 }, { n: 2 }); });`,
  "test('rejects', async () => { throw new TypeError('no such cart'); });",
  "test('asserts nothing', () => {});",
  "test.todo('later');",
);

describe('AVA', sideBySide, () => {
  for (const [toolkit, name, config] of [
    ['jasmine-ava', 'test/cart.js', {}],
    ['jasmine-ava-previous', 'test/cart.js', {}],
    [
      'jasmine-ava',
      'test/cart.ts',
      { extensions: ['ts'], nodeArguments: ['--import=tsx'], workerThreads: false },
    ],
  ]) {
    test(`has the verdicts of its own command, with places, values and output (${toolkit}, ${name})`, async () => {
      await using project = await create({ [name]: CART }, config, toolkit);
      const run = await assertSameVerdicts(project, { framework: 'ava' });
      const [{ file, line, expected, actual }] = resultOf(run, 'compares').failures;
      assert.deepEqual([file, line, expected, actual], [name, 3, '{\n  n: 2,\n}', '{\n  n: 1,\n}']);
      assert.equal(outputsOf(run, 'adds'), 'from adds\nlogged\n');
      assert.equal(outputsOf(run, 'compares'), 'from compares\n');
      assert.match(messageOf(run, 'rejects'), /no such cart/);
    });
  }

  test('hooks, exits and stray errors fail their own file and no other', async () => {
    await using project = await create({
      'test/a.js': file(
        "test.beforeEach((t) => { if (t.title.endsWith('hooked')) throw new Error('no database'); });",
        "test('hooked', (t) => t.pass());",
        "test('beside', (t) => t.pass());",
      ),
      'test/b.js': file("test('exits', () => process.exit(0));"),
      'test/c.js': file(
        "test('strays', (t) => { Promise.reject(new Error('stray')); t.pass(); });",
      ),
      'test/d.js': file(
        "test.only('chosen', (t) => t.pass());",
        "test('shut out', (t) => t.fail());",
      ),
    });
    const run = await project.jtr('run', '--json');
    assert.deepEqual(statusesOf(run), {
      hooked: 'errored',
      beside: 'passed',
      exits: 'errored',
      strays: 'passed',
      chosen: 'passed',
      'shut out': 'skipped',
    });
    assert.match(messageOf(run, 'hooked'), /no database/);
    assert.match(messageOf(run, 'exits'), /process\.exit/);
    assert.match(errorsOf(run), /stray/);
  });

  test('only a whole run fails for having no test', async () => {
    await using project = await create({
      'test/a.js': file("if (process.env.ABSENT) test('rare', (t) => t.pass());"),
    });
    assert.match(errorsOf(await project.jtr('run', '--json')), /No tests found/);
    assert.doesNotMatch(errorsOf(await project.jtr('run', '--json', 'test/a.js')), /AVA exited/);
  });

  test('a file that does not exit fails the run, as it fails AVA', async () => {
    const text = file("test('leaks', (t) => { setInterval(() => {}, 1000); t.pass(); });");
    await using project = await create({ 'test/a.js': text }, { timeout: '3s' });
    const run = await project.jtr('run', '--json');
    assert.match(errorsOf(run), /failed to exit|Timed out/);
    assert.equal(run.code, 1);
  });

  test('reports a test while the next one still runs, and prints a command for one', async () => {
    await using project = await create({
      'test/[a].js': file(
        "test('!quick *', (t) => t.pass());",
        `test('waits', async (t) => { while (!(await import('node:fs')).existsSync('go')) await new Promise((done) => setTimeout(done, 10)); t.fail(); });`,
      ),
    });
    const run = project.start('run', '--json');
    await run.waitFor(/"event":"result".*quick/);
    project.write({ go: '' });
    assert.deepEqual(statusesOf(await run.done), { '!quick *': 'passed', waits: 'failed' });
    const { stdout } = await project.jtr('run', '--dry-run', '-t', 'qu.ck');
    assert.match((await project.shell(stdout)).stdout, /1 test passed/);
  });

  test('updates the snapshots of the picked test and keeps all others', async () => {
    await using project = await create({
      'test/a.js': file(
        "test('one', (t) => t.snapshot(process.env.W + ' one'));",
        "test('two', (t) => t.snapshot(process.env.W + ' two'));",
        "if (process.env.W === 'old') test('three', (t) => t.snapshot('old three'));",
      ),
    });
    const stored = () =>
      project
        .read('test/snapshots/a.js.md')
        .match(/(old|new) \w+/g)
        .sort();
    await project.jtr('run', '-u', { env: { W: 'old' } });
    const stale = await project.jtr('run', '--json', 'test/a.js:2', { env: { W: 'new' } });
    const [{ expected, actual }] = resultOf(stale, 'one').failures;
    assert.deepEqual([expected, actual], ["'old one'", "'new one'"]);
    assert.equal((await project.jtr('run', '-u', 'test/a.js:2', { env: { W: 'new' } })).code, 0);
    assert.deepEqual(stored(), ['new one', 'old three', 'old two']);

    alterPackages(project, ['ava'], /\bskipBlock\b/g, 'renamed');
    const refused = await project.jtr('run', '--json', '-u', 'test/a.js:3', { env: { W: 'new' } });
    assert.match(errorsOf(refused), /cannot keep the snapshots of other tests/);
    assert.deepEqual(stored(), ['new one', 'old three', 'old two']);
  });

  test('is attached to in a program that starts it', async () => {
    await using project = await create({
      'package.json': {
        type: 'module',
        scripts: { test: 'node task.cjs' },
        devDependencies: { ava: '*' },
      },
      'task.cjs':
        "process.exit(require('node:child_process').spawnSync('ava', ['-T', '2m'], { stdio: 'inherit' }).status);",
      'test/cart.js': CART,
    });
    const one = await project.jtr('run', '--json', 'test/cart.js:2');
    assert.deepEqual([statusesOf(one), one.code], [{ adds: 'passed' }, 0]);
  });
});
