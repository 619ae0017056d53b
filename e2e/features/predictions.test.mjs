// Which files a listing takes for tests, where a simple reading would be wrong.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { leafTestsOf, statusesOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';

const ONE = "test('t', () => {});";
const filesOf = async (project, ...args) =>
  (await project.jtr('list', '--json', ...args)).lines.map(({ file }) => file);

async function listed(files) {
  await using project = await createProject(files);
  return await filesOf(project);
}

describe('a listing', sideBySide, () => {
  test("starts an inline Jest project's relative root at the working folder", async () => {
    const projects = [
      { rootDir: '.', roots: ['<rootDir>/src'] },
      { rootDir: '<rootDir>/../b' },
      {},
    ];
    const files = await listed({
      'package.json': { scripts: { test: 'jest -c config/jest.json' } },
      'config/jest.json': { rootDir: '..', projects },
      ...Object.fromEntries(
        ['b', 'config', 'other', 'src'].map((name) => [`${name}/a.test.js`, ONE]),
      ),
    });
    assert.deepEqual(files, ['b/a.test.js', 'config/a.test.js', 'src/a.test.js']);
  });

  test('reports nothing in a source whose tests are only examples in comments', async () => {
    await using project = await createProject({
      'vitest.config.js': "export default { test: { includeSource: ['src/*.js'] } };",
      'src/example.js': '/** ```js import.meta.vitest */\nregister(globalThis.app);',
      'src/tested.js': "if (import.meta.vitest) import.meta.vitest.it('t', () => {});",
    });
    const { lines } = await project.jtr('list', '--json');
    assert.deepEqual(
      lines.map(({ file, tests, problems }) => [file, tests.length, problems]),
      [
        ['src/example.js', 0, undefined],
        ['src/tested.js', 1, undefined],
      ],
    );
  });

  test("knows Node's version in a config, and the methods of HTTP in a test", async () => {
    await using project = await createProject({
      'jest.config.js': `const [major] = process.versions.node.split('.');
        module.exports = { testMatch: ['**/' + major + process.version[0] + '.js'] };`,
      '24v.js': "for (const name of require('http').METHODS) test(name, () => {});",
    });
    const tests = leafTestsOf(await project.jtr('list', '--json'));
    assert.deepEqual(
      tests.map(({ title }) => title),
      process.getBuiltinModule('http').METHODS,
    );
    assert.deepEqual(
      tests.filter((one) => one.conditional).map(({ title }) => title),
      ['QUERY'],
    );
  });

  test('gives no file of another runner to a framework with globals', async () => {
    for (const name of ['jest', 'mocha', 'vitest --globals']) {
      const files = await listed({
        'package.json': { scripts: { test: name } },
        'test/zora.test.js': `import { test } from 'zora';\n${ONE}`,
        'test/own.test.js': "it('t', () => {});",
        'test/tape.test.js': `const test = require('tape');\n${ONE}`,
      });
      assert.deepEqual(files, ['test/own.test.js'], name);
    }
  });

  test('runs no fixture, though the default patterns of a config find it', async () => {
    await using project = await createProject(
      {
        'package.json': { scripts: { test: 'node --test src/a.test.js', other: 'jest' } },
        'src/a.test.js': "require('node:test')('real', () => {});",
        'test/fixtures/app/package.json': { scripts: { test: 'jest' } },
        'test/fixtures/app/a.test.js': "test('fails on purpose', () => { throw new Error(); });",
        'jest.config.js': "module.exports = { testPathIgnorePatterns: ['src'] };",
      },
      { toolkit: 'current' },
    );
    const run = await project.jtr('run', '--json');
    assert.equal(run.code, 0, run.stdout);
    assert.doesNotMatch(run.stdout, /on purpose/);
  });

  test('runs no file under a config that nothing starts, if the script decides on it @full', async () => {
    await using project = await createProject(
      {
        'package.json': { scripts: { test: 'jest -i' } },
        'jest.config.json': { globals: { OUTER: 1 }, testPathIgnorePatterns: ['/off\\.test\\.js'] },
        'flows/package.json': { jest: {} },
        'flows/on.test.js': "test('on', () => expect(OUTER).toBe(1));",
        'flows/off.test.js': "test('off', () => { throw new Error(); });",
      },
      { toolkit: 'current' },
    );
    assert.deepEqual(await filesOf(project), ['flows/on.test.js']);
    const run = await project.jtr('run', '--json');
    assert.deepEqual([run.code, statusesOf(run)], [0, { on: 'passed' }]);
  });

  test('takes a bare config for a fixture inside a package that only holds samples', async () => {
    const files = await listed({
      'package.json': { scripts: { test: 'jest --testPathIgnorePatterns samples/app' } },
      'samples/package.json': {},
      'samples/a.test.js': ONE,
      'samples/app/jest.config.json': {},
      'samples/app/a.test.js': ONE,
    });
    assert.deepEqual(files, ['samples/a.test.js']);
  });

  test('reports a problem once, however many scripts share its config', async () => {
    await using project = await createProject({
      'package.json': { scripts: { test: 'jest', 'test:a': 'jest a', 'test:b': 'jest b' } },
      'jest.config.json': { preset: 'absent' },
    });
    const { stderr } = await project.jtr('list');
    assert.equal(stderr.match(/the preset absent/g).length, 1, stderr);
  });

  test('leaves out a fixture project until it is named, but none that is reached', async () => {
    const folders = [
      'ignored/app',
      'ignored/member',
      'ignored/pnpm',
      'ignored/scripted',
      'other',
      'test/app',
    ];
    await using project = await createProject({
      'package.json': {
        workspaces: ['*/member'],
        scripts: {
          test: 'jest src --testPathIgnorePatterns ignored/app /ignored/',
          web: 'make -C ignored/scripted',
        },
      },
      'pnpm-workspace.yaml': "packages:\n  - '*/pnpm'\n",
      'src/a.test.js': ONE,
      ...Object.fromEntries(
        folders.flatMap((folder) => [
          [`${folder}/package.json`, { jest: {} }],
          [`${folder}/a.test.js`, ONE],
        ]),
      ),
    });
    const tests = (...names) => names.map((folder) => `${folder}/a.test.js`);
    assert.deepEqual(await filesOf(project), tests(...folders.slice(1, -1), 'src'));
    for (const target of ['test/app', 'test/app/a.test.js'])
      assert.deepEqual(await filesOf(project, target), tests('test/app'));
    assert.deepEqual(await filesOf(project, 'ignored'), tests(...folders.slice(0, 4)));
    assert.deepEqual(await filesOf(project, { cwd: 'ignored/app' }), ['a.test.js']);
  });
});
