/** The copy that is running, which need not be the one that this folder or the project resolves. */
function findMocha() {
  for (const [path, module] of Object.entries(require.cache)) {
    if (/[\\/]lib[\\/]mocha\.c?js$/.test(path) && module?.exports.Runner) return module.exports;
  }
  throw new Error('jtr cannot find the running Mocha.');
}

module.exports = { findMocha };
