// What jtr uses of node:test and Node beyond their documented interface.
const { declareHooks } = require('../shared/hooks.cjs');

module.exports = declareHooks('Node', {
  testClass: { internal: 'the class Test', neededTo: 'select and report tests' },
  testFields: { internal: 'the fields of Test', neededTo: 'learn the verdicts' },
  createSubtest: { internal: 'Test.createSubtest', neededTo: 'select tests' },
  run: { internal: 'Test.run', neededTo: 'select tests' },
  postRun: { internal: 'Test.postRun', neededTo: 'learn the verdicts' },
  fail: { internal: 'Test.fail', neededTo: 'report errors outside tests' },
  runHook: {
    internal: 'Test.runHook',
    fallback: 'the hooks of suites that were not picked run too',
  },
  getReportDetails: {
    internal: 'Test.getReportDetails',
    fallback: 'a result may come after the start of the next test',
    isQuiet: true,
  },
  diagnostic: {
    internal: 'Test.diagnostic',
    fallback: 'an error that comes after its test has ended is not explained',
  },
  snapshots: { internal: 'SnapshotManager', guardsSnapshots: true },
  spawn: {
    internal: 'ChildProcess.spawn',
    fallback: 'coverage is not kept for each test file',
  },
});
