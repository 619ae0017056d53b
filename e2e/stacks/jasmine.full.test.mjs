import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { alterPackages } from '../lib/altered.mjs';
import { messageOf } from '../lib/faults.mjs';
import { eventsOf, outputsOf, resultOf, statusesOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';
import { errorsOf } from '../lib/running.mjs';
import { assertSameVerdicts } from '../lib/stack.mjs';

const create = (files, script = 'jasmine', options = {}) =>
  createProject(
    {
      'package.json': { scripts: { test: script } },
      'spec/support/jasmine.json': { spec_dir: 'spec', spec_files: ['*.js'], helpers: ['h/*.js'] },
      ...files,
    },
    { toolkit: 'jasmine-ava', ...options },
  );

const CART = {
  'lib/cart.js': 'exports.total = (prices) => prices.reduce((sum, price) => sum + price, 0);',
  'spec/h/cart.js': "global.cart = require('../../lib/cart.js');",
  'spec/cart.js': `describe('cart', () => {
    it('adds', () => expect(cart.total([1, 2])).toBe(3));
    it('compares', () => { console.log('from compares'); expect({ n: 1 }).toEqual({ n: 2 }); });
    it('rejects', async () => { throw new TypeError('no', { cause: new Error('because') }); });
    xit('waits');
  });`,
  'spec/hooked.js': `describe('hooked', () => {
    beforeAll(() => { throw new Error('no database'); });
    it('first', () => {});
  });`,
};

describe('Jasmine', sideBySide, () => {
  for (const [toolkit, node] of [
    ['jasmine-ava', 24],
    ['jasmine-ava-previous', 20],
  ]) {
    test(`has the verdicts of its own command, with places, values and output (${toolkit})`, async () => {
      await using project = await create(CART, 'jasmine', { toolkit, node });
      const run = await assertSameVerdicts(project, { framework: 'jasmine' });
      const [{ file, line, expected, actual }] = resultOf(run, 'compares').failures;
      assert.deepEqual([file, line], ['spec/cart.js', 3]);
      assert.match(`${expected}|${actual}`, /n: 2[^|]*\|[^|]*n: 1/);
      assert.equal(outputsOf(run, 'compares'), 'from compares\n');
      assert.match(messageOf(run, 'rejects'), /^TypeError: no\n.*because/);
      assert.match(errorsOf(run), /no database/);
      assert.match(eventsOf(run, 'notice')[0].message, /--seed=\d+/);
    });
  }

  for (const script of ['jasmine', 'jasmine --parallel=2']) {
    test(`a broken or exiting file costs the others nothing, in ${script}`, async () => {
      const files = {
        'spec/a.js': "it('loads', () => {}); throw new Error('broken');",
        'spec/b.js': "it('exits', () => process.exit(0));",
        'spec/c.js': "describe('c', () => it('fine', () => {}));",
        ...(script === 'jasmine' && { 'spec/0.js': "describe('empty', () => {});" }),
      };
      await using project = await create(files, script);
      const run = await project.jtr('run', '--json');
      assert.deepEqual(statusesOf(run), {
        loads: 'errored',
        exits: 'errored',
        'c > fine': 'passed',
      });
      assert.match(messageOf(run, 'exits'), /process\.exit\(0\)/);
    });
  }

  test('selects and reports live in the workers of a parallel run', async () => {
    const files = {
      'spec/a.js': "it('quick', () => {});\nit('other', () => fail());",
      'spec/b.js':
        "it('waits', async () => { while (!require('node:fs').existsSync('go')) await new Promise((done) => setTimeout(done, 10)); }, 60000);",
    };
    await using project = await create(files, 'jasmine --parallel=2');
    const run = project.start('run', '--json', 'spec/a.js:1', 'spec/b.js');
    await run.waitFor(/"event":"result".*quick/);
    project.write({ go: '' });
    const done = await run.done;
    assert.deepEqual([statusesOf(done), done.code], [{ quick: 'passed', waits: 'passed' }, 0]);
  });

  test('a focus fails a run as it fails Jasmine, unless the spec was picked', async () => {
    await using project = await create({
      'spec/a.js': "fit('chosen', () => {});\nit('shut out', () => {});\nbeforeEach(() => {});",
      'spec/b.js': "it('elsewhere', () => {});",
    });
    const whole = await project.jtr('run', '--json');
    assert.deepEqual(statusesOf(whole), {
      chosen: 'passed',
      'shut out': 'skipped',
      elsewhere: 'skipped',
    });
    assert.match(errorsOf(whole), /incomplete: fit\(\)/);
    assert.equal((await project.jtr('run', 'spec/a.js:1')).code, 0);
    const other = await project.jtr('run', '--json', 'spec/b.js');
    assert.deepEqual([statusesOf(other), other.code], [{ elsewhere: 'passed' }, 0]);
  });

  test('fails for what goes wrong around the specs, and says why it stopped', async () => {
    await using project = await create(
      {
        'ci.mjs': `export default { spec_files: ['spec/*.js'], env: { random: false },
          globalTeardown() { if (process.env.BREAK) throw new Error('in teardown'); } };`,
        'spec/a.js': "it('first', () => expect(process.env.FAIL).toBeUndefined());",
        'spec/b.js': "it('second', () => {});",
      },
      'JASMINE_CONFIG_PATH=ci.mjs jasmine --fail-fast',
    );
    const late = await project.jtr('run', '--json', { env: { BREAK: '1' } });
    assert.deepEqual([statusesOf(late), late.code], [{ first: 'passed', second: 'passed' }, 1]);
    assert.match(errorsOf(late), /in teardown/);
    const stopped = await project.jtr('run', '--json', { env: { FAIL: '1' } });
    assert.match(messageOf(stopped, 'second'), /stopped at the first failure/);
  });

  test('a failure after the last spec fails the run', async () => {
    await using project = await create({
      'spec/a.js': "afterAll(() => { throw new Error('too late'); });\nit('fine', () => {});",
    });
    const run = await project.jtr('run', '--json');
    assert.deepEqual([statusesOf(run), run.code], [{ fine: 'passed' }, 1]);
    assert.match(errorsOf(run), /too late/);
  });

  test('what a helper imports affects every spec', async () => {
    await using project = await create(CART);
    const { lines } = await project.jtr('list', '--json', '--related', 'lib/cart.js');
    assert.deepEqual(
      lines.map(({ file }) => file),
      ['spec/cart.js', 'spec/hooked.js'],
    );
  });

  for (const [name, program] of Object.entries({
    starts:
      "process.exit(require('node:child_process').spawnSync('jasmine', { stdio: 'inherit' }).status);",
    makes: `const runner = new (require('jasmine'))();
      runner.exitOnCompletion = false;
      runner.loadConfigFile().then(() => runner.execute()).then(({ overallStatus }) =>
        require('node:fs').writeFileSync('status', overallStatus));`,
  })) {
    test(`is attached to in a program that ${name} it`, async () => {
      await using project = await create({ ...CART, 'task.js': program }, 'node task.js');
      const whole = await project.jtr('run', '--json');
      assert.deepEqual([resultOf(whole, 'compares').status, whole.code], ['failed', 1]);
      if (name === 'makes') assert.equal(project.read('status'), 'failed');
      const one = await project.jtr('run', '--json', 'spec/cart.js:2');
      assert.deepEqual([statusesOf(one), one.code], [{ 'cart > adds': 'passed' }, 0]);
    });
  }

  test('names an internal that a later version lacks', async () => {
    await using project = await create(CART);
    alterPackages(project, ['jasmine'], /\bloadSpecs\b/g, 'renamed');
    const run = await project.jtr('run', '--json');
    assert.match(errorsOf(run), /cannot hook into Jasmine\.loadSpecs/);
  });
});
