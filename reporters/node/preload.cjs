// Loaded into every process of `node --test`; acts in those that run tests.
const { isMainThread } = require('node:worker_threads');
const { sharesProcess } = require('./isolation.cjs');

if (isMainThread && process.env.JTR_CHANNEL && (process.env.NODE_TEST_CONTEXT || sharesProcess)) {
  require('../shared/debugger.cjs').waitForDebugger();
  require('./observer.cjs').observe();
  // The reporter needs it, and loads too late if it shares this process.
  if (sharesProcess) require('../shared/coverage.cjs');
  // Nothing that a test starts may report as if it were this file.
  delete process.env.JTR_CHANNEL;
  delete process.env.JTR_REQUEST;
  process.execArgv = process.execArgv.filter(
    (flag, n, flags) => !flag.endsWith(__filename) && flags[n + 1] !== __filename,
  );
}
