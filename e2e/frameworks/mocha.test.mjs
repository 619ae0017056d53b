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
