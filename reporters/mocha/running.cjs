const hooks = require('./hooks.cjs');

/** The copy that is running, which need not be the one that this folder or the project resolves. */
function findMocha() {
  const found = Object.entries(require.cache).find(
    ([path, module]) => /[\\/]lib[\\/]mocha\.c?js$/.test(path) && module?.exports.Runner,
  );
  hooks.mochaClass.check(found);
  return found?.[1]?.exports;
}

module.exports = { findMocha };
