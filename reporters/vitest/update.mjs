// A setup file for an update of some tests' snapshots. Vitest shows its snapshot state only once a
// test has begun.
import { createRequire } from 'node:module';
// @ts-expect-error Vitest resolves its own name.
import { beforeEach, expect } from 'vitest';

const require = createRequire(import.meta.url);
/** @type {typeof import('../shared/request.cjs')} */
const { noteUpdate } = require('../shared/request.cjs');
/** @type {typeof import('../shared/update.cjs')} */
const { updatePickedSnapshots } = require('../shared/update.cjs');
/** @type {typeof import('./hooks.cjs')} */
const hooks = require('./hooks.cjs');
/** @type {typeof import('./tasks.cjs')} */
const { declareTasks, runsUnpicked } = require('./tasks.cjs');

noteUpdate();
let isUpdating = false;

beforeEach((/** @type {any} */ { task }) => {
  if (isUpdating) return;
  const tasks = declareTasks(task.file);
  hooks.selection.check(!runsUnpicked(tasks));
  const { snapshotState } = expect.getState();
  updatePickedSnapshots(snapshotState, [...tasks.values()], ' > ', hooks.snapshots);
  isUpdating = true;
});
