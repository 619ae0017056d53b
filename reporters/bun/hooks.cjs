// What jtr uses of Bun beyond its documented interface.
const { declareHooks } = require('../shared/hooks.cjs');

module.exports = declareHooks('Bun', {
  functions: {
    internal: "the inspector's Runtime.getBasicBlocks",
    fallback: 'coverage only counts functions, and does not name them',
  },
  declarations: {
    internal: 'the replacing of the exports of bun:test',
    fallback: 'tests are known only by their printed names, and twins run together',
    guardsSnapshots: true,
  },
  snapshotFile: { internal: 'the opening of a snapshot file', guardsSnapshots: true },
  matchers: { internal: 'the snapshot matchers', guardsSnapshots: true },
});
