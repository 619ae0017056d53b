// Loaded into every process of `node --test`, and inherited by their threads.
const { isBare, sharesProcess } = require('./isolation.cjs');

function observeFiles() {
  require('../shared/code-cache.cjs').useCodeCache(__filename);
  if (require('../shared/request.cjs').debugPort !== undefined)
    require('../shared/debugger.cjs').waitForDebugger();
  require('./observer.cjs').observe();
  // A reporter in this process loads this module too late to see the variables below.
  if (sharesProcess) require('../shared/coverage.cjs');
  const { recordAllFiles, recordFile } = require('./recording.cjs');
  const own = sharesProcess ? recordAllFiles() : recordFile(require('./tests.cjs').entryFile);
  process.execArgv = process.execArgv.filter(
    (flag, n, flags) => !flag.endsWith(__filename) && flags[n + 1] !== __filename,
  );
  if (process.env.JTR_WARM_FOLDER) require('./standby.cjs').waitForRun(own);
  // Nothing that a test starts may report as if it were this file.
  delete process.env.JTR_CHANNEL;
  delete process.env.JTR_REQUEST;
}

function observeMainProcess() {
  const shared = isBare() ? undefined : require('./recording.cjs').recordMainProcess();
  if (process.env.JTR_WARM_SOCKET) require('./standby.cjs').prepareMainProcess(shared);
}

const { JTR_CHANNEL, NODE_TEST_CONTEXT } = process.env;

// A bare main process has no threads, and its first file waits for every module that it loads.
if (JTR_CHANNEL && !NODE_TEST_CONTEXT && isBare()) observeMainProcess();
else if (!require('node:worker_threads').isMainThread) require('../record/part.cjs');
else if (JTR_CHANNEL && (NODE_TEST_CONTEXT || sharesProcess)) observeFiles();
else if (JTR_CHANNEL) observeMainProcess();
