// What every framework must get right when things go wrong, as tests for a framework's own file.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventsOf, nodesOf, resultOf, statusesOf } from './output.mjs';
import { createProject } from './project.mjs';

export const messageOf = (run, title) => resultOf(run, title).failures[0].message;

/**
 * - `header`: one line that gives a file `describe`, `test`, `beforeAll`, `afterAll` and `equal`.
 * - `files`: the project's other files. `retry`: the arguments that allow one retry.
 * - `afterExit`: the status of the test after one that called process.exit.
 */
export function testCommonFaults({ header, files, retry, afterExit, toolkit = 'current' }) {
  const create = (tests) => {
    const entries = Object.entries(tests).map(([name, lines]) => [
      `test/${name}.test.js`,
      [header, ...lines].join('\n'),
    ]);
    return createProject({ ...files, ...Object.fromEntries(entries) }, { toolkit });
  };

  test('files that cannot load cost the others nothing', async () => {
    await using project = await create({
      a: ["describe('a', () => { test('thrown', () => {}); JSON.parse('{'); });"],
      b: ["test('fine', () => {});"],
      c: ["require('./broken.js');", "test('imports', () => {});"],
      d: ["describe('d', () => test('fine', () => {}));"],
    });
    project.write({ 'test/broken.js': 'const = 1;' });
    const run = await project.jtr(
      'run',
      '--json',
      ...'abcd'.split('').map((n) => `test/${n}.test.js`),
    );
    assert.deepEqual(statusesOf(run), {
      'a > thrown': 'errored',
      fine: 'passed',
      imports: 'errored',
      'd > fine': 'passed',
    });
    assert.match(messageOf(run, 'thrown'), /JSON/);
    assert.match(messageOf(run, 'imports'), /Unexpected token|Syntax/i);
    assert.equal(run.code, 1);
  });

  test('reports values, output, retries, hooks and .only', async () => {
    await using project = await create({
      a: [
        "test('compares', () => { console.log('from compares'); equal({ n: 1 }, { n: 2 }); });",
        "test('flaky', () => { const fs = require('node:fs'); if (!fs.existsSync('seen')) { fs.writeFileSync('seen', ''); throw new Error('once'); } });",
        "describe('hooked', () => { beforeAll(() => { throw new Error('no database'); }); test('first', () => {}); test('second', () => {}); });",
      ],
    });
    const run = await project.jtr('run', '--json', '-j', '1', '--', ...retry);
    const compares = resultOf(run, 'compares');
    const [{ expected, actual, file, line }] = compares.failures;
    assert.deepEqual([compares.status, file, line], ['failed', 'test/a.test.js', 2]);
    assert.match(`${expected}|${actual}`, /n"?: 2[^|]*\|[^|]*n"?: 1/);
    const printed = eventsOf(run, 'output').filter(({ text }) => text === 'from compares\n');
    assert.deepEqual(new Set(printed.map(({ id }) => id)), new Set([compares.id]));
    assert.deepEqual(
      [resultOf(run, 'flaky').status, resultOf(run, 'flaky').flaky],
      ['passed', true],
    );
    assert.match(messageOf(run, 'first'), /no database/);
    assert.equal(resultOf(run, 'second').status, 'errored');
    assert.match(messageOf(run, 'second'), /no database/);

    project.write({
      'test/a.test.js': `${header}\ntest.only('chosen', () => {}); test('shut out', () => {});`,
    });
    const only = await project.jtr('run', '--json');
    assert.deepEqual(
      [statusesOf(only), only.code],
      [{ chosen: 'passed', 'shut out': 'skipped' }, 0],
    );
  });

  test('an exit or a crash is never a pass, and other files still run', async () => {
    await using project = await create({
      a: [
        "describe('a', () => { test('exits', () => process.exit(0)); test('after', () => {}); });",
      ],
      b: [
        "describe('b', () => test('dies', () => require('node:child_process').execSync('kill -9 ' + process.pid)));",
      ],
      c: ["describe('c', () => test('fine', () => {}));"],
    });
    const run = await project.jtr('run', '--json');
    for (const title of ['exits', 'dies'])
      assert.match(resultOf(run, title).status, /failed|errored/);
    assert.equal(resultOf(run, 'after').status, afterExit);
    assert.equal(resultOf(run, 'fine').status, 'passed');
    assert.equal(run.code, 1);
  });

  test("one file's picks never reach another, in a run or in a shell", async () => {
    const lines = (name) =>
      ['one', "it's $(two) [2"].map(
        (title, n) =>
          `describe('s${n}', () => test(${JSON.stringify(title)}, () => require('node:fs').appendFileSync('log', '${name}${n} ')));`,
      );
    await using project = await create({
      '[a]': lines('a'),
      b: lines('b'),
      'b.test.js.b': lines('c'),
    });
    const tests = nodesOf(await project.jtr('list', '--json')).filter(
      ({ kind }) => kind === 'test',
    );
    const picks = ['--id', tests[0].id, '--id', tests[3].id];
    const bodiesOf = async (action) => {
      project.write({ log: '' });
      const { code, stdout, stderr } = await action();
      assert.equal(code, 0, stdout + stderr);
      return project.read('log').trim().split(' ').sort();
    };
    assert.deepEqual(await bodiesOf(() => project.jtr('run', ...picks)), ['a0', 'b1']);
    const { stdout } = await project.jtr('run', '--dry-run', '-j', '1', ...picks);
    assert.deepEqual(await bodiesOf(() => project.shell(`set -e\n${stdout}`)), ['a0', 'b1']);
  });

  test('reports a test while the next one still runs', async () => {
    await using project = await create({
      a: [
        "test('quick', () => {});",
        "test('waits', async () => { while (!require('node:fs').existsSync('go')) await new Promise((done) => setTimeout(done, 10)); });",
      ],
    });
    const run = project.start('run', '--json');
    await run.waitFor(/"event":"result".*quick/);
    project.write({ go: '' });
    assert.deepEqual(statusesOf(await run.done), { quick: 'passed', waits: 'passed' });
  });
}
