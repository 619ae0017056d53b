// The private parts of Playwright that these reporters use.
const { declareHooks } = require('../shared/hooks.cjs');

module.exports = declareHooks('Playwright', {
  tree: { internal: 'Suite._addSuite', fallback: 'whole files run', guardsSnapshots: true },
  serial: {
    internal: 'Suite._parallelMode',
    fallback: 'the tests that a serial suite leaves out count as errored',
  },
});
