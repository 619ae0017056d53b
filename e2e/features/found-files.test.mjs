// The framework's own search decides which files a run of a folder has. Jest is the example.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { eventsOf, statusesOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';
import { errorsOf } from '../lib/running.mjs';
import { startWatch } from '../lib/watch.mjs';

// jtr does not evaluate `Buffer`, so only Jest learns these patterns.
const hiddenConfig = (...patterns) =>
  `module.exports = { testMatch: JSON.parse(Buffer.from('${Buffer.from(JSON.stringify(patterns)).toString('hex')}', 'hex')) };`;
const HIDDEN = { 'jest.config.js': hiddenConfig('**/*.test.js', '**/checks/*.js') };
const passing = (title) => `test('${title}', () => {});`;
const failing = (title) => `test('${title}', () => { throw new Error('no'); });`;
const titlesOf = (run) =>
  eventsOf(run, 'result')
    .map(({ titles }) => titles.at(-1))
    .sort();

const create = (scripts, files, options = { toolkit: 'current' }) =>
  createProject({ 'package.json': JSON.stringify({ scripts }), ...files }, options);

describe('files that a framework finds', sideBySide, () => {
  test('a file that was not predicted runs, and fails the run', async () => {
    await using project = await create(
      { test: 'jest -i' },
      { ...HIDDEN, 'a.test.js': passing('a'), 'checks/b.js': failing('b') },
    );
    const run = await project.jtr('run', '--json', '--junit', 'junit.xml');
    assert.deepEqual([statusesOf(run), run.code], [{ a: 'passed', b: 'failed' }, 1]);
    assert.match(project.read('junit.xml'), /file="checks\/b\.js"/);
  });

  test('folders, exclusions and patterns narrow what is found @full', async () => {
    const files = { ...HIDDEN, 'one/checks/a.js': passing('a'), 'two/checks/b.js': failing('b') };
    await using project = await create({ test: 'jest -i' }, files, {
      toolkit: 'previous',
      node: 20,
    });
    for (const [n, args] of [['one'], ['--exclude', 'two/**'], ['-t', '^a$']].entries()) {
      project.env.JTR_CACHE_DIR = `${project.home}/cache-${n}`;
      const run = await project.jtr('run', '--json', ...args);
      assert.deepEqual([statusesOf(run), run.code], [{ a: 'passed' }, 0], args.join(' '));
    }
  });

  test('a named file is offered to the framework, which may refuse it @full', async () => {
    await using project = await create(
      { test: 'jest', 'test:checks': 'jest -c checks.config.js' },
      {
        'checks.config.js': hiddenConfig('**/checks/*.js'),
        'checks/a.js': `${passing('a')}\n${failing('b')}`,
        'source.js': '',
      },
    );
    const named = await project.jtr('run', '--json', 'checks/a.js:2');
    assert.deepEqual([statusesOf(named), named.code], [{ b: 'failed' }, 1]);
    const again = await project.jtr('run', '--json', '--failed');
    assert.deepEqual(statusesOf(again), { b: 'failed' });
    const refused = await project.jtr('run', '--json', 'source.js');
    assert.equal(refused.code, 2);
    assert.match(errorsOf(refused), /Jest does not run it/);
  });

  test('a watch follows a named file that was not predicted @full', async () => {
    await using project = await create(
      { test: 'jest' },
      { ...HIDDEN, 'checks/a.js': passing('a') },
    );
    await using watch = startWatch(project, ['checks/a.js']);
    assert.deepEqual((await watch.nextRun()).statuses, { a: 'passed' });
    project.write({ 'checks/a.js': failing('a') });
    assert.deepEqual((await watch.nextRun()).statuses, { a: 'failed' });
  });

  test('a file that the framework leaves out is an error only if it is named @full', async () => {
    await using project = await create(
      { test: 'jest' },
      {
        'jest.config.json': '{ "testSequencer": "./first.mjs" }',
        'first.mjs':
          "export default class { sort(all) { return all.filter((t) => t.path.endsWith('a.test.js')); } cacheResults() {} }",
        'a.test.js': passing('a'),
        'b.test.js': failing('b'),
      },
    );
    const whole = await project.jtr('run', '--json');
    assert.deepEqual([statusesOf(whole), whole.code], [{ a: 'passed' }, 0]);
    const named = await project.jtr('run', '--json', 'b.test.js');
    assert.equal(named.code, 1);
    assert.match(errorsOf(named), /did not run this file/);
  });

  test('each script is started once, and each file runs once @full', async () => {
    await using project = await create(
      {
        test: 'jest',
        'test:debug': 'jest --runInBand',
        'test:checks': 'jest -c checks.config.js',
        'test:empty': 'jest -c empty.config.js',
        'test:broken': 'jest -c broken.config.js',
      },
      {
        'jest.config.js': "require('fs').appendFileSync('starts', '.'); module.exports = {};",
        'checks.config.js': HIDDEN['jest.config.js'],
        'empty.config.js': "module.exports = { testMatch: ['**/none/*.js'] };",
        'broken.config.js': "throw new Error('no database');",
        'a.test.js': passing('a'),
        'checks/b.js': passing('b'),
      },
    );
    const run = await project.jtr('run', '--json');
    assert.deepEqual([titlesOf(run), run.code, project.read('starts')], [['a', 'b'], 0, '.']);
  });

  test('a file goes to the project that finds it, if its predicted one does not @full', async () => {
    await using project = await create(
      { test: 'jest', 'test:slow': 'jest -c slow.config.js' },
      {
        'jest.config.js': hiddenConfig('**/a.test.js'),
        'slow.config.js': hiddenConfig('**/b.test.js'),
        'a.test.js': passing('a'),
        'b.test.js': failing('b'),
      },
    );
    const run = await project.jtr('run', '--json');
    assert.deepEqual([titlesOf(run), run.code], [['a', 'b'], 1]);
  });

  test("a fixture's script is not started, and another runner's file is left alone @full", async () => {
    await using project = await create(
      { test: 'jest --testPathIgnorePatterns fixture', 'test:checks': 'jest -c checks.config.js' },
      {
        'checks.config.js': hiddenConfig('**/checks/*.js'),
        'a.test.js': passing('a'),
        'checks/tap.js': "require('tape')('b', () => {});",
        'fixture/package.json': JSON.stringify({ scripts: { test: 'jest' } }),
        'fixture/checks/c.js': failing('c'),
        'fixture/d.test.js': failing('d'),
      },
    );
    const run = await project.jtr('run', '--json');
    assert.deepEqual([titlesOf(run), run.code], [['a'], 0]);
  });

  test('finding nothing fails where the test script does @full', async () => {
    for (const [script, code] of [
      ['jest', 2],
      ['jest --passWithNoTests', 0],
    ]) {
      await using project = await create({ test: script }, { 'source.js': '' });
      assert.equal((await project.jtr('run')).code, code, script);
    }
  });

  test('shards split found files alike, whatever each has cached @full', async () => {
    const names = ['a', 'b', 'c', 'd', 'e', 'f'];
    const paths = names.map((name, n) => (n < 2 ? `${name}.test.js` : `checks/${name}.js`));
    await using project = await create(
      { test: 'jest -i' },
      { ...HIDDEN, ...Object.fromEntries(paths.map((path, n) => [path, passing(names[n])])) },
    );
    const shard = async (part) => titlesOf(await project.jtr('run', '--json', '--shard', part));
    const first = await shard('1/2');
    assert.deepEqual([...first, ...(await shard('2/2'))].sort(), names);
    assert.deepEqual(await shard('1/2'), first);
  });

  test('a file that was never seen counts as affected @full', async () => {
    await using project = await create(
      { test: 'jest' },
      { ...HIDDEN, 'a.test.js': passing('a'), 'checks/b.js': passing('b'), 'source.js': '' },
    );
    const run = await project.jtr('run', '--json', '--related', 'source.js');
    assert.deepEqual([titlesOf(run), run.code], [['b'], 0]);
  });

  test("a project's own runner reports its own tests @full", async () => {
    const projects = [{ displayName: 'unit' }, { displayName: 'style', runner: './style.js' }];
    await using project = await create(
      { test: 'jest' },
      {
        'jest.config.json': JSON.stringify({ projects }),
        'style.js': `const { createEmptyTestResult } = require('@jest/test-result');
          module.exports = class { async runTests(tests, _, onStart, onResult) {
            for (const test of tests) {
              await onStart(test);
              const testResults = [{ ancestorTitles: [], title: 'style', status: 'failed', failureMessages: [] }];
              await onResult(test, { ...createEmptyTestResult(), numFailingTests: 1, failureMessage: 'too long', testResults });
            } } };`,
        'a.test.js': passing('a'),
      },
    );
    const run = await project.jtr('run', '--json');
    assert.deepEqual([titlesOf(run), errorsOf(run), run.code], [['a', 'style'], '', 1]);
    assert.match(run.stdout, /too long/);
  });

  test("the script's filter holds, but not for a test that is picked @full", async () => {
    await using project = await create(
      { test: 'jest -t quick --testPathPatterns a.test' },
      { 'a.test.js': `${passing('quick')}\n${failing('slow')}`, 'b.test.js': failing('quick b') },
    );
    const whole = await project.jtr('run', '--json');
    assert.deepEqual([statusesOf(whole), whole.code], [{ quick: 'passed', slow: 'skipped' }, 0]);
    assert.deepEqual(statusesOf(await project.jtr('run', '--json', 'a.test.js:2')), {
      slow: 'failed',
    });
  });
});
