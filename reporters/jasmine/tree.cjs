// Follows what each file declares in Jasmine's one tree, and says which specs are to run.
const { send } = require('../shared/channel.cjs');
const { currentLine } = require('../shared/errors.cjs');
const request = require('../shared/request.cjs');

const DECLARERS = ['describe', 'fdescribe', 'xdescribe', 'it', 'fit', 'xit'];

/**
 * @typedef {object} Entry a spec or suite
 * @property {import('../shared/channel.cjs').TestPlace} place
 * @property {boolean} isPicked
 * @property {boolean} isSuite
 * @property {boolean} isOutermost
 */

/** @param {any} description */
const titleOf = (description) =>
  typeof description === 'function' ? description.name : String(description);

class Tree {
  /** @type {Map<string, Entry>} by Jasmine's id */
  entries = new Map();
  /** @type {Map<string, number | undefined>} likewise */
  #lines = new Map();
  /** @type {string | undefined} */
  loading;
  /** @type {() => any} */
  #topSuite;
  #specFiles;

  /** @param {any} env @param {string[]} specFiles all that Jasmine found */
  constructor(env, specFiles) {
    // A worker refuses this call later on, while version 3.99 never updates its answer.
    const top = env.topSuite();
    this.#topSuite = () => (env.setParallelLoadingState ? top : env.topSuite());
    this.#specFiles = new Set(specFiles);
    this.#noteLines(env);
  }

  /** The Env is frozen and knows no lines, so only calls of the globals get one. @param {any} env */
  #noteLines(env) {
    /** @type {any} */
    const globals = globalThis;
    const originals = Object.fromEntries(DECLARERS.map((name) => [name, globals[name]]));
    if (!originals.it) return;
    for (const name of DECLARERS) {
      globals[name] = (/** @type {unknown[]} */ ...args) => {
        // A focus in a file that is loaded only for its hooks must not shut out the picked specs.
        const node = originals[this.#isUnpicked() ? name.replace(/^f/, '') : name](...args);
        if (this.loading) this.#lines.set(node?.id, currentLine(this.loading));
        return node;
      };
    }
    // Jasmine takes the name of a spec's file from a fixed depth of the stack.
    const { extraItStackFrames, extraDescribeStackFrames } = env.configuration?.() ?? {};
    if (extraItStackFrames === undefined) return;
    env.configure({
      extraItStackFrames: extraItStackFrames + 1,
      extraDescribeStackFrames: extraDescribeStackFrames + 1,
    });
  }

  #isUnpicked(file = this.loading ?? '') {
    return this.#specFiles.has(file) && !request.isRequested(file);
  }

  /**
   * Takes in what was declared since the last call.
   * @param {string} file @param {boolean} isBroken it threw, so none of its specs is to run
   * @returns {Entry[]}
   */
  adopt(file, isBroken) {
    const selection = request.isRequested(file) && new request.FileSelection(file);
    // Jasmine runs a helper's own specs along with any file.
    const runsUnasked = !this.#isUnpicked(file) && !request.isNarrowed() && !request.isCollecting();
    /** @type {Entry[]} */
    const added = [];
    /** @param {any} node @param {string[]} above @param {import('../shared/request.cjs').Declared} [parent] */
    const visit = (node, above, parent) => {
      const { id, children } = node;
      const title = titleOf(node.description);
      const isSuite = Boolean(children);
      const declared = selection
        ? selection.declare({ parent, title, isSuite, line: this.#lines.get(id) })
        : undefined;
      const place = declared
        ? request.placeOf({ file }, declared)
        : { file, key: id, titles: [...above, title] };
      const isPicked = !isBroken && (declared?.isPicked ?? runsUnasked);
      const entry = { place, isPicked, isSuite, isOutermost: above.length === 0 };
      this.entries.set(id, entry);
      added.push(entry);
      for (const child of children ?? []) visit(child, place.titles, declared);
    };
    for (const node of this.#topSuite().children) if (!this.entries.has(node.id)) visit(node, []);
    return added;
  }

  /** A spec that is picked by line or id overrides the project's filter. @param {(spec: any) => boolean} own */
  filterWith(own) {
    let hasLeftOut = false;
    return (/** @type {any} */ spec) => {
      const entry = this.entries.get(spec.id);
      if (!entry) return own(spec) && !request.isNarrowed() && !request.isCollecting();
      if (!entry.isPicked) return false;
      if (request.namesTests(entry.place.file) || own(spec)) return true;
      if (!hasLeftOut) send({ type: 'filter' });
      hasLeftOut = true;
      return false;
    };
  }
}

module.exports = { Tree };
