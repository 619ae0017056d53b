// Loaded first in each worker, to leave out the tests that were not picked. No flag can do that for
// one file among several, or for one of two tests with the same name.
import { createRequire } from 'node:module';

/** @type {typeof import('./tasks.cjs')} */
const { declareTests } = createRequire(import.meta.url)('./tasks.cjs');

/** @type {typeof import('../shared/debugger.cjs')} */
const { waitForDebugger } = createRequire(import.meta.url)('../shared/debugger.cjs');

const { fileContext } = await import(String(new URL(import.meta.url).searchParams.get('runtime')));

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

function amendRunner() {
  const { testRunner } = fileContext();
  const runTests = testRunner.runTests.bind(testRunner);
  testRunner.runTests = (/** @type {any} */ options) => {
    const declared = declareTests(options.testPath, options.tests);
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
    waitForDebugger(); // a worker that waited as it started would time out
    if (value && value !== api) amendRunner();
    api = value;
  },
});
