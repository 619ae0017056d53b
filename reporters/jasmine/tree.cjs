// Follows what each file declares in Jasmine's one tree, and says which specs are to run.
const { send } = require('../shared/channel.cjs');
const { DeclaringFiles } = require('../shared/declaring-files.cjs');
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
  /** @type {Map<string, { file: string, line: number | undefined }>} likewise */
  #origins = new Map();
  /** @type {Map<string, InstanceType<typeof request.FileSelection>>} */
  #selections = new Map();
  /** @type {string | undefined} the file of the outermost suite that is being declared */
  #declaring;
  files = new DeclaringFiles();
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
        const outer = this.#declaring;
        const file = outer ?? (this.loading && this.files.ownerOfCall(this.loading));
        this.#declaring = file;
        try {
          // A focus in a file that is loaded only for its hooks must not shut out the picked specs.
          const node = originals[this.#isUnpicked(file) ? name.replace(/^f/, '') : name](...args);
          if (file) this.#origins.set(node?.id, { file, line: currentLine(file) });
          return node;
        } finally {
          this.#declaring = outer;
        }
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

  #isUnpicked(file = '') {
    return this.#specFiles.has(file) && !request.isRequested(file);
  }

  /**
   * Takes in what was declared since the last call.
   * @param {string} loaded @param {boolean} isBroken it threw, so none of its specs is to run
   * @returns {Entry[]}
   */
  adopt(loaded, isBroken) {
    const nodes = [...this.#topSuite().children].filter(({ id }) => !this.entries.has(id));
    return nodes.flatMap((node) =>
      this.#adoptNode(node, this.#origins.get(node.id)?.file ?? loaded, isBroken),
    );
  }

  /** @param {any} outermost @param {string} file @param {boolean} isBroken */
  #adoptNode(outermost, file, isBroken) {
    if (request.isRequested(file) && !this.#selections.has(file))
      this.#selections.set(file, new request.FileSelection(file));
    const selection = this.#selections.get(file);
    // Jasmine runs a helper's own specs along with any file.
    const runsUnasked = !this.#isUnpicked(file) && !request.isNarrowed() && !request.isCollecting();
    /** @type {Entry[]} */
    const added = [];
    /** @param {any} node @param {string[]} above @param {import('../shared/request.cjs').Declared} [parent] */
    const visit = (node, above, parent) => {
      const { id, children } = node;
      const title = titleOf(node.description);
      const isSuite = Boolean(children);
      const line = this.#origins.get(id)?.line;
      const declared = selection?.declare({ parent, title, isSuite, line });
      const place = declared
        ? request.placeOf({ file }, declared)
        : { file, key: id, titles: [...above, title] };
      const isPicked = !isBroken && (declared?.isPicked ?? runsUnasked);
      const entry = { place, isPicked, isSuite, isOutermost: above.length === 0 };
      this.entries.set(id, entry);
      added.push(entry);
      for (const child of children ?? []) visit(child, place.titles, declared);
    };
    visit(outermost, []);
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
