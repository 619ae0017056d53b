// Learns what each file declares, and leaves out what was not picked, while Playwright builds its
// tree. A reporter is shown only the tests that are left after `.only` and each project's `grep`.
const { chooseFiles, FileSelection, isCollecting, isRequested } = require('../shared/request.cjs');

/** @typedef {import('../shared/request.cjs').Declared} Declared */

/** Playwright's own Suite class, from wherever this version keeps it. */
function findSuiteClass() {
  for (const [path, module] of Object.entries(require.cache)) {
    if (!/[\\/]lib[\\/]common[\\/](test|index)\.js$/.test(path)) continue;
    const Suite = module?.exports.Suite ?? module?.exports.test?.Suite;
    if (Suite?.prototype._addSuite && Suite.prototype._hasTests) return Suite;
  }
  return undefined;
}

/** The titles below the file. @param {any} node @param {any} fileSuite @returns {string[]} */
const titlesOf = (node, fileSuite) =>
  node === fileSuite ? [] : [...titlesOf(node.parent, fileSuite), node.title];

/** @param {any} fileSuite @returns {string} */
const pathOf = (fileSuite) => fileSuite.location.file;

/** @typedef {{ title: string, line?: number, children?: Outline[] }} Outline */

/** A copy that Playwright's filters cannot change. @param {any} suite @param {string} path @returns {Outline[]} */
const outlineOf = (suite, path) =>
  [...suite.tests, ...suite.suites].map((node) => ({
    title: node.title,
    line: node.location?.file === path ? node.location.line : undefined,
    children: node.suites && outlineOf(node, path),
  }));

/** The tests of a file, by their titles: Playwright allows no twins. @param {string} path @param {Outline[]} outline */
function declareTests(path, outline) {
  const selection = new FileSelection(path);
  /** @type {Map<string, Declared>} */
  const tests = new Map();
  /** @param {Outline[]} nodes @param {Declared} [parent] */
  const visit = (nodes, parent) => {
    for (const { title, line, children } of nodes) {
      const declared = selection.declare({ parent, title, isSuite: Boolean(children), line });
      if (children) visit(children, declared);
      else tests.set(JSON.stringify(declared.titles), declared);
    }
  };
  visit(outline);
  return tests;
}

class Catalog {
  /** @type {Map<string, Outline[]>} each file that was loaded, in that order */
  #outlines = new Map();
  /** @type {Map<string, Map<string, Declared>> | undefined} */
  #files;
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
      if (child._type === 'file') catalog.add(child);
      // A project without picked tests must not make a dependency of one that has some.
      if (child._type === 'project' && !child._fullProject)
        child._hasTests = () => catalog.#hasPicks(child);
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
  add(fileSuite) {
    const path = pathOf(fileSuite);
    if (!this.#outlines.has(path)) this.#outlines.set(path, outlineOf(fileSuite, path));
  }

  get isEmpty() {
    return this.#outlines.size === 0;
  }

  /** The tests of each loaded file. The first use lets jtr choose among the files. */
  get files() {
    if (this.#files) return this.#files;
    chooseFiles([...this.#outlines.keys()]);
    this.#files = new Map();
    for (const [path, outline] of this.#outlines) {
      if (isRequested(path) || !isCollecting()) this.#files.set(path, declareTests(path, outline));
    }
    return this.#files;
  }

  /** @param {any} fileSuite @param {any} test */
  find(fileSuite, test) {
    return this.files.get(pathOf(fileSuite))?.get(JSON.stringify(titlesOf(test, fileSuite)));
  }

  /** @param {any} fileSuite @param {any} test */
  #isPicked(fileSuite, test) {
    return this.find(fileSuite, test)?.isPicked && isRequested(pathOf(fileSuite));
  }

  /** @param {any} projectSuite */
  #hasPicks({ suites }) {
    return suites.some((/** @type {any} */ file) =>
      file.allTests().some((/** @type {any} */ test) => this.#isPicked(file, test)),
    );
  }

  /** Returns whether anything is left. @param {any} suite @param {any} [fileSuite] @returns {boolean} */
  #prune(suite, fileSuite) {
    const file = suite._type === 'file' ? suite : fileSuite;
    suite._entries = suite._entries.filter((/** @type {any} */ node) =>
      node._entries ? this.#prune(node, file) : this.#isPicked(file, node),
    );
    return suite._entries.length > 0;
  }
}

module.exports = { Catalog, pathOf };
