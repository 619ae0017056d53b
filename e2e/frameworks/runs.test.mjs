// What is particular to each framework: configs, projects, retries, concurrency and snapshots.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { eventsOf, outputsOf, resultOf, statusesOf } from '../lib/output.mjs';
import { sideBySide } from '../lib/project.mjs';
import { createRunProject, errorsOf, newest, variantsOf } from '../lib/running.mjs';

const pause = (ms) => `await new Promise((resolve) => setTimeout(resolve, ${ms}));`;
const verdictsOf = (run) =>
  eventsOf(run, 'result')
    .map(
      ({ project, titles, status, flaky }) =>
        `${project} ${titles} ${status}${flaky ? ' flaky' : ''}`,
    )
    .sort();

const RETRIED = `let tries = 0;
it('wobbles', () => { expect(++tries).toBe(2); });
it('is set up', () => { expect(globalThis.side).toBe('left'); });
it.concurrent('slow', async () => { ${pause(50)} console.log('from slow'); });
it.concurrent('fast', async () => {});`;
const RETRIED_VERDICTS = [
  'left fast passed',
  'left is set up passed',
  'left slow passed',
  'left wobbles passed flaky',
  'right fast passed',
  'right is set up failed',
  'right slow passed',
  'right wobbles passed flaky',
];
const SETUPS = {
  'left.cjs': "globalThis.side = 'left';",
  'right.cjs': "globalThis.side = 'right';",
};

