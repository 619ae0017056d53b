// What jtr uses of Bun beyond its documented interface.
const { declareHooks } = require('../shared/hooks.cjs');

module.exports = declareHooks('Bun', {
  inspector: {
    internal: "the inspector's TestReporter and LifecycleReporter",
    neededTo: 'learn the verdicts',
  },
  evaluate: { internal: "the inspector's Runtime.evaluate", neededTo: 'start each test' },
  summary: { internal: 'the printed report', neededTo: 'learn of errors outside tests' },
  functions: {
    internal: "the inspector's Runtime.getBasicBlocks",
    fallback: 'coverage only counts functions, and does not name them',
  },
  snapshotFile: { internal: 'the opening of a snapshot file', guardsSnapshots: true },
  matchers: { internal: 'the snapshot matchers', guardsSnapshots: true },
});
