import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { describe, test } from 'node:test';
import { createMeasuredProject, measured, nativeShares, reportedShares } from './lib/measured.mjs';
import { eventsOf } from './lib/output.mjs';
import { sideBySide } from './lib/project.mjs';

const filesOf = (project) =>
  readdirSync(project.root)
    .filter((name) => name !== 'node_modules')
    .concat(readdirSync(project.path('coverage')), readdirSync(project.path('src')));
const remarksOf = (run) =>
  [...eventsOf(run, 'error'), ...eventsOf(run, 'notice')].map(({ message }) => message);
const sharesOf = (run) => reportedShares(eventsOf(run, 'coverage')[0] ?? { files: [] });

describe('coverage', sideBySide, () => {
  for (const variant of measured) {
    test(`${variant.name} has the totals of a run without jtr`, async () => {
      await using project = await createMeasuredProject(variant);
      const before = filesOf(project);
      const run = await project.jtr('run', '--coverage', '--json');
      assert.deepEqual(remarksOf(run), []);
      assert.equal(run.code, 0, run.stdout);
      assert.deepEqual(filesOf(project), before);
      const native = await nativeShares(project, variant);
      assert.deepEqual(sharesOf(run), native);
      const isShown = Object.keys(native).some((path) => path.includes('hidden'));
      assert.equal(isShown, Boolean(variant.cannotExclude));
    });
  }
});
