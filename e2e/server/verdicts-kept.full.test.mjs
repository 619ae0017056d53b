// What must reach the record of verdicts, what must stay in it, and what must stay out.
import assert from 'node:assert/strict';
import { existsSync, globSync, readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { createNodeProject, named, testFile } from '../lib/node-project.mjs';
import { statusesOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';
import { startServer } from '../lib/server.mjs';
import { followVerdicts, marksOf } from '../lib/verdicts.mjs';

const failedOf = async (project) =>
  Object.keys(statusesOf(await project.jtr('run', '--failed', '--json')));

const FILES = {
  'a.test.js': "it('good', () => {});",
  'b.test.js': "it('bad', () => { throw new Error('no'); });",
};

describe('a failure', sideBySide, () => {
  test("outlasts another file's `.only` and a filter, but not its own `.skip`", async () => {
    await using project = await createProject(
      { 'package.json': { scripts: { test: 'mocha *.test.js' } }, ...FILES },
      { toolkit: 'current' },
    );
    const edit = (path, from, to) =>
      project.write({ [path]: project.read(path).replace(from, to) });
    await project.jtr('run');
    await project.jtr('run', '--', '--grep', 'good');
    assert.deepEqual(await failedOf(project), ['bad']);
    edit('a.test.js', "it('good'", "it.only('good'");
    await project.jtr('run');
    assert.deepEqual(await failedOf(project), ['bad']);
    edit('b.test.js', "it('bad'", "it.skip('bad'");
    await project.jtr('run');
    assert.match((await project.jtr('run', '--failed')).stderr, /Nothing to run again/);
  });

  const BOTH = "test('fast', () => {});\ntest('slow', () => { throw new Error('no'); });";
  const filters = [
    ['mocha --ui tdd --grep fast a.test.js', {}],
    ['mocha --ui tdd a.test.js', { '.mocharc.json': { fgrep: 'fast' } }],
    ['jest -t fast', {}],
    ['jest', { 'jest.config.json': { testNamePattern: 'fast' } }],
    [
      'vitest --globals',
      { 'vitest.config.mjs': "export default { test: { testNamePattern: 'fast' } };" },
    ],
    ['rstest --globals -t fast', {}],
    [
      'playwright test',
      { 'playwright.config.js': 'module.exports = { grep: /fast/ };' },
      "const { test } = require('@playwright/test');",
    ],
    ['node --test --test-name-pattern=fast', {}, "const { test } = require('node:test');"],
    ['bun test -t fast', {}],
    ['deno test --filter fast', {}, 'const { test } = Deno;'],
  ];
  for (const [script, config, head = ''] of filters) {
    test(`outlasts the name filter of \`${script}\``, async () => {
      const files = { 'package.json': { scripts: { test: script } }, 'a.test.js': head + BOTH };
      const runtimes = ['bun', 'deno'].filter((name) => script.startsWith(name));
      await using project = await createProject(
        { ...files, ...config },
        { toolkit: 'current', runtimes },
      );
      // Playwright's own filter cannot be overridden, so its config comes after the failure.
      const late = script.startsWith('playwright') && { 'playwright.config.js': '' };
      project.write({ ...late });
      assert.equal((await project.jtr('run', 'a.test.js:2')).code, 1);
      project.write(config);
      const filtered = await project.jtr('run', '--json', 'a.test.js');
      assert.deepEqual(statusesOf(filtered), { fast: 'passed', slow: 'skipped' });
      assert.deepEqual(await failedOf(project), ['slow']);
    });
  }

  test("outlasts a run whose framework's arguments leave its file out", async () => {
    await using project = await createProject(
      { 'package.json': { scripts: { test: 'jest' } }, ...FILES },
      { toolkit: 'current' },
    );
    await project.jtr('run');
    const narrowed = await project.jtr('run', '--json', '--', '--testPathIgnorePatterns=b.test');
    assert.deepEqual(Object.keys(statusesOf(narrowed)), ['good']);
    assert.deepEqual(await failedOf(project), ['bad']);
  });

  test('outlasts the pass of a slower run that began before it', async () => {
    await using project = await createNodeProject({
      'a.test.js': testFile(
        "test('raced', () => { fs.mkdirSync('entered'); return until('go'); });",
      ),
    });
    const slow = project.start('run', '--json');
    while (!existsSync(project.path('entered'))) await new Promise((go) => setTimeout(go, 20));
    await project.jtr('run');
    project.write({ go: '' });
    await slow.done;
    assert.deepEqual(await failedOf(project), ['raced']);
  });

  test('is stored without the values of inherited variables', async () => {
    await using project = await createNodeProject({
      'a.test.js': testFile(
        "test('all', () => assert.deepEqual({ ...process.env }, {}));",
        "test('cut', () => assert.fail(process.env.DEPLOY_TOKEN.slice(0, 18)));",
        "test('url', () => assert.fail(process.env.DATABASE.slice(0, 26)));",
      ),
    });
    Object.assign(project.env, {
      DEPLOY_TOKEN: 'tk-51c0ffee-0123456789abcdef',
      DATABASE: 'postgres://me:51c0ffee@db.invalid/shop',
      db_pass: '51c0ffee',
      UNNAMED: 'some-d15ea5ed-value',
    });
    await project.jtr('run');
    const [slot] = globSync(`${project.env.JTR_CACHE_DIR}/verdicts/*/????????????????`);
    const stored = readFileSync(slot, 'latin1');
    assert.doesNotMatch(stored, /51c0ffee|d15ea5ed/);
    assert.match(stored, /\$\{UNNAMED\}/);
  });

  test('is a diagnostic although the cache cannot be written', async () => {
    await using project = await createNodeProject({
      'not-a-folder': '',
      'a.test.js': testFile("test('bad', () => assert.fail());"),
    });
    project.env.JTR_CACHE_DIR = project.path('not-a-folder/cache');
    await using server = await startServer(project);
    await server.run({});
    assert.deepEqual(marksOf(server, 'a.test.js'), ['1 error']);
  });

  test('links its attachments from its diagnostic', async () => {
    const files = {
      'package.json': { scripts: { test: 'playwright test' } },
      'a.spec.js': `require('@playwright/test').test('bad', async ({}, info) => {
        await info.attach('note', { body: 'only text', contentType: 'text/plain' });
        await info.attach('shot', { body: Buffer.from('pixels'), contentType: 'image/png' });
        throw new Error('no');
      });`,
    };
    await using project = await createProject(files, { toolkit: 'current' });
    await using server = await startServer(project);
    await server.run({});
    const [{ relatedInformation }] = server.diagnostics.get(server.uri('a.spec.js'));
    const links = relatedInformation.map(({ message, location }) => [
      message,
      readFileSync(new URL(location.uri), 'utf8'),
    ]);
    assert.deepEqual(links[0], ['shot', 'pixels']);
    assert.ok(!links.some(([name]) => name === 'note'));
  });

  test("comes from a run in a repository inside the client's folder", async () => {
    const unlisted = "test(fs.readFileSync('title', 'utf8'), () => {});";
    await using project = await createNodeProject({
      'inner/.git/HEAD': 'ref: refs/heads/main\n',
      'inner/package.json': { scripts: { test: 'node --test' } },
      'inner/title': 'first',
      'inner/value.js': 'module.exports = 0;',
      'inner/a.test.js': testFile("test('a', () => assert.ok(require('./value.js')));", unlisted),
      'inner/b.test.js': named('b'),
    });
    const runInside = (...args) => project.jtr('run', ...args, { cwd: 'inner' });
    await using server = await startServer(project);
    const verdicts = await followVerdicts(server);
    await runInside('a.test.js');
    await verdicts.until('failed a', 'passed first');
    await server.until(() => marksOf(server, 'inner/a.test.js').join() === '1 error');
    assert.deepEqual((await server.run({ failed: true })).verdicts, ['failed a']);

    project.write({ 'inner/value.js': 'module.exports = 1;', 'inner/title': 'second' });
    await verdicts.until('failed a stale', 'passed first stale');
    await runInside();
    await verdicts.until('passed a', 'passed second', 'passed b');

    // The inner record's older pass does not come back when that record changes.
    project.write({ 'inner/value.js': 'module.exports = 0;' });
    await server.run({ include: [{ uri: server.uri('inner/a.test.js'), line: 1 }] });
    await runInside('a.test.js', '-t', 'second');
    await verdicts.until('failed a', 'passed second', 'passed b');
  });
});
