import assert from 'node:assert/strict';
import { chmodSync, globSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, test } from 'node:test';
import { createProject, sideBySide } from '../lib/project.mjs';

const FILES = {
  'package.json': { scripts: { test: 'mocha' } },
  'test/a.js': `it('tells', () => {
    require('node:fs').writeFileSync('seen', process.env.NODE_COMPILE_CACHE ?? '');
  });`,
};

/** The value of NODE_COMPILE_CACHE that the test sees. */
async function folderSeen(project, ...args) {
  const run = await project.jtr('run', ...args);
  assert.equal(run.code, 0, run.stdout + run.stderr);
  return project.read('seen');
}

describe("Node's compile cache", sideBySide, () => {
  test('is filled in the cache folder, and left out once others can write to it', async () => {
    await using project = await createProject(FILES, { toolkit: 'current' });
    const folder = await folderSeen(project);
    assert.equal(dirname(folder), join(project.env.JTR_CACHE_DIR, 'compiled'));
    assert.notDeepEqual(globSync('*/*', { cwd: folder }), []);
    chmodSync(folder, 0o777);
    assert.equal(await folderSeen(project), '');
  });

  test("yields to the user's own, and to coverage", async () => {
    await using project = await createProject(FILES, { toolkit: 'current' });
    const own = join(project.home, 'own');
    assert.equal(await folderSeen(project, { env: { NODE_COMPILE_CACHE: own } }), own);
    assert.equal(await folderSeen(project, { env: { NODE_V8_COVERAGE: own } }), '');
    assert.equal(await folderSeen(project, '--coverage'), '');
  });
});
