import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { describe, test } from 'node:test';
import { messageOf, testCommonFaults } from '../lib/faults.mjs';
import { eventsOf, statusesOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';

const header =
  "const { test, expect } = require('@playwright/test'), { describe, beforeAll } = test, equal = (a, b) => { try { expect(a).toEqual(b); } catch (error) { Error.captureStackTrace(error, equal); throw error; } };";
const withConfig = (source) => ({
  'package.json': {},
  'playwright.config.js': `module.exports = ${source};`,
});
const spec = (...lines) => [header, ...lines].join('\n');

const verdictsOf = (run) =>
  eventsOf(run, 'result')
    .map(({ project, titles, status }) => `${project} ${titles.join(' ')} ${status}`)
    .sort();

describe('Playwright', sideBySide, () => {
  testCommonFaults({
    header,
    files: withConfig('{}'),
    retry: ['--retries=1'],
    afterExit: 'passed',
  });

  for (const [toolkit, tier] of [
    ['current', ''],
    ['previous', ' @full'],
  ]) {
    test(`gives one result for each project, after its dependencies (${toolkit})${tier}`, async () => {
      const projects = `[
        { name: 'setup', testDir: 'setup', testMatch: /\\.setup\\.js/ },
        { name: 'full', dependencies: ['setup'] },
        { name: 'smoke', dependencies: ['setup'], grep: /@smoke/ },
      ]`;
      const files = {
        ...withConfig(`{ testDir: 'tests', projects: ${projects} }`),
        'setup/login.setup.js': spec(
          "test('logs in', () => expect(process.env.DOWN).toBeUndefined());",
        ),
        'tests/a.spec.js': spec(
          "test('buys', { tag: '@smoke' }, () => {});",
          "test('sells', () => {});",
        ),
      };
      await using project = await createProject(files, { toolkit });
      const all = await project.jtr('run', '--json');
      assert.deepEqual(
        [verdictsOf(all), all.code],
        [['full buys passed', 'full sells passed', 'setup logs in passed', 'smoke buys passed'], 0],
      );
      const down = await project.jtr('run', '--json', 'tests/a.spec.js:3', {
        env: { DOWN: 'yes' },
      });
      assert.deepEqual(verdictsOf(down), ['full sells errored']);
      assert.match(messageOf(down, 'sells'), /toBeUndefined/);
    });
  }

  test('a serial suite gets the verdicts of its last attempt', async () => {
    const source = spec(
      "test.describe.serial('s', () => {",
      "  test('first', () => expect(test.info().retry).toBe(0));",
      "  test('second', () => expect(test.info().retry).toBe(1));",
      "  test('third', () => {});",
      '});',
    );
    const files = { ...withConfig('{ retries: 1 }'), 'a.spec.js': source };
    await using project = await createProject(files, { toolkit: 'current' });
    const run = await project.jtr('run', '--json');
    assert.deepEqual(statusesOf(run), {
      's > first': 'failed',
      's > second': 'failed',
      's > third': 'skipped',
    });
  });

  test("updates snapshots, and leaves only Playwright's own files", async () => {
    const files = {
      ...withConfig(
        "{ reporter: [['html', { open: 'always' }]], snapshotPathTemplate: '{arg}{ext}' }",
      ),
      'a.spec.js': spec("test('shot', () => expect('new').toMatchSnapshot('shot.txt'));"),
      'shot.txt': 'old',
    };
    await using project = await createProject(files, { toolkit: 'current' });
    const before = readdirSync(project.root);
    assert.deepEqual(statusesOf(await project.jtr('run', '--json', '-u')), { shot: 'passed' });
    assert.equal(project.read('shot.txt'), 'new');
    const added = readdirSync(project.root).filter((name) => !before.includes(name));
    assert.deepEqual(added, ['playwright-report', 'test-results']);
  });

  test('a failed global setup is the cause for every test, and is tried once', async () => {
    const files = {
      ...withConfig("{ globalSetup: './setup.js' }"),
      'setup.js': "module.exports = () => { throw new Error('no server'); };",
      'a.spec.js': spec("test('a', () => {});"),
      'b.spec.js': spec("test('b', () => {});"),
    };
    await using project = await createProject(files, { toolkit: 'current' });
    const run = await project.jtr('run', '--json');
    assert.match(messageOf(run, 'b'), /no server/);
    assert.equal(eventsOf(run, 'error').length, 1);
  });
});
