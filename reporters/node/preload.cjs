// Loaded into every process of `node --test`, and inherited by their threads.
const { isMainThread } = require('node:worker_threads');
const { sharesProcess } = require('./isolation.cjs');

const isStartedByJtr = isMainThread && process.env.JTR_CHANNEL;

if (!isMainThread) require('../record/part.cjs');
else if (isStartedByJtr && !process.env.NODE_TEST_CONTEXT && !sharesProcess)
  require('./recording.cjs').recordMainProcess();
else if (isStartedByJtr) {
  if (require('../shared/request.cjs').debugPort !== undefined)
    require('../shared/debugger.cjs').waitForDebugger();
  require('./observer.cjs').observe();
  // A reporter in this process loads this module too late to see the variables below.
  if (sharesProcess) require('../shared/coverage.cjs');
  if (sharesProcess) require('./recording.cjs').recordAllFiles();
  else require('./recording.cjs').recordFile(require('./tests.cjs').entryFile);
  // Nothing that a test starts may report as if it were this file.
  delete process.env.JTR_CHANNEL;
  delete process.env.JTR_REQUEST;
  process.execArgv = process.execArgv.filter(
    (flag, n, flags) => !flag.endsWith(__filename) && flags[n + 1] !== __filename,
  );
}
