import assert from 'node:assert/strict';
import { mkdirSync, readdirSync } from 'node:fs';
import { describe, test } from 'node:test';
import { eventsOf, outputsOf, resultOf, statusesOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';

const manifest = { 'package.json': '{ "scripts": { "test": "bun test" } }' };
const bunProject = (files) => createProject({ ...manifest, ...files }, { runtimes: ['bun'] });

describe('Bun', sideBySide, () => {
  test('reports more tests at once than a pipe holds, and works from any temporary folder', async () => {
    await using project = await bunProject({
      'a.test.js': "for (let n = 0; n < 15000; n++) (n ? test.skip : test)('t' + n, () => {});",
      'b.test.js': "throw new Error('cannot load');",
      'c.test.js': "test('c', () => {});",
    });
    const odd = project.path('../t é');
    mkdirSync(odd);
    for (const env of [{}, { TMPDIR: odd }]) {
      const { lines } = await project.jtr('run', 'a.test.js', '--json', { env });
      assert.partialDeepStrictEqual(lines.at(-1), { passed: 1, skipped: 14999, errored: 0 });
      const { stdout } = await project.jtr('run', 'b.test.js', '--json', { env });
      assert.match(stdout, /"message":"cannot load/);
      const measured = await project.jtr('run', 'c.test.js', '--coverage', '--json', { env });
      assert.deepEqual([measured.code, eventsOf(measured, 'output')], [0, []]);
    }
  });

  test('shortens a huge error, and goes on', async () => {
    await using project = await bunProject({
      'a.test.js': `test('first', () => {});
        test('huge', () => { throw new Error('m'.repeat(17 << 20)); });
        test('next', () => {});`,
    });
    const run = await project.jtr('run', '--json');
    assert.deepEqual(statusesOf(run), { first: 'passed', huge: 'failed', next: 'passed' });
    assert.match(resultOf(run, 'huge').failures[0].message, /^m{1000,1048576}…$/);
  });

  test('keeps all of an output that is larger than a pipe, and the report after it', async () => {
    await using project = await bunProject({
      'a.test.js': `import { stderr, stdout } from 'node:process';
        const text = 'é'.repeat(1_100_000);
        test('log', () => console.log(text));
        test('error', () => console.error(text));
        test('stdout', () => void stdout.write(text + '\\n'));
        test('stderr', () => void stderr.write(text + '\\n'));`,
    });
    const run = await project.jtr('run', '--json');
    const sizeOf = ({ id }) =>
      eventsOf(run, 'output').reduce(
        (sum, event) => sum + (event.id === id && event.text.length),
        0,
      );
    assert.deepEqual(eventsOf(run, 'result').map(sizeOf), Array(4).fill(1_100_001));
    assert.equal(run.code, 0);
  });

  test("covers the same lines as Bun's own report, however a source ends", async () => {
    const body = '{\n  if (a) return 1;\n  return 2;\n}\n';
    const sources = Object.entries({
      declared: `export function f(a) ${body}`,
      arrow: `export const f = (a) => ${body}`,
      hoisted: `export const f = (a) => g(a);\nexport default function g(a) ${body}`,
      nested: `export function f(a) {\n  if (a) return 1;\n  return () => ${body}}\n`,
      top: 'export const f = Number;\nif (globalThis.no) {\n  f();\n}\n',
    });
    const loads = (use) =>
      `${sources.map(([name]) => `import * as ${name} from './${name}.js';`).join('')}
      test('t', () => { ${sources.map(([name]) => name + use).join(';')} });`;
    await using project = await bunProject({
      ...Object.fromEntries(sources.map(([name, text]) => [`${name}.js`, text])),
      'calls.test.js': loads('.f(1)'),
      'idles.test.js': loads('.f'),
    });
    const linesIn = (path) =>
      project
        .read(path)
        .split('end_of_record')
        .map((record) => String(record.match(/^(SF:.*|DA:\d+,0?)/gm)))
        .sort();
    for (const target of ['.', 'idles.test.js']) {
      await project.jtr('run', target, '--lcov', 'own.info');
      await project.shell(`bun test ${target} --coverage --coverage-reporter=lcov`);
      assert.deepEqual(linesIn('own.info'), linesIn('coverage/lcov.info'));
    }
  });

  test('says why each test failed, and where', async () => {
    await using project = await bunProject({
      'a.test.ts': `type Unused = number;
        test('value', () => expect(3).toBe(2));
        test('object', () => { expect({ a: 1 }).toEqual({ a: 2 }); });
        test('slow', () => new Promise(() => {}), 20);
        test('count', () => { expect.assertions(1); });
        test.concurrent('late', async () => { await Bun.sleep(0); throw new TypeError('late'); });
        test.concurrent('early', async () => { throw new Error('early'); });
        let tries = 0;
        test('flaky', () => { if (tries++ === 0) throw new Error('once'); }, { retry: 1 });
        test('repeated', () => {}, { repeats: 1 });`,
    });
    const run = await project.jtr('run', '--json');
    const failure = (title) => resultOf(run, title).failures[0];
    assert.equal(run.code, 1);
    assert.partialDeepStrictEqual(failure('object'), {
      expected: '{\n  "a": 2,\n}',
      actual: '{\n  "a": 1,\n}',
      file: 'a.test.ts',
      line: 3,
    });
    assert.partialDeepStrictEqual(failure('value'), { expected: '2', actual: '3', line: 2 });
    assert.match(failure('slow').message, /timed out after 20ms/);
    assert.match(failure('count').message, /expected 1 assertion/);
    assert.equal(failure('late').message, 'TypeError: late');
    assert.equal(failure('early').message, 'early');
    assert.partialDeepStrictEqual(resultOf(run, 'flaky'), { status: 'passed', flaky: true });
    assert.ok(!resultOf(run, 'repeated').flaky);
    assert.deepEqual(eventsOf(run, 'error'), []);
  });

  test('ties output to its test, and streams results while a later test waits', async () => {
    await using project = await bunProject({
      'a.test.js': `test('one', () => { console.log('out', { a: 1 }); console.error('(fail) err'); });
        test('two', async () => {
          process.stdout.write('no break');
          while (!require('node:fs').existsSync('go')) await Bun.sleep(5);
        }, 60_000);`,
    });
    const running = project.start('run', '--json');
    await running.waitFor(/"event":"result"/);
    project.write({ go: '' });
    const run = await running.done;
    assert.deepEqual(statusesOf(run), { one: 'passed', two: 'passed' });
    assert.match(outputsOf(run, 'one'), /out {\n {2}a: 1,\n}\n/);
    assert.match(outputsOf(run, 'one'), /\(fail\) err\n/);
    assert.equal(outputsOf(run, 'two'), 'no break');
  });

  test('keeps the other verdicts when files cannot load and hooks fail', async () => {
    await using project = await bunProject({
      'a.test.js': `import './missing'; test('import', () => {});`,
      'b.test.js': `describe('set-up', () => {
          beforeAll(() => { throw new Error('no database'); });
          test('never', () => {});
        });
        describe('each', () => {
          afterEach(() => { throw new Error('dirty'); });
          test('fails', () => {});
        });
        test('fine', () => {});`,
      'c.test.js': `test('declared', () => {}); throw new Error('at the top');`,
      'd.test.js': `afterAll(() => { throw new Error('torn'); }); test('last', () => {});`,
      'e.test.js': `test('syntax', () => {}); const a = 1; const a = 2;`,
    });
    const run = await project.jtr(
      'run',
      '--json',
      ...[...'abcde'].map((name) => `${name}.test.js`),
    );
    assert.deepEqual(statusesOf(run), {
      import: 'errored',
      'set-up > never': 'errored',
      'each > fails': 'failed',
      fine: 'passed',
      declared: 'errored',
      last: 'passed',
      syntax: 'errored',
    });
    const errors = eventsOf(run, 'error').map(({ file, message }) => `${file} ${message}`);
    assert.match(
      errors.join('\n'),
      /^a.test.js Cannot find module.*\nb.test.js no database\nc.test.js at the top\nd.test.js torn\ne.test.js "a" has already/,
    );
  });

  for (const [how, code, cause] of [
    ['exits', 'process.exit(0)', /process\.exit\(0\) was called/],
    ['crashes', `process.kill(process.pid, 'SIGKILL')`, /killed by SIGKILL/],
  ]) {
    test(`loses no other result when a test ${how}`, async () => {
      await using project = await bunProject({
        'a.test.js': `test('before', () => {}); test('ends', () => { ${code}; }); test('after', () => {});`,
        'b.test.js': `test('next file', () => {});`,
      });
      const run = await project.jtr('run', '--json');
      assert.equal(run.code, 1);
      assert.deepEqual(statusesOf(run), {
        before: 'passed',
        ends: 'errored',
        after: 'errored',
        'next file': 'passed',
      });
      assert.match(resultOf(run, 'ends').failures[0].message, cause);
    });
  }

  test('blames a file that exits as it loads', async () => {
    await using project = await bunProject({
      'a.test.js': `test('before', () => {});`,
      'b.test.js': `test('exits', () => {}); process.exit(0);`,
      'c.test.js': `test.skip('skipped', () => {}); for (const n of [Date.now() > 0]) test.skip(\`is \${n}\`, () => {});`,
    });
    const run = await project.jtr('run', '--json');
    assert.deepEqual(statusesOf(run), {
      before: 'passed',
      exits: 'errored',
      skipped: 'skipped',
      'is true': 'skipped',
    });
  });

  test('skips what an `only` shuts out, and selects by name', async () => {
    await using project = await bunProject({
      'a.test.js': `test('out', () => {}); test.only('in', () => {});`,
      'b.test.js': `describe('Cart', () => { test('adds', () => {}); test('pays', () => {}); });`,
    });
    const only = await project.jtr('run', 'a.test.js', '--json');
    assert.deepEqual([only.code, statusesOf(only)], [0, { out: 'skipped', in: 'passed' }]);
    for (const pattern of ['Cart adds', 'Cart > adds']) {
      const run = await project.jtr('run', '-t', pattern, '--json');
      assert.deepEqual([run.code, statusesOf(run)], [0, { 'Cart > adds': 'passed' }]);
    }
    assert.equal((await project.jtr('run', '-t', 'nothing')).code, 2);
  });

  test('updates snapshots, gives a line for a shell, and leaves nothing else', async () => {
    await using project = await bunProject({
      "it's.test.js": `test('$x "y"\\n', () => { expect(2).toMatchInlineSnapshot(\`1\`); });
        test('other', () => { throw new Error('ran'); });`,
    });
    assert.equal((await project.jtr('run', "it's.test.js:1")).code, 1);
    assert.equal((await project.jtr('run', "it's.test.js:1", '-u')).code, 0);
    const pasted = await project.shell(
      (await project.jtr('run', "it's.test.js:1", '--dry-run')).stdout,
    );
    assert.match(pasted.stderr, / 1 pass\n.* 1 filtered out\n 0 fail/s);
    assert.deepEqual(readdirSync(project.root).sort(), ['.git', "it's.test.js", 'package.json']);
  });

  test('says how to install it', async () => {
    await using project = await createProject({ ...manifest, 'a.test.js': `test('a', () => {});` });
    const env = { PATH: `${project.home}/bin`, HOME: project.home };
    const run = await project.jtr('run', { env });
    assert.equal(run.code, 2);
    assert.match(run.stdout + run.stderr, /bun\.sh/);
  });
});
