// jtr reads Bun's printed report. Nothing that a project prints or configures may change a verdict.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { eventsOf, outputsOf, resultOf, statusesOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';

const manifest = { 'package.json': '{ "scripts": { "test": "bun test" } }' };
const bunProject = (files) => createProject({ ...manifest, ...files }, { runtimes: ['bun'] });
const statusesById = (run) =>
  Object.fromEntries(eventsOf(run, 'result').map(({ id, status }) => [id.slice(11), status]));
const SHELL = `const sh = (line) => Bun.spawnSync(['sh', '-c', line], { stdio: [null, 'inherit', 'inherit'] });`;

describe("Bun's report", sideBySide, () => {
  test('gives the same results under every setting that changes how it looks', async () => {
    await using project = await bunProject({
      'a.test.js': String.raw`describe('a > b', () => {
          test('(fail) c [1.00ms]', () => console.log(String(process.env.AGENT)));
          describe('', () => test('two\nlines', () => { throw new TypeError('bad'); }));
          test('two', () => {});
          test.skip('two\nmore', () => {});
          test.todo('later');
          test('slow', () => new Promise(() => {}), 1);
        });
        for (let n = 0; n < 21; n++) test('✓ ' + n, () => {});`,
      'b.test.js': "test('b', () => {}); throw new Error('broken');",
      'quiet.toml': 'test = { onlyFailures = true, reporter.dots = true }',
    });
    const summarize = (run) =>
      run.lines
        .filter(({ event }) => event !== 'end')
        .map(({ event, id, status, text, failures = [] }) =>
          JSON.stringify([event, id, status, text, failures.map((one) => [one.message, one.line])]),
        )
        .sort();

    const plain = await project.jtr('run', '--json');
    assert.partialDeepStrictEqual(plain.lines.at(-1), { passed: 23, failed: 2, errored: 1 });
    assert.deepEqual(resultOf(plain, 'a > b >  > two\nlines').titles, ['a > b', '', 'two\nlines']);
    for (const [env, ...args] of [
      [{ CLAUDECODE: '1', CI: 'true', GITHUB_ACTIONS: 'true' }, '--dots', '--reporter', 'dots'],
      [{ FORCE_COLOR: '1', BUN_OPTIONS: '--only-failures' }, '--config=quiet.toml'],
    ]) {
      const run = await project.jtr('run', '--json', '--', ...args, { env });
      assert.deepEqual(summarize(run), summarize(plain));
      assert.equal(outputsOf(run, 'a > b > (fail) c [1.00ms]'), 'undefined\n');
    }
  });

  test("keeps a child's output apart from verdicts and errors, even a child `bun test`", async () => {
    await using project = await bunProject({
      'inner.js': "test('other', () => {}); test('next', () => {});",
      'a.test.js': `${SHELL}
        describe('s', () => {
          beforeEach(() => console.log('before'));
          afterEach(() => sh('echo after >&2'));
          test('fails', () => { sh('echo error: mine >&2; echo more'); throw new Error('real'); });
        });
        test('passes', () => void sh('echo error: harmless >&2; printf open'));
        test.each([1])('nests %d', () => { sh('bun test ./inner.js'); throw new Error('outer'); });
        test('next', () => { console.error(new Error('logged')); throw new Error('thrown'); });`,
    });
    const run = await project.jtr('run', '--json');
    const messagesOf = (title) => resultOf(run, title).failures.map(({ message }) => message);
    assert.deepEqual(statusesOf(run), {
      's > fails': 'failed',
      passes: 'passed',
      'nests 1': 'failed',
      next: 'failed',
    });
    assert.deepEqual(['s > fails', 'nests 1', 'next'].map(messagesOf), [
      ['real'],
      ['outer'],
      ['thrown'],
    ]);
    assert.equal(outputsOf(run, 's > fails'), 'before\nerror: mine\nmore\nafter\n');
    assert.equal(outputsOf(run, 'passes'), 'error: harmless\nopen');
    assert.match(outputsOf(run, 'nests 1'), /\(pass\) next.*Ran 2 tests/s);
  });

  test("takes no lookalike for a verdict, even one with a test's own name", async () => {
    await using project = await bunProject({
      'inner.js':
        "test('same', () => {}); test('next', () => { throw 1; }); test('own', () => {});",
      'broken.js': "throw new Error('of the child');",
      'a.test.js': String.raw`${SHELL}
        beforeAll(() => sh('bun test ./inner.js ./broken.js >/dev/null'));
        test('same', () => { sh('bun test ./inner.js'); throw new Error('outer'); });
        test('build', () => { sh('echo ✓ build'); console.log('built'); throw new Error('real'); });
        test('lint', () => { console.write('(fail) lint\n(fail) last\n(skip) next\n'); });
        test('quotes', () => { throw new Error('got\n(pass) quotes\nback'); });
        test('next', () => {});
        test('last', () => void sh('bun test ./broken.js'));`,
    });
    const run = await project.jtr('run', '--json');
    assert.deepEqual(statusesById(run), {
      same: 'failed',
      build: 'failed',
      lint: 'passed',
      quotes: 'failed',
      next: 'passed',
      last: 'passed',
    });
    assert.deepEqual(eventsOf(run, 'error'), []);
    assert.equal(outputsOf(run, 'build'), '✓ build\nbuilt\n');
    assert.equal(resultOf(run, 'quotes').failures[0].message, 'got\n(pass) quotes\nback');
  });

  test('tells twins apart when they overlap or run in any order', async () => {
    await using project = await bunProject({
      'a.test.js': `const { promise, resolve } = Promise.withResolvers();
        test.concurrent('waits', () => promise);
        test.concurrent('waits', async () => { await 0; setImmediate(resolve); throw new Error('x'); });
        for (const n of [0, 1, 0, 0, 1]) test.skipIf(n)('turn', () => {});
        test.each([0, 1, 0, 0])('row', (n) => expect(n).toBe(0));`,
    });
    for (const flags of [[], ['-t', 'turn|row', '--', '--randomize', '--seed=1']]) {
      const run = await project.jtr('run', '--json', ...flags);
      const others = Object.entries(statusesById(run)).filter(([, status]) => status !== 'passed');
      assert.deepEqual(Object.fromEntries(others), {
        ...(flags.length === 0 && { 'waits#2': 'failed' }),
        'turn#2': 'skipped',
        'turn#5': 'skipped',
        'row#2': 'failed',
      });
    }
  });

  test('titles each row as Bun does, and survives a title that it cannot predict', async () => {
    await using project = await bunProject({
      'a.test.js': String.raw`
        const values = [1, -0, 1.5, 2 ** 60, NaN, 'é"\n\x01', '', null, undefined, true, /x/, Symbol('s'),
          [], [1, ['a']], new Date(0), new Map([[1, 2]]), Math.max, { a: { b: 'c' }, n: 0, é: [1] }];
        const templates = ['%s|%d|%i|%f', '%i %p', '%p %% %#', '%# %j%%', '%o %s %', '%x%s$', '$a.b. $n$ $no! $1 $ $n%#'];
        const rows = values.flatMap((value) => [[value], [value, value, 7, 8]]);
        for (const [n, template] of templates.entries())
          test.each(rows)(n + template, () => {});
        describe.each(values.slice(0, 3))('suite %# %d', () => test('inner', () => {}));`,
      'b.test.js': `let reads = 0;
        test.each([{ get n() { return ++reads; } }])('read $n', () => { throw new Error('seen'); });`,
    });
    const run = await project.jtr('run', 'a.test.js', '--json');
    const env = { AGENT: '0' };
    const { stderr } = await project.spawn('bun', ['test', './a.test.js'], { env }).done;
    const printed = stderr.split('\n\n ')[0].split('\n(pass) ').slice(1);
    assert.deepEqual(
      eventsOf(run, 'result').map(({ titles }) => titles.join(' > ')),
      printed.map((name) => name.replace(/ \[[\d.]+ms\]$/, '')),
    );
    const [result] = eventsOf(await project.jtr('run', 'b.test.js', '--json'), 'result');
    assert.partialDeepStrictEqual(result, { status: 'failed', failures: [{ message: 'seen' }] });
  });

  test("picks exactly, also after a preload of the project's has imported bun:test", async () => {
    await using project = await bunProject({
      'bunfig.toml': '[test]\npreload = "./setup.js"\n',
      'setup.js': "import { test } from 'bun:test'; globalThis.check = test;",
      'a.test.js': `const ran = (text) => () => require('node:fs').appendFileSync('log', text);
        describe('a', () => { test('b c', ran('1')); });
        describe('a b', () => { test('c', ran('2')); });
        test('twin', ran('3'));
        test('twin', ran('4'));
        check('twin', ran('5'));
        test.failing('twin', ran('6'));
        test.todo('twin');`,
    });
    await project.jtr('run', 'a.test.js:3');
    await project.jtr('run', 'a.test.js:5');
    assert.equal(project.read('log'), '24');
    project.write({ 'setup.js': 'globalThis.check = () => {};', 'early.js': "import 'bun:test';" });
    await project.jtr('run', 'a.test.js:4', { env: { BUN_OPTIONS: '--preload=./early.js' } });
    assert.equal(project.read('log'), '243');
  });

  test('gives the verdicts before a hook that hangs', async () => {
    for (const hook of ['beforeAll', 'beforeEach', 'afterAll']) {
      await using project = await bunProject({
        'a.test.js': `test('fine', () => {});
          describe('s', () => { ${hook}(() => { for (;;); }); test('last', () => {}); });`,
      });
      const running = project.start('run', '--json');
      await running.waitFor(hook === 'afterAll' ? /"last"\][^\n]*"passed"/ : /"status":"passed"/);
      running.child.kill('SIGINT');
      assert.equal(statusesOf(await running.done).fine, 'passed');
    }
  });

  test('shows which test hangs, and what it has printed', async () => {
    await using project = await bunProject({
      'a.test.js':
        "test('fine', () => {}); test.each([1])('spins %d', () => { console.log('here'); for (;;); });",
    });
    const running = project.start('run', '--json');
    await running.waitFor(/"text":"here/);
    running.child.kill('SIGINT');
    const run = await running.done;
    assert.deepEqual(statusesOf(run), { fine: 'passed', 'spins 1': 'cancelled' });
    assert.equal(outputsOf(run, 'spins 1'), 'here\n');
  });
});
