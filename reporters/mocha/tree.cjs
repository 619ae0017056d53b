// Follows what the files declare in Mocha's one tree, and leaves out what was not picked.
const { DeclaringFiles } = require('../shared/declaring-files.cjs');
const { lineInStack } = require('../shared/errors.cjs');
const { FileSelection, isRequested, placeOf } = require('../shared/request.cjs');

/**
 * @typedef {object} Entry a test or suite
 * @property {string} file
 * @property {import('../shared/request.cjs').Declared} declared
 * @property {import('../shared/channel.cjs').TestPlace} place
 */

/** @param {any} suite @returns {any[]} */
const testsUnder = (suite) => [...suite.tests, ...suite.suites.flatMap(testsUnder)];

class Tree {
  /** @type {Map<string, InstanceType<typeof FileSelection>>} */
  #selections = new Map();
  /** @type {WeakMap<object, Entry>} */
  #entries = new WeakMap();
  /** @type {WeakSet<object>} every test, also those of files that were not requested */
  #seen = new WeakSet();
  /** @type {((test: any, file: string) => boolean) | undefined} set once the tree is pruned */
  #admits;
  /** @type {Map<string, Set<any>>} by file: the picked tests that have no result yet */
  waiting = new Map();
  /** @type {string | undefined} */
  loading;
  files = new DeclaringFiles();

  /** @param {any} root @param {boolean} runsFileless tests that no file declares are to run too */
  constructor(root, runsFileless = false) {
    this.root = root;
    this.runsFileless = runsFileless;
    this.#watch(root);
  }

  /** @param {any} suite */
  #watch(suite) {
    suite.removeAllListeners('newListener'); // Mocha 6 to 8 warn about these events
    suite.on('suite', (/** @type {any} */ child) => {
      this.#declare(child, true);
      this.#watch(child);
    });
    suite.on('test', (/** @type {any} */ test) => {
      this.#seen.add(test);
      const entry = this.#declare(test, false);
      if (entry?.declared.isPicked) this.waiting.get(entry.file)?.add(test);
      if (this.#admits && !this.#runs(test)) suite.tests.pop();
    });
  }

  /** @param {any} node @param {boolean} isSuite */
  #declare(node, isSuite) {
    const outer = this.entryOf(node.parent);
    const stack = new Error().stack;
    // With `delay`, or from a hook, tests are declared after their file has loaded.
    const file = this.loading
      ? this.#ownerWhileLoading(this.loading, node.parent)
      : (outer?.file ?? [...this.waiting.keys()].find((f) => lineInStack(stack, f)));
    const selection = file && this.#selections.get(file);
    if (!selection) return undefined;
    const declared = selection.declare({
      // In the qunit interface a file's last suite stays open into the next file.
      parent: outer?.file === file ? outer.declared : undefined,
      title: node.title,
      isSuite,
      line: lineInStack(stack, file),
    });
    const entry = { file, declared, place: placeOf({ file }, declared) };
    this.#entries.set(node, entry);
    return entry;
  }

  /** @param {string} loading @param {any} parent */
  #ownerWhileLoading(loading, parent) {
    if (isRequested(loading)) return loading;
    const file = parent.root ? this.files.ownerOfCall(loading) : this.entryOf(parent)?.file;
    if (file) this.#open(file);
    return file;
  }

  /** @param {string} file */
  beginFile(file) {
    this.loading = file;
    this.#open(file);
  }

  /** @param {string} file */
  #open(file) {
    if (!isRequested(file) || this.waiting.has(file)) return;
    this.#selections.set(file, new FileSelection(file));
    this.waiting.set(file, new Set());
  }

  /** @param {any} node a suite, or a test's first attempt */
  entryOf(node) {
    return this.#entries.get(node);
  }

  /** @param {any} test */
  hasSeen(test) {
    return this.#seen.has(test);
  }

  /**
   * Call it once `.only` has had its effect.
   * @param {(test: any, file: string) => boolean} admits @param {any} suite
   */
  prune(admits, suite = this.root) {
    this.#admits = admits;
    suite.tests = suite.tests.filter((/** @type {any} */ test) => this.#runs(test));
    for (const child of suite.suites) this.prune(admits, child);
  }

  /** @param {any} test */
  #runs(test) {
    const entry = this.entryOf(test);
    if (!entry) return this.runsFileless;
    return entry.declared.isPicked && this.#admits?.(test, entry.file);
  }
}

module.exports = { Tree, testsUnder };
