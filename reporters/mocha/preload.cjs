// Loaded through NODE_OPTIONS, so that recording begins before Mocha reads its options. Wrappers and
// package managers load it too.
require('../shared/code-cache.cjs').useCodeCache(__filename);
const { isMainThread } = require('node:worker_threads');
const { isPart } = require('../record/part.cjs');

const MOCHA = /[\\/](_?mocha(\.c?js)?|mocha[\\/]lib[\\/].*)$/;

if (!isPart && isMainThread && process.env.JTR_CHANNEL && MOCHA.test(process.argv[1] ?? '')) {
  require('./late-modules.cjs').putOffModules();
  const shared = require('../record/mocha.cjs').recordMocha({ isPreloaded: true });
  if (process.env.JTR_WARM_SOCKET) {
    const { declineOtherPreloads, handOnInputs } = require('../warm/standby.cjs');
    declineOtherPreloads();
    // With flags for Node among its options, Mocha starts itself again.
    handOnInputs(shared);
  }
}