describe('frameworks', sideBySide, () => {
  for (const variant of variantsOf('jest')) {
    test(`projects, retries, setup files and reporters (${variant.name})`, async () => {
      const projects = ['left', 'right'].map((side) => ({
        displayName: side,
        setupFilesAfterEnv: [`<rootDir>/${side}.cjs`],
      }));
      await using project = await createRunProject(variant, {
        ...SETUPS,
        'jest.config.json': JSON.stringify({
          projects,
          reporters: ['default', '<rootDir>/mine.cjs'],
        }),
        'mine.cjs':
          "module.exports = class { onRunComplete(_, all) { require('fs').writeFileSync('report', `${all.numTotalTests}`); } };",
        'a.test.js': `\njest.retryTimes(1); ${RETRIED}`,
      });
      const run = await project.jtr('run', '--json', '--', '--maxWorkers=2');
      assert.deepEqual(verdictsOf(run), RETRIED_VERDICTS);
      assert.equal(outputsOf(run, 'slow'), 'from slow\nfrom slow\n');
      const { expected, actual } = resultOf(
        { lines: run.lines.filter((line) => line.project === 'right') },
        'is set up',
      ).failures[0];
      assert.deepEqual([expected, actual, project.read('report')], ['left', 'right', '8']);
    });
  }

  for (const variant of variantsOf('vitest')) {
    test(`projects, retries, setup files and reporters (${variant.name})`, async () => {
      const projects = ['left', 'right'].map((name) => ({
        test: { name, retry: 1, isolate: false, setupFiles: [`./${name}.cjs`] },
      }));
      const reporters = ['default', ['junit', { outputFile: 'report' }], './mine.js'];
      await using project = await createRunProject(variant, {
        ...SETUPS,
        'vitest.config.js': `export default ${JSON.stringify({ test: { projects, reporters } })};`,
        'mine.js':
          "import fs from 'node:fs'; export default class { onTestRunEnd(all) { fs.writeFileSync('count', `${all.length}`); } }",
        'a.test.js': `\n${RETRIED}`,
        'b.test.js': "\nit('fast', () => ran('picked'));\nit('slow', () => ran('left out'));",
      });
      const run = await project.jtr('run', '--json', '-j', '1', 'a.test.js', 'b.test.js:2');
      const ofB = ['left fast passed', 'right fast passed'];
      assert.deepEqual(verdictsOf(run), [...RETRIED_VERDICTS, ...ofB].sort());
      assert.deepEqual([project.takeRan(), project.read('count')], [['picked', 'picked'], '4']);
      assert.match(project.read('report'), /name="wobbles"/);
    });

    test(`one test runs alone in a browser-like environment (${variant.name})`, async () => {
      const kind =
        variant.name === 'Vitest 3' ? "transformMode: 'web'" : "viteEnvironment: 'client'";
      await using project = await createRunProject(variant, {
        'vitest.config.js': "export default { test: { environment: './page.js' } };",
        'page.js': `export default { name: 'page', ${kind}, setup: () => ({ teardown() {} }) };`,
        'a.test.js': "\nit('twin', () => ran('first'));\nit('twin', () => ran('second'));",
      });
      const run = await project.jtr('run', '--json', 'a.test.js:3');
      assert.deepEqual([statusesOf(run), project.takeRan()], [{ twin: 'passed' }, ['second']]);
    });

    test(`an unhandled rejection fails the run (${variant.name})`, async () => {
      await using project = await createRunProject(variant, {
        'a.test.js': `\nit('leaks', async () => { Promise.reject(new Error('stray')); ${pause(20)} });`,
      });
      const run = await project.jtr('run', '--json');
      assert.deepEqual([statusesOf(run), run.code], [{ leaks: 'passed' }, 1]);
      assert.match(errorsOf(run, 'a.test.js'), /stray/);
    });
  }

  for (const variant of [variantsOf('jest').at(-1), variantsOf('vitest').at(-1)]) {
    test(`-u updates only the picked snapshot; .only shuts out (${variant.name})`, async () => {
      const snapshot = (name) =>
        `it.only('${name}', () => { expect(process.env.WORD).toMatchSnapshot(); });`;
      await using project = await createRunProject(variant, {
        'a.test.js': `\n${snapshot('a')}\n${snapshot('b')}\nit('c', () => {});`,
      });
      await project.jtr('run', { env: { WORD: 'old' } });
      await project.jtr('run', '-u', 'a.test.js:2', { env: { WORD: 'new' } });
      const run = await project.jtr('run', '--json', { env: { WORD: 'new' } });
      assert.deepEqual(statusesOf(run), { a: 'passed', b: 'failed', c: 'skipped' });
      const { expected, actual } = resultOf(run, 'b').failures[0];
      assert.deepEqual([expected, actual], ['"old"', '"new"']);
    });
  }

  for (const variant of newest) {
    test(`a twin is compared with its own snapshot (${variant.name})`, async () => {
      const check =
        variant.framework === 'node'
          ? 'it(`\\`t`, (t) => t.assert.snapshot(n))'
          : 'it(`\\`t`, () => { expect(n).toMatchSnapshot(); })';
      await using project = await createRunProject(variant, {
        'a.test.js': `\n{ const n = 1; ${check}; }\n{ const n = 2; ${check}; }\nit('u', () => ran('u'));`,
      });
      await project.jtr('run', '-u', '-t', 't$');
      const run = await project.jtr('run', '--json', 'a.test.js:3');
      assert.deepEqual([run.lines.at(-1).passed, run.code, project.takeRan()], [1, 0, []]);
      assert.match(eventsOf(run, 'notice')[0].message, /1 more test ran/);
    });
  }

  for (const variant of newest.filter(({ framework }) => framework !== 'node')) {
    test(`bail is the cause for what it left out (${variant.name})`, async () => {
      const text =
        "\nit('t', () => { expect({ n: 1 }).toEqual({ n: expect.any(String) }); });\nit('u', () => {});";
      await using project = await createRunProject(variant, {
        'a.test.js': text,
        'b.test.js': text,
      });
      const bail = variant.framework === 'jest' ? '--bail' : '--bail=1';
      // Vitest would take the end of this path for a URL's fragment.
      const env = { JTR_CACHE_DIR: `${project.home}/cache#1` };
      const run = await project.jtr('run', '--json', '-j', '1', '--', bail, { env });
      const [failed, ...rest] = eventsOf(run, 'result').filter(({ status }) => status !== 'passed');
      assert.doesNotMatch(JSON.stringify(failed.failures), /asymmetricMatcher/);
      assert.ok(rest.length >= 2);
      for (const { failures } of rest) assert.match(failures[0].message, /bail/);
    });
  }

  test("spies on built-ins do not see jtr's calls", async () => {
    await using project = await createRunProject(variantsOf('node').at(-1), {
      'a.test.js': `
it('spies', async (t) => {
  const spies = [[JSON, 'stringify'], [Buffer, 'from'], [process, 'cwd']].map((spied) => t.mock.method(...spied));
  await t.test('logs', () => console.log('text'));
  assert.deepEqual(spies.map(({ mock }) => mock.callCount()), [0, 0, 0]);
});`,
    });
    const run = await project.jtr('run', '--json');
    assert.deepEqual(statusesOf(run), { spies: 'passed', 'spies > logs': 'passed' });
  });

  test('a coverage threshold and a broken config are errors with their cause', async () => {
    await using project = await createRunProject(variantsOf('jest').at(-1), {
      'jest.config.js':
        'module.exports = { collectCoverage: true, coverageThreshold: { global: { functions: 100 } } };',
      'unused.js': 'exports.never = () => {};',
      'a.test.js': "\nit('t', () => { require('./unused'); });",
    });
    const short = await project.jtr('run', '--json');
    assert.deepEqual([statusesOf(short), short.code], [{ t: 'passed' }, 1]);
    assert.match(errorsOf(short), /threshold/);
    project.write({ 'jest.config.js': "throw new Error('bad config');" });
    const broken = await project.jtr('run', '--json');
    assert.deepEqual([statusesOf(broken), broken.code], [{ t: 'errored' }, 2]);
    assert.match(errorsOf(broken), /bad config/);
  });

  for (const variant of variantsOf('jest')) {
    test(`a syntax error is placed where Babel found it (${variant.name})`, async () => {
      await using project = await createRunProject(variant, {
        'a.test.js': "\nit('t', () => {});\n\nconst x = = 1;",
      });
      const [{ failures }] = eventsOf(await project.jtr('run', '--json'), 'error');
      const [{ file, line, column }] = failures;
      assert.deepEqual([file, line, column], ['a.test.js', 4, 11]);
    });
  }

  for (const variant of variantsOf('node')) {
    test(`concurrency, helpers, todo, late errors and reporters (${variant.name})`, async () => {
      await using project = await createRunProject(variant, {
        'helper.js':
          "import { it } from 'node:test'; export const shared = () => it('shared', () => {});",
        'a.test.js': `import { shared } from './helper.js';
describe('both', { concurrency: true }, () => {
  it('slow', async () => { ${pause(50)} console.log('from slow'); });
  it('fast', () => { process.stdout.write('from fast'); });
  shared();
});
it('unfinished', { todo: true }, () => { throw new Error('not yet'); });
it('leaks', () => { setTimeout(() => { throw new Error('too late'); }, 200); });`,
      });
      const junit = ['--test-reporter=junit', '--test-reporter-destination', 'report'];
      const run = await project.jtr('run', '--json', '--', ...junit, {
        env: { NODE_OPTIONS: '--test-reporter=dot' },
      });
      assert.deepEqual(statusesOf(run), {
        'both > slow': 'passed',
        'both > fast': 'passed',
        'both > shared': 'passed',
        unfinished: 'todo',
        leaks: 'passed',
      });
      assert.deepEqual(
        [outputsOf(run, 'slow'), outputsOf(run, 'fast')],
        ['from slow\n', 'from fast'],
      );
      assert.match(errorsOf(run, 'a.test.js'), /too late/);
      assert.match(project.read('report'), /name="shared"/);
      assert.equal(run.code, 1);
    });
  }

  test('-u keeps the node:test snapshots of tests that did not run', async () => {
    const snapshot = (name) => `it('${name}', (t) => t.assert.snapshot(process.env.WORD));`;
    await using project = await createRunProject(variantsOf('node').at(-1), {
      'a.test.js': `\n${snapshot('a')}\n${snapshot('`b`')}`,
    });
    await project.jtr('run', '-u', { env: { WORD: 'old' } });
    await project.jtr('run', '-u', 'a.test.js:2', { env: { WORD: 'new' } });
    const run = await project.jtr('run', '--json', { env: { WORD: 'old' } });
    assert.deepEqual(statusesOf(run), { a: 'failed', '`b`': 'passed' });
  });

  test('files that share one process keep their own verdicts', async () => {
    await using project = await createRunProject(variantsOf('node').at(-1), {
      'a.test.js': "\nit('t', () => ran('a'));\nit('u', () => ran('left out'));",
      'b.test.js': "\nit('v', () => { throw new Error('no'); });",
      'c.test.js': "\nthrow new Error('cannot load');\nit('w', () => {});",
    });
    const run = await project.jtr(
      'run',
      '--json',
      'a.test.js:2',
      'b.test.js',
      'c.test.js',
      '--',
      '--test-isolation=none',
    );
    assert.deepEqual(
      [statusesOf(run), project.takeRan()],
      [{ t: 'passed', v: 'failed', w: 'errored' }, ['a']],
    );
    assert.match(errorsOf(run, 'c.test.js'), /cannot load/);
  });
});
