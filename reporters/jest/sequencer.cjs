// Stands in for the project's sequencer, which is the last to see the files before they run.
const { pathToFileURL } = require('node:url');
const { chooseFiles, isCollecting, mustFindFiles } = require('../shared/request.cjs');
const inputs = require('./inputs.cjs');

/** @param {string} path */
async function loadClass(path) {
  let exported;
  try {
    exported = require(path);
  } catch (error) {
    if (!/^ERR_REQUIRE_/.test(/** @type {NodeJS.ErrnoException} */ (error).code ?? '')) throw error;
    exported = await import(pathToFileURL(path).href);
  }
  return exported.default ?? exported;
}

module.exports = class JtrSequencer {
  /** The project's own; the preload sets it. */
  static path = '';
  /** @type {any} */
  #own;
  #options;

  /** @param {unknown} options */
  constructor(options) {
    this.#options = options;
    inputs.beginSearch();
  }

  async #load() {
    this.#own ??= new (await loadClass(JtrSequencer.path))(this.#options);
    return this.#own;
  }

  /** @param {unknown[]} args */
  async shard(...args) {
    const own = await this.#load();
    return inputs.unrecorded(() => own.shard(...args));
  }

  /** @param {any[]} tests */
  async sort(tests) {
    const own = await this.#load();
    /** @type {any[]} */
    const found = await inputs.unrecorded(() => own.sort(tests));
    // A project's own runner has no way to load a file without running it.
    const chosen = chooseFiles(found, (test) => test.path).filter(
      (test) => !isCollecting() || test.context.config.jtr.hasUsualRunner,
    );
    // Jest would complain, or have the project's reporters replace their reports with empty ones.
    if (chosen.length === 0 && (found.length > 0 || !mustFindFiles())) process.exit(0);
    return chosen;
  }

  /** @param {unknown} tests */
  allFailedTests(tests) {
    return this.#own.allFailedTests(tests);
  }

  /** @param {unknown[]} args */
  cacheResults(...args) {
    if (!isCollecting()) this.#own.cacheResults(...args);
    inputs.resume(); // after the pause that reporter.cjs began
  }
};
