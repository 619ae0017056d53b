// A run ends as its framework does. Jest is the example.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { eventsOf, statusesOf } from '../lib/output.mjs';
import { sideBySide } from '../lib/project.mjs';
import { createRunProject, errorsOf, variantsOf } from '../lib/running.mjs';

const jest = variantsOf('jest').at(-1);
const PLAIN = { 'a.test.js': "\nit('t', () => {});" };
const script = (test) => ({ 'package.json': JSON.stringify({ scripts: { test } }) });
const noticesOf = (run) =>
  eventsOf(run, 'notice')
    .map(({ message }) => message)
    .join('\n');
const reporter = (body) => ({
  ...PLAIN,
  ...script('jest --reporters default ./mine.js'),
  'mine.js': `const fs = require('fs'), http = require('http'); module.exports = class { ${body} };`,
});

describe('endings', sideBySide, () => {
  test('a test can open its standard streams by name', async () => {
    await using project = await createRunProject(jest, {
      'a.test.js': "\nit('t', () => fs.writeFileSync('/dev/stderr', 'by name'));",
    });
    const run = await project.jtr('run', '--json');
    assert.deepEqual([statusesOf(run), run.code], [{ t: 'passed' }, 0]);
  });

  test('a timer and then a request are waited for, and named @full', async () => {
    await using project = await createRunProject(
      jest,
      reporter(`onRunComplete() { setTimeout(() => {
        const server = http.createServer((_, out) => setTimeout(() => out.end(), 1500).unref());
        server.listen(0, '127.0.0.1', () => http.get({ ...server.address(), host: '127.0.0.1', agent: false }, (answer) => {
          answer.resume(); server.close(); fs.writeFileSync('uploaded', 'yes');
        }));
      }, 1500); }`),
    );
    const run = await project.jtr('run', '--json');
    assert.deepEqual([project.read('uploaded'), run.code], ['yes', 0]);
    assert.match(noticesOf(run), /waiting for a timer/);
    assert.doesNotMatch(noticesOf(run), /ended it/);
  });

  test('a late error fails the run @full', async () => {
    await using project = await createRunProject(jest, {
      'a.test.js':
        "\nit('t', () => { require('node:timers').setTimeout(() => { throw new Error('too late'); }, 2500); });",
    });
    const run = await project.jtr('run', '--json');
    assert.deepEqual([statusesOf(run), run.code], [{ t: 'passed' }, 1]);
    assert.match(errorsOf(run), /too late/);
  });

  test('a server and an interval are not waited for @full', async () => {
    await using project = await createRunProject(jest, {
      'a.test.js':
        "\nit('t', () => { require('node:net').createServer().listen(0, '127.0.0.1'); setInterval(() => {}, 50); });",
    });
    const run = await project.jtr('run', '--json');
    assert.equal(run.code, 0);
    assert.match(noticesOf(run), /an interval and a listening server open/);
  });

  test('a heartbeat of timers is not waited for without end @full', async () => {
    await using project = await createRunProject(
      jest,
      reporter('onRunComplete() { (function beat() { setTimeout(beat, 500); })(); }'),
    );
    const run = await project.jtr('run', '--json');
    assert.equal(run.code, 0);
    assert.match(noticesOf(run), /left a timer open/);
  });

  test("a reporter's verdict and an obsolete snapshot are shown as the cause @full", async () => {
    await using project = await createRunProject(jest, {
      ...reporter("getLastError() { return new Error('too slow'); }"),
      '__snapshots__/gone.test.js.snap': '',
    });
    const run = await project.jtr('run', '--json');
    assert.equal(run.code, 1);
    assert.match(errorsOf(run), /mine\.js fails the run: too slow/);
    assert.match(errorsOf(run), /gone\.test\.js\.snap has no test file/);
  });

  test('thresholds apply to a whole run, and coverage from a config is shown @full', async () => {
    await using project = await createRunProject(jest, {
      'jest.config.json': JSON.stringify({
        collectCoverage: true,
        coverageThreshold: { global: { functions: 100 } },
      }),
      'unused.js': 'exports.never = () => {};',
      'a.test.js': "\nit('t', () => { require('./unused'); });",
    });
    const whole = await project.jtr('run', '--coverage');
    assert.equal(whole.code, 1);
    assert.match(whole.stdout, /threshold/);
    const part = await project.jtr('run', 'a.test.js');
    assert.equal(part.code, 0);
    assert.match(part.stdout, /unused\.js +\|/);
    project.write(script('jest --no-coverage'));
    assert.equal((await project.jtr('run')).code, 0);
  });
});
