// A sequencer for Jest that leaves everything to the project's own.
const { pathToFileURL } = require('node:url');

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

class DelegatingSequencer {
  /** @type {any} */
  #own;
  #path;
  #options;

  /** @param {string} path of the project's sequencer @param {unknown} options */
  constructor(path, options) {
    this.#path = path;
    this.#options = options;
  }

  async loadOwn() {
    this.#own ??= new (await loadClass(this.#path))(this.#options);
    return this.#own;
  }

  /** @param {unknown[]} args */
  async shard(...args) {
    return (await this.loadOwn()).shard(...args);
  }

  /** @param {any[]} tests @returns {Promise<any[]>} */
  async sort(tests) {
    return (await this.loadOwn()).sort(tests);
  }

  /** @param {unknown} tests */
  allFailedTests(tests) {
    return this.#own.allFailedTests(tests);
  }

  /** @param {unknown[]} args */
  cacheResults(...args) {
    this.#own.cacheResults(...args);
  }
}

module.exports = { DelegatingSequencer };
