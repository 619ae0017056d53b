// What is particular to node:test: concurrency, reporters, spies and shared processes.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { outputsOf, statusesOf } from '../lib/output.mjs';
import { sideBySide } from '../lib/project.mjs';
import { createRunProject, errorsOf, variantsOf } from '../lib/running.mjs';

describe('node:test', sideBySide, () => {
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

  for (const variant of variantsOf('node')) {
    test(`concurrency, helpers, todo, late errors and reporters (${variant.name})`, async () => {
      await using project = await createRunProject(variant, {
        'helper.js':
          "import { it } from 'node:test'; export const shared = () => it('shared', () => {});",
        'a.test.js': `import { shared } from './helper.js';
describe('both', { concurrency: true }, () => {
  it('slow', async () => { await new Promise((resolve) => setTimeout(resolve, 50)); console.log('from slow'); });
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
