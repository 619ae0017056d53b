// Where all test files share one tree and their modules: which file a declaration belongs to.
const { callerStack, lineInStack } = require('./errors.cjs');
const { isRequested, paths } = require('./request.cjs');

class DeclaringFiles {
  /** Whether each test that a picked file imports is to run, under that file or another. */
  runsImportedTests = true;

  /**
   * Call it during a declaration outside any suite. A module runs only once, so a file that is
   * loaded just to set things up must not keep the tests of a picked file that it imports.
   * @param {string} loading
   */
  ownerOfCall(loading) {
    if (isRequested(loading)) return loading;
    const [withinModule] = callerStack().split(/\(node:internal\/modules\//, 1);
    if (lineInStack(withinModule, loading)) return loading;
    const imported = paths.find((path) => lineInStack(withinModule, path));
    if (!imported) this.runsImportedTests = false;
    return imported ?? loading;
  }
}

module.exports = { DeclaringFiles };
