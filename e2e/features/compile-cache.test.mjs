import assert from 'node:assert/strict';
import { chmodSync, globSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, test } from 'node:test';
import { createProject, sideBySide } from '../lib/project.mjs';

const FILES = {
  'package.json': { scripts: { test: 'mocha' } },
  'test/a.js': `it('tells', () => {
    require('node:fs').writeFileSync('seen', process.env.NODE_COMPILE_CACHE ?? '');
  });`,
};

/** What the project's test has seen, such as the value of NODE_COMPILE_CACHE. */
async function seenIn(project, ...args) {
  const run = await project.jtr('run', ...args);
  assert.equal(run.code, 0, run.stdout + run.stderr);
  return project.read('seen');
}

describe("Node's compile cache", sideBySide, () => {
  test('is filled in the cache folder, and left out once others can write to it', async () => {
    await using project = await createProject(FILES, { toolkit: 'current' });
    const folder = await seenIn(project);
    assert.equal(dirname(folder), join(project.env.JTR_CACHE_DIR, 'compiled'));
    assert.notDeepEqual(globSync('*/*', { cwd: folder }), []);
    chmodSync(folder, 0o777);
    assert.equal(await seenIn(project), '');
  });

  test("yields to the user's own, and to coverage", async () => {
    await using project = await createProject(FILES, { toolkit: 'current' });
    const own = join(project.home, 'own');
    assert.equal(await seenIn(project, { env: { NODE_COMPILE_CACHE: own } }), own);
    assert.equal(await seenIn(project, { env: { NODE_V8_COVERAGE: own } }), '');
    assert.equal(await seenIn(project, '--coverage'), '');
  });

  test('gets the code of a worker that Vitest kills', async () => {
    const files = {
      'package.json': { scripts: { test: 'vitest' } },
      'vitest.config.mjs': "export default { test: { execArgv: ['--require=./early.cjs'] } };",
      'early.cjs': 'exports.onlyInTheWorker = 1;',
      'a.test.js': "import { test } from 'vitest'; test('passes', () => {});",
    };
    await using project = await createProject(files, { toolkit: 'middle' });
    assert.equal((await project.jtr('run')).code, 0);
    const entries = globSync(join(project.env.JTR_CACHE_DIR, 'compiled/*/*/*'));
    assert.ok(entries.some((path) => readFileSync(path).includes('onlyInTheWorker')));
  });
});

describe("Jest's stored code", sideBySide, () => {
  const helper = (word) => ({
    'node_modules/jest-word/build/index.js': `exports.word = () => '${word}';`,
  });
  const files = {
    'package.json': { scripts: { test: 'jest' }, jest: { globalSetup: './set-up.js' } },
    'set-up.js': `module.exports = async () => {
      process.env.WORD = require('jest-word/build').word();
      await require('jest-word/build/late').load();
    };`,
    'a.test.js': `test('tells', () => {
      require('fs').writeFileSync('seen', process.env.WORD + require('jest-word/build').word());
    });`,
  };

  for (const toolkit of ['previous', 'current']) {
    test(`is used again, unless it is damaged or the text has changed (${toolkit})`, async () => {
      await using project = await createProject(files, { toolkit });
      project.write({
        ...helper('one'),
        'node_modules/jest-word/build/late.js': "exports.load = () => import('node:os');",
      });
      assert.equal(await seenIn(project), 'oneone');
      const [store] = globSync(join(project.env.JTR_CACHE_DIR, 'compiled/*/jest.*.code'));
      const { ino } = statSync(store);
      assert.equal(await seenIn(project), 'oneone');
      assert.equal(statSync(store).ino, ino);

      project.write(helper('two'));
      assert.equal(await seenIn(project), 'twotwo');
      writeFileSync(store, readFileSync(store).fill(7, 200_000, 300_000));
      assert.equal(await seenIn(project), 'twotwo');
    });
  }
});
