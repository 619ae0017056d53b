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
  declarations: {
    internal: 'the replacing of the exports of bun:test',
    fallback: 'a test with the name of a picked one is stopped only after some of its hooks',
  },
  snapshotFile: { internal: 'the opening of a snapshot file', guardsSnapshots: true },
  matchers: { internal: 'the snapshot matchers', guardsSnapshots: true },
});
