// Loaded first in each worker, to leave out the tests that were not picked. No flag can do that for
// one file among several, or for one of two tests with the same name.
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
/** @type {typeof import('../shared/debugger.cjs')} */
const { waitForDebugger } = require('../shared/debugger.cjs');
/** @type {typeof import('../shared/request.cjs')} */
const { debugPort, noteUpdate } = require('../shared/request.cjs');
/** @type {typeof import('../shared/update.cjs')} */
const { updatePickedSnapshots } = require('../shared/update.cjs');
/** @type {typeof import('./hooks.cjs')} */
const hooks = require('./hooks.cjs');
/** @type {typeof import('./tasks.cjs')} */
const { declareTests, markReached } = require('./tasks.cjs');

const query = new URL(import.meta.url).searchParams;
const runtime = query.get('runtime');
const { fileContext } = runtime ? await import(runtime) : {};
if (query.has('update')) noteUpdate();

/**
 * Returns whether anything is left to run.
 * @param {any} node @param {ReturnType<typeof declareTests>} declared @returns {boolean}
 */
function skipUnpicked(node, declared) {
  if (node.type !== 'suite') {
    if (!declared.get(node.testId)?.isPicked) node.runMode = 'skip';
    return node.runMode === 'run' || node.runMode === 'only';
  }
  const left = node.tests.filter((/** @type {any} */ child) => skipUnpicked(child, declared));
  node.hasRunnableTests = left.length > 0;
  return node.hasRunnableTests;
}

/** @param {any} options those of runTests @param {ReturnType<typeof declareTests>} declared */
function updatePicks({ snapshotClient, testPath, tests }, declared) {
  /** @param {any} node @returns {boolean} */
  const hasMode = (node) => Boolean(node.runMode) && (node.tests ?? []).every(hasMode);
  hooks.skipping.check(tests.every(hasMode));
  const state = snapshotClient?.getSnapshotState?.(testPath);
  updatePickedSnapshots(state, [...declared.values()], ' > ', hooks.snapshots);
}

// The reporter says whether this worked, as only it can tell when this file is never reached.
function amendRunner() {
  const testRunner = fileContext?.().testRunner;
  const runTests = testRunner?.runTests?.bind(testRunner);
  if (!runTests) return;
  testRunner.runTests = (/** @type {any} */ options) => {
    if (!options.tests || !options.testPath) return runTests(options);
    markReached('runner');
    const declared = declareTests(options.testPath, options.tests);
    if (query.has('update')) updatePicks(options, declared);
    for (const node of options.tests) skipUnpicked(node, declared);
    return runTests(options);
  };
}

// Rstest sets this global for each file, once that file has its runner.
/** @type {unknown} */
let api;
Object.defineProperty(globalThis, 'RSTEST_API', {
  configurable: true,
  get: () => api,
  set(value) {
    if (debugPort !== undefined && hooks.debugger.report(true)) markReached('debugger');
    waitForDebugger(); // a worker that waited as it started would time out
    if (value && value !== api) amendRunner();
    api = value;
  },
});
