import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { describe, test } from 'node:test';
import { eventsOf, nodesOf, outputsOf, resultOf, statusesOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';

const task = (line) => ({ 'deno.json': JSON.stringify({ tasks: { test: line } }) });
const denoProject = (files) =>
  createProject({ ...task('deno test'), ...files }, { runtimes: ['deno'], folder: 'my app é' });

describe('Deno', sideBySide, () => {
  test('reads long lines whole, and titles with colours', async () => {
    await using project = await denoProject({
      'a_test.js': `const text = 'x'.repeat(100_000);
        Deno.test(text, () => console.log(text));
        Deno.test('\\x1b[31mred\\x1b[0m', () => {});
        Deno.test('\\x1b[1mleak', { sanitizeOps: true }, () => { setTimeout(() => {}, 60_000); });`,
    });
    const run = await project.jtr('run', '--json');
    assert.partialDeepStrictEqual(run.lines.at(-1), { passed: 2, failed: 1, errored: 0 });
    assert.deepEqual(
      eventsOf(run, 'output').map(({ text }) => text.length),
      [100_001],
    );
    assert.match(eventsOf(run, 'result').at(-1).failures[0].message, /A timer was started/);
  });

  test('says why each test failed, also when its function returned', async () => {
    await using project = await denoProject({
      'a_test.js': `import assert from 'node:assert';
        Deno.test('value', () => assert.strictEqual(3, 2));
        Deno.test('leak', { sanitizeOps: true }, () => { setTimeout(() => {}, 60_000); });
        Deno.test('exit', () => Deno.exit(0));
        Deno.test('parent', async (t) => { await t.step('step', () => { throw new Error('inner'); }); });
        Deno.test('hasty', (t) => { t.step('left behind', () => new Promise(() => {})); });
        Deno.test('long', () => { throw new Error('é'.repeat(100_000)); });`,
      'b_test.js': `Deno.test.afterEach(() => { throw new Error('dirty'); });
        Deno.test('hook', () => {});`,
    });
    const run = await project.jtr('run', '--json', { env: { FORCE_COLOR: '1' } });
    const failure = (title) => resultOf(run, title).failures[0];
    assert.equal(eventsOf(run, 'end')[0].passed, 0);
    assert.partialDeepStrictEqual(failure('value'), {
      expected: '2',
      actual: '3',
      file: 'a_test.js',
      line: 2,
    });
    assert.match(failure('leak').message, /A timer was started/);
    assert.match(failure('exit').message, /attempted to exit/);
    assert.partialDeepStrictEqual(failure('parent > step'), { message: 'inner', line: 5 });
    assert.equal(resultOf(run, 'parent').status, 'failed');
    assert.match(failure('hasty').message, /steps were still running/);
    assert.equal(failure('long').message.length, 100_000);
    assert.match(failure('hook').message, /dirty/);
    assert.deepEqual(eventsOf(run, 'error'), []);
  });

  test('ties output to its test, and streams results while a later test waits', async () => {
    await using project = await denoProject({
      ...task('deno test --quiet -R=go'),
      'a_test.js': `Deno.test('one', async (t) => {
          console.error('two ... ok (1ms)');
          await t.step('step', () => { Deno.stdout.writeSync(new TextEncoder().encode('no break')); });
        });
        Deno.test('two', async () => {
          while (!(await Deno.stat('go').catch(() => false))) await new Promise((go) => setTimeout(go, 5));
          throw new Error('no');
        });`,
    });
    const running = project.start('run', '--json');
    await running.waitFor(/"titles":\["one"\][^\n]*"status"/);
    project.write({ go: '' });
    const run = await running.done;
    assert.deepEqual(statusesOf(run), { one: 'passed', 'one > step': 'passed', two: 'failed' });
    assert.equal(outputsOf(run, 'one'), 'two ... ok (1ms)\n');
    assert.equal(outputsOf(run, 'one > step'), 'no break');
  });

  test('keeps the other verdicts when a file is broken, ill-typed or exits', async () => {
    await using project = await denoProject({
      'a_test.ts': `Deno.test('typed', () => {});\nconst text: string = 1;`,
      'b_test.js': `import './missing.js'; Deno.test('import', () => {});`,
      'c_test.js': `Deno.test('top', () => {}); throw new Error('at the top');`,
      'd_test.js': `Deno.test.beforeAll(() => { throw new Error('no database'); }); Deno.test('hook', () => {});`,
      'e_test.js': `import test from 'node:test';
        test('before', () => {});
        test('exits', () => { try { process.exit(0); } catch {} });`,
      'f_test.js': `Deno.test('quits', () => {}); Deno.exit(0);`,
      'h_test.js': `Deno.test('stuck', () => new Promise(() => {}));`,
      'g_test.js': `Deno.test('fine', () => {});`,
    });
    const run = await project.jtr('run', '--json');
    const cause = (title) => resultOf(run, title).failures[0];
    const passed = Object.entries(statusesOf(run)).filter(([, status]) => status === 'passed');
    assert.deepEqual(passed.map(([title]) => title).sort(), ['before', 'fine']);
    assert.match(cause('typed').message, /TS2322/);
    assert.equal(cause('typed').line, 2);
    assert.match(cause('import').message, /missing\.js/);
    assert.match(cause('top').message, /at the top/);
    assert.equal(cause('hook').message, 'Error: no database');
    assert.match(cause('stuck').message, /can never settle/);
    assert.match(cause('exits').message, /exit with code 0/);
    assert.match(cause('quits').message, /exit with code 0/);
  });

  test('runs the other files after a crash', async () => {
    await using project = await denoProject({
      ...task('deno test --allow-run'),
      'a_test.js': `Deno.test('crashes', () => Deno.kill(Deno.pid, 'SIGKILL'));`,
      'b_test.js': `Deno.test('fine', () => {});`,
    });
    const run = await project.jtr('run', '--json');
    assert.deepEqual(statusesOf(run), { crashes: 'errored', fine: 'passed' });
    assert.match(resultOf(run, 'crashes').failures[0].message, /killed by SIGKILL[^\n]*$/);
  });

  test('tells a suite from a test of the same name, and blames a suite for its hook', async () => {
    await using project = await denoProject({
      'a_test.js': `import { before, describe, it } from 'node:test';
        describe('cart', () => { before(() => { throw new Error('no database'); }); it('adds', () => {}); });
        it('cart', () => {});`,
    });
    const run = await project.jtr('run', '--json');
    assert.deepEqual(statusesOf(run), { cart: 'passed', 'cart > adds': 'errored' });
    assert.equal(resultOf(run, 'cart > adds').failures[0].message, 'no database');
  });

  const probe = `Deno.test('has', () => console.log(
    ['read', 'write', 'net', 'env', 'run', 'sys', 'ffi']
      .filter((name) => Deno.permissions.querySync({ name }).state === 'granted').join(), Deno.args.join()));`;
  const sets = { default: { net: true }, disk: { read: true } };
  for (const [source, config, granted] of [
    ['a task', { tasks: { test: 'deno test -E --allow-sys -- --fast x' } }, 'env,sys --fast,x'],
    ['a set', { tasks: { test: 'deno test -P=disk' }, permissions: sets }, 'read'],
    ['the config', { test: { permissions: 'disk' }, permissions: sets }, 'read'],
    ['nothing', { permissions: sets }, ''],
  ]) {
    test(`grants the permissions of ${source}`, async () => {
      await using project = await denoProject({
        'deno.json': JSON.stringify(config),
        'a_test.js': probe,
      });
      const run = await project.jtr('run', '--json');
      assert.deepEqual([run.code, outputsOf(run, 'has').trim()], [0, granted]);
    });
  }

  test('fails for an `only` and skips what it shuts out, and selects steps by name', async () => {
    await using project = await denoProject({
      'a_test.js': `Deno.test('out', () => {}); Deno.test.only('in', () => {});`,
      'b_test.js': `Deno.test('cart', async (t) => {
        await t.step('adds', () => {});
        await t.step('pays', () => { throw new Error('ran'); });
      });`,
    });
    const only = await project.jtr('run', 'a_test.js', '--json');
    assert.deepEqual([only.code, statusesOf(only)], [1, { out: 'skipped', in: 'passed' }]);
    assert.match(eventsOf(only, 'error')[0].message, /uses `only`/);
    const named = await project.jtr('run', 'b_test.js', '-t', 'adds', '--json');
    assert.deepEqual([named.code, statusesOf(named)], [0, { 'cart > adds': 'passed' }]);
  });

  test('asks for snapshots to be updated, gives a line for a shell, and leaves nothing', async () => {
    await using project = await denoProject({
      "it's_test.js": `Deno.test('$x "y" <a/b> (\\n)', () => { if (!/^(--update|x)$/.test(Deno.args[0])) throw 1; });
        Deno.test('other', () => { throw new Error('ran'); });`,
    });
    assert.equal((await project.jtr('run', "it's_test.js:1", '-u')).code, 0);
    const line = await project.jtr('run', "it's_test.js:1", '--dry-run', '--', '--', 'x');
    assert.match((await project.shell(line.stdout)).stdout, /1 passed \| 0 failed \| 1 filtered/);
    assert.deepEqual(readdirSync(project.root).sort(), ['.git', 'deno.json', "it's_test.js"]);
  });

  test('lists the suites of @std/testing/bdd, however it is imported', async () => {
    const modules = [
      '@std/testing/bdd',
      'jsr:@std/testing@^1.0.0/bdd',
      'https://deno.land/std@0.224.0/testing/bdd.ts',
    ];
    const source = (module) => `import { describe, it } from '${module}';
      describe('cart', () => { it.skip('adds', () => {}); it({ name: 'pays', fn() {} }); });`;
    await using project = await createProject(
      Object.fromEntries(modules.map((module, n) => [`${n}_test.ts`, source(module)])),
    );
    const listing = await project.jtr('list', '--json');
    assert.deepEqual(
      listing.lines.map(({ framework }) => framework),
      ['deno', 'deno', 'deno'],
    );
    assert.deepEqual(
      nodesOf(listing).map(({ kind, title, mode }) => [kind, title, mode].join(' ').trim()),
      modules.flatMap(() => ['suite cart', 'test adds skip', 'test pays']),
    );
  });

  test('says how to install it', async () => {
    await using project = await createProject({ 'a_test.js': `Deno.test('a', () => {});` });
    const env = { PATH: `${project.home}/bin`, HOME: project.home };
    const run = await project.jtr('run', { env });
    assert.equal(run.code, 2);
    assert.match(run.stdout + run.stderr, /deno\.com/);
  });
});
