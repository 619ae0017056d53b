// Follows which functions each test executes, in the process that runs a file with coverage.
const { followProcess } = require('../shared/process-calls.cjs');
const { paths } = require('../shared/request.cjs');

/**
 * Call it before the file loads.
 * @returns {(runner: any, tree: InstanceType<typeof import('./tree.cjs').Tree>) => void}
 */
exports.followCalls = () => {
  const { calls, finish } = followProcess(paths[0]);
  return (runner, tree) => {
    // Mocha announces a test before its `beforeEach` hooks. A retry runs a copy of it.
    runner.on('test', (/** @type {any} */ test) => {
      const place = tree.entryOf(test.retriedTest?.() ?? test)?.place;
      if (place) calls.switchTo([place]);
      else calls.giveUp();
    });
    runner.on('hook', (/** @type {any} */ hook) => {
      if (!/^"(before|after) each"/.test(hook.title)) calls.switchTo([]);
    });
    runner.on('end', finish);
  };
};
