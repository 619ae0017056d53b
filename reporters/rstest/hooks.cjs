// The private parts of Rstest that these reporters use.
const { declareHooks } = require('../shared/hooks.cjs');

module.exports = declareHooks('Rstest', {
  runner: { internal: "a worker's testRunner", fallback: 'whole files run', guardsSnapshots: true },
  skipping: { internal: 'the runMode of a test', guardsSnapshots: true },
  snapshots: { internal: 'SnapshotState', guardsSnapshots: true },
  debugger: { internal: 'RSTEST_API', neededTo: 'wait for a debugger' },
  provider: { internal: 'generateReports', fallback: 'the tests run without coverage' },
  coverage: { internal: 'mergeRawCoverage', fallback: 'coverage is not kept for each test file' },
});
