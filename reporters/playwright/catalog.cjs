// Learns what each file declares, and leaves out what was not picked, while Playwright builds its
// tree. A reporter is shown only the tests that are left after `.only` and each project's `grep`.
const { FileSelection, isRequested } = require('../shared/request.cjs');

/** @typedef {import('../shared/request.cjs').Declared} Declared */

/** Playwright's own Suite class, from wherever this version keeps it. */
function findSuiteClass() {
  for (const [path, module] of Object.entries(require.cache)) {
    if (!/[\\/]lib[\\/]common[\\/](test|index)\.js$/.test(path)) continue;
    const Suite = module?.exports.Suite ?? module?.exports.test?.Suite;
    if (Suite?.prototype._addSuite) return Suite;
  }
  return undefined;
}

/** The titles below the file. @param {any} node @param {any} fileSuite @returns {string[]} */
const titlesOf = (node, fileSuite) =>
  node === fileSuite ? [] : [...titlesOf(node.parent, fileSuite), node.title];

/** @param {any} fileSuite @returns {string} */
const pathOf = (fileSuite) => fileSuite.location.file;

/** The tests of a file, by their titles: Playwright allows no twins. @param {any} fileSuite */
function declareTests(fileSuite) {
  const selection = new FileSelection(pathOf(fileSuite));
  /** @type {Map<string, Declared>} */
  const tests = new Map();
  /** @param {any} suite @param {Declared} [parent] */
  const visit = (suite, parent) => {
    for (const node of [...suite.tests, ...suite.suites]) {
      const isSuite = Boolean(node.suites);
      const line = node.location?.file === pathOf(fileSuite) ? node.location.line : undefined;
      const declared = selection.declare({ parent, title: node.title, isSuite, line });
      if (isSuite) visit(node, declared);
      else tests.set(JSON.stringify(declared.titles), declared);
    }
  };
  visit(fileSuite);
  return tests;
}

class Catalog {
  /** @type {Map<string, Map<string, Declared>>} each file that was loaded, in that order */
  files = new Map();
  /** What is added to the root from now on is a dependency, which runs in full. */
  hasTopLevelProjects = false;
  /** Whether Playwright built its tree in the way that is expected here. */
  hasPruned = false;

  constructor() {
    const prototype = findSuiteClass()?.prototype;
    if (!prototype) return;
    const catalog = this;
    const addSuite = prototype._addSuite;
    /** @param {any} child */
    prototype._addSuite = function (child) {
      if (child._type === 'file') catalog.testsOf(child);
      const isTopLevel =
        this._type === 'root' &&
        child._fullProject &&
        child._entries &&
        !catalog.hasTopLevelProjects;
      if (isTopLevel) catalog.hasPruned = true;
      if (!isTopLevel || catalog.#prune(child)) addSuite.call(this, child);
    };
  }

  /** @param {any} fileSuite */
  testsOf(fileSuite) {
    const tests = this.files.get(pathOf(fileSuite)) ?? declareTests(fileSuite);
    this.files.set(pathOf(fileSuite), tests);
    return tests;
  }

  /** @param {any} fileSuite @param {any} test */
  find(fileSuite, test) {
    return this.testsOf(fileSuite).get(JSON.stringify(titlesOf(test, fileSuite)));
  }

  /** Returns whether anything is left. @param {any} suite @param {any} [fileSuite] @returns {boolean} */
  #prune(suite, fileSuite) {
    const file = suite._type === 'file' ? suite : fileSuite;
    suite._entries = suite._entries.filter((/** @type {any} */ node) =>
      node._entries
        ? this.#prune(node, file)
        : isRequested(pathOf(file)) && this.find(file, node)?.isPicked,
    );
    return suite._entries.length > 0;
  }
}

module.exports = { Catalog, pathOf };
