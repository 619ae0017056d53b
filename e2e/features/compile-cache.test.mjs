import assert from 'node:assert/strict';
import { chmodSync, globSync, readFileSync } from 'node:fs';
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
