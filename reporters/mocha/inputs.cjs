// Says which test file owns what one Mocha instance does.
const { join } = require('node:path');
const { state } = require('../record/mocha.cjs');
const { settings } = require('../record/owners.cjs');
const { inherit, Recording, setOwner } = require('../record/recorder.cjs');
const { address } = require('../shared/channel.cjs');
const { leaveNodeOptions } = require('../shared/node-options.cjs');

/** Where the shared inputs were last sent. A program may have several jobs. @type {string | undefined} */
let informedChannel;

/** Mocha's command line makes its one instance, and then at once searches for files. @param {any} Mocha */
function ignoreSearchOf(Mocha) {
  const { reporter } = Mocha.prototype;
  /** @this {unknown} @param {unknown[]} args */
  Mocha.prototype.reporter = function (...args) {
    Mocha.prototype.reporter = reporter;
    const result = reporter.apply(this, args);
    state.isSearching = true;
    queueMicrotask(endSearch);
    return result;
  };
}

function endSearch() {
  state.isSearching = false;
}

/** Without these lists, there may be one. @param {any} suite @returns {boolean} */
const hasOnly = (suite) =>
  suite._onlyTests?.length !== 0 || suite._onlySuites?.length !== 0 || suite.suites.some(hasOnly);

class Inputs {
  /** @type {Map<string, InstanceType<typeof Recording>>} by requested file */
  #recordings = new Map();
  /** @type {InstanceType<typeof Recording> | undefined} */
  #current;

  constructor() {
    endSearch();
    settings.options.hasNoWorkers = true;
    leaveNodeOptions(join(__dirname, 'preload.cjs'));
  }

  /** @param {string} [file] without one, what happens serves all files */
  #turnTo(file) {
    const next = file ? this.#recordings.get(file) : undefined;
    if (!state.shared || next === this.#current) return;
    if (this.#current) inherit(this.#current, state.shared);
    this.#current = next;
    setOwner(next ?? state.shared);
  }

  /** @param {string} file @param {boolean} isRequested */
  beginLoading(file, isRequested) {
    if (state.shared) state.shared.isTearingDown = false;
    if (isRequested) this.#recordings.set(file, new Recording({ file }));
    this.#turnTo(file);
    (this.#current ?? state.shared)?.add('modules', file);
  }

  /** @param {boolean} servesAll the file has declared a root hook, or is there to set things up */
  endLoading(servesAll) {
    const recording = this.#current;
    this.#turnTo();
    if (recording && servesAll) state.shared?.absorb(recording);
  }

  /** @param {any} runner @param {(node: any) => string | undefined} fileOf */
  follow(runner, fileOf) {
    // It decides which tests of the other files run.
    if (hasOnly(runner.suite)) state.shared?.markIncomplete('had an `.only` in its process');
    /** @param {any} node */
    const enter = (node) => this.#turnTo(fileOf(node.retriedTest?.() ?? node));
    runner.on('suite', enter).on('test', enter);
    // A root hook that runs for each test works for that test's file.
    runner.on('hook', (/** @type {any} */ hook) => {
      if (/^"(before|after) all"/.test(hook.title)) enter(hook.parent);
    });
    runner.on('end', () => {
      this.#turnTo();
      if (state.shared) state.shared.isTearingDown = true;
    });
  }

  finish() {
    const { shared } = state;
    if (!shared) return;
    this.#turnTo();
    if (informedChannel !== address()) shared.finish();
    informedChannel = address();
    for (const recording of this.#recordings.values()) recording.finish();
    this.#recordings.clear();
  }
}

module.exports = { ignoreSearchOf, Inputs };
