// Loaded into every process of `node --test`; acts in those that run tests.
const { sharesProcess } = require('./isolation.cjs');

const runsTests = process.env.JTR_CHANNEL && (process.env.NODE_TEST_CONTEXT || sharesProcess);

if (runsTests && require('node:worker_threads').isMainThread) {
  if (require('../shared/request.cjs').debugPort !== undefined)
    require('../shared/debugger.cjs').waitForDebugger();
  require('./observer.cjs').observe();
  // A reporter in this process loads this module too late to see the variables below.
  if (sharesProcess) require('../shared/coverage.cjs');
  // Nothing that a test starts may report as if it were this file.
  delete process.env.JTR_CHANNEL;
  delete process.env.JTR_REQUEST;
  process.execArgv = process.execArgv.filter(
    (flag, n, flags) => !flag.endsWith(__filename) && flags[n + 1] !== __filename,
  );
}
