// Loaded through NODE_OPTIONS, so that recording begins before Mocha reads its options. Wrappers and
// package managers load it too.
const { isMainThread } = require('node:worker_threads');
const { isPart } = require('../record/part.cjs');

const MOCHA = /[\\/](_?mocha(\.c?js)?|mocha[\\/]lib[\\/].*)$/;

if (!isPart && isMainThread && process.env.JTR_CHANNEL && MOCHA.test(process.argv[1] ?? ''))
  require('../record/mocha.cjs').recordMocha({ isPreloaded: true });
