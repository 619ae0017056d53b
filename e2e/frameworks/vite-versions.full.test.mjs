// Each Vitest with the oldest Vite that it accepts, and with the newest, which its toolkit has.
import assert from 'node:assert/strict';
import { realpathSync, rmSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { copyPackages } from '../lib/altered.mjs';
import { statusesOf } from '../lib/output.mjs';
import { sideBySide } from '../lib/project.mjs';
import { ALL_OLD, createSnapshotProject, snapshotsOf } from '../lib/snapshots.mjs';
import { toolkitModules } from '../lib/tools.mjs';

// Vite 6.4.6 refuses to load a file from outside the project, also for the server. Vitest 4
// accepts Vite 6.0.0, but cannot start with it.
const VITES = {
  oldest: ['5.0.0'],
  older: ['5.0.0'],
  previous: ['5.0.0', '6.4.6'],
  middle: ['6.0.15', '6.4.6'],
  current: ['6.4.0', '6.4.6'],
};

async function useVite(project, version) {
  copyPackages(project, ['vitest', 'vite-node', '@vitest/mocker']);
  rmSync(project.path('node_modules/vite'));
  const vite = join(await toolkitModules('vites'), `vite-${version}`);
  symlinkSync(vite, project.path('node_modules/vite'));
  const fromVitest = createRequire(realpathSync(project.path('node_modules/vitest/package.json')));
  assert.equal(fromVitest('vite/package.json').version, version);
}

describe('Vitest runs and selects tests', sideBySide, () => {
  for (const [toolkit, versions] of Object.entries(VITES)) {
    for (const version of [...versions, undefined]) {
      test(`in the toolkit ${toolkit}, with Vite ${version ?? 'at its newest'}`, async () => {
        await using project = await createSnapshotProject('vitest', { toolkit });
        if (version) await useVite(project, version);
        const env = { WORD: 'new' };
        const run = await project.jtr('run', '--json', '-u', 'a.test.js:2', { env });
        assert.deepEqual([statusesOf(run), run.code], [{ one: 'passed' }, 0], run.stdout);
        assert.deepEqual(project.takeRan(), ['one']);
        assert.deepEqual(snapshotsOf(project), { ...ALL_OLD, one: 'new' });
      });
    }
  }
});
