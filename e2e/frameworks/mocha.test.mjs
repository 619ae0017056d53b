import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { messageOf, testCommonFaults } from '../lib/faults.mjs';
import { eventsOf, statusesOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';

const header =
  "const { describe, test, before: beforeAll } = require('mocha'), equal = require('node:assert').deepEqual;";
const withConfig = (mocha) => ({ 'package.json': { mocha: { timeout: 60_000, ...mocha } } });
const create = (files, mocha) =>
  createProject({ ...withConfig(mocha), ...files }, { toolkit: 'current' });

describe('Mocha', sideBySide, () => {
  testCommonFaults({
    header,
    files: withConfig({ spec: 'test/*.test.js' }),
    retry: ['--retries=1'],
    afterExit: 'errored',
  });

  test('in parallel, a broken or exiting file costs the others nothing', async () => {
    const files = {
      'test/a.js': "it('loads', () => {}); throw new Error('broken');",
      'test/b.js': "it('exits', () => process.exit(0));",
      'test/c.js': "it('fine', () => {});",
    };
    await using project = await create(files, { parallel: true, jobs: 2 });
    const run = await project.jtr('run', '--json');
    assert.deepEqual(statusesOf(run), { loads: 'errored', exits: 'errored', fine: 'passed' });
    assert.match(messageOf(run, 'exits'), /process\.exit\(0\)/);
  });

  test('loads every set-up file, whatever its text looks like, and no other test file', async () => {
    const helpers = {
      named: 'function context(request) { return request; } context(1);',
      quoted: "const usage = `\nit('works', fn)`;",
      shared: "exports.behaves = () => { it('is shared', () => {}); };",
      unknown: "require('node:events').setMaxListeners(20);",
    };
    await using project = await create({
      ...Object.fromEntries(
        Object.entries(helpers).map(([name, text]) => [
          `test/${name}.js`,
          `${text}\nbefore(() => { (globalThis.ready ??= []).push('${name}'); });`,
        ]),
      ),
      'test/a.js': `it('is set up', () => require('node:assert').equal(ready, '${Object.keys(helpers)}'));`,
      'test/b.js': "console.log('b is loaded'); const check = it; check('other', () => {});",
    });
    const whole = await project.jtr('run', '--json');
    assert.deepEqual(statusesOf(whole), { 'is set up': 'passed', other: 'passed' });
    assert.match(whole.stdout, /b is loaded/);
    const alone = await project.jtr('run', '--json', 'test/a.js:1');
    assert.deepEqual(
      [whole.code, alone.code, statusesOf(alone)],
      [0, 0, { 'is set up': 'passed' }],
    );
    assert.doesNotMatch(alone.stdout, /b is loaded/);
  });

  test('a failure after the pass still counts', async () => {
    await using project = await create({
      'test/a.js': "it('twice', (done) => { done(); done(); });",
      'test/b.js':
        "describe('b', () => { after(() => { throw new Error('late'); }); it('fine', () => {}); });",
    });
    const run = await project.jtr('run', '--json');
    assert.deepEqual(statusesOf(run), { twice: 'failed', 'b > fine': 'passed' });
    assert.match(eventsOf(run, 'error')[0].message, /after all.*late/);
  });

  test('says why bail or a root hook kept tests from running', async () => {
    const files = {
      'test/a.js':
        "describe('a', () => { it('fails', () => { throw 1; }); it('next', () => {}); });",
      'test/b.js': "describe('b', () => it('last', () => {}));",
    };
    await using project = await create(files, { bail: true });
    assert.match(messageOf(await project.jtr('run', '--json'), 'last'), /bail/);
    project.write({ 'test/hooks.js': "beforeEach(() => { throw new Error('no server'); });" });
    assert.match(messageOf(await project.jtr('run', '--json', 'test/b.js'), 'last'), /no server/);
  });

  test('ends a run that a test keeps alive, and keeps a reporter that writes a file', async () => {
    const files = { 'test/a.js': "it('leaks', () => void setInterval(() => {}, 1000));" };
    await using project = await create(files, {
      reporter: 'xunit',
      'reporter-option': ['output=out.xml'],
    });
    const run = await project.jtr('run', '--json');
    assert.deepEqual([statusesOf(run), run.code], [{ leaks: 'passed' }, 0]);
    assert.match(eventsOf(run, 'notice')[0].message, /kept Mocha alive/);
    assert.match(project.read('out.xml'), /name="leaks"/);
  });

  test('reads YAML as people save it, and names the line of a broken one', async () => {
    await using project = await create({
      '.mocharc.yml': '\uFEFF# specs\r\nspec:\r\n  - "spec/*.js" # all\r\n',
      'spec/a.js': "it('a', () => {});",
      'test/b.js': "it('b', () => {});",
    });
    assert.deepEqual(statusesOf(await project.jtr('run', '--json')), { a: 'passed' });
    project.write({ '.mocharc.yml': 'ui: bdd\nspec: a: b\n' });
    const { stdout, stderr } = await project.jtr('list');
    assert.match(stdout + stderr, /\.mocharc\.yml:2\b.*not YAML/);
  });
});
