// Keeps a note beside each entry of Jest's cache of transformed modules, of what the transformer used
// for it. A hit hides those uses, and Jest would go on using an entry after they have changed.
const { createHash, randomUUID } = require('node:crypto');
const fs = require('node:fs');
const { basename, dirname, join } = require('node:path');
const { unobserved } = require('../record/calls.cjs');
const { isInstalled } = require('./import-inputs.cjs');

// Taken now, before a test can mock them.
const { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } = fs;

/**
 * @typedef {[list: import('../record/recording.cjs').List, name: string]} Use
 * @typedef {object} Note
 * @property {Use[]} uses
 * @property {string} state a digest of what they found
 * @property {string} [earlier] the name of a note on what the transformers had used and kept before
 * @property {string} [entry] what is added to the name of Jest's entry
 */

/** @param {string | Buffer} text */
const digestOf = (text) => createHash('sha1').update(text).digest('hex');

/** @type {Map<string, string>} for one run */
const states = new Map();
/** @type {Map<string, boolean>} whether each shared note holds, for one run */
const checked = new Map();
let runs = 0;

/** @param {Use} use */
function lookAt([list, name]) {
  if (list === 'variables') return name === 'JEST_WORKER_ID' ? '' : `${process.env[name]}`;
  // Transformers put their versions and their part of a manifest into the entry's name.
  if (isInstalled(name) || basename(name) === 'package.json') return '';
  if (list === 'probed') return String(existsSync(name));
  try {
    if (list === 'listed') return readdirSync(name).sort().join('/');
    return list === 'read' || list === 'modules' ? digestOf(readFileSync(name)) : '';
  } catch (error) {
    return String(/** @type {NodeJS.ErrnoException} */ (error).code);
  }
}

/** @param {Use[]} uses */
function stateOf(uses) {
  const all = uses.map((use) => {
    const key = `${use[0]} ${use[1]}`;
    if (!states.has(key)) states.set(key, lookAt(use));
    return states.get(key);
  });
  return all.length > 0 ? digestOf(all.join('\0')) : '';
}

/** @param {string} path @returns {Note | undefined} */
function readIfHolds(path) {
  try {
    const note = JSON.parse(readFileSync(path, 'utf8'));
    return note.state === stateOf(note.uses) ? note : undefined;
  } catch {
    return undefined;
  }
}

/** @param {string} path @param {string} text */
function write(path, text) {
  const draft = `${path}.${randomUUID()}`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(draft, text);
    renameSync(draft, path);
  } catch {
    // The module is then transformed again in the next run.
  }
}

class Notes {
  #folder;
  #sharedCount = 0;
  #run = runs;
  /** @type {string | undefined} */
  #lastShared;

  /** @param {string} cacheDirectory Jest's */
  constructor(cacheDirectory) {
    this.#folder = join(cacheDirectory, 'jtr-transform-inputs');
  }

  /** @param {string | undefined} name @param {(uses: Use[]) => void} share @returns {boolean} */
  #sharedHolds(name, share) {
    if (!name) return true;
    const path = join(this.#folder, name);
    if (!checked.has(path)) {
      const note = readIfHolds(path);
      const holds = note !== undefined && this.#sharedHolds(note.earlier, share);
      if (holds) share(note.uses);
      checked.set(path, holds);
    }
    return Boolean(checked.get(path));
  }

  /**
   * The note on an entry, if all that it names is unchanged.
   * @param {string} path of the entry, as Jest would have it
   * @param {(uses: Use[]) => void} share gets what the transformers had used and kept
   */
  find(path, share) {
    return unobserved(() => {
      const note = readIfHolds(`${path}.jtr`);
      return note && this.#sharedHolds(note.earlier, share) ? note : undefined;
    });
  }

  /**
   * @param {string} path @param {string} entry @param {Use[]} uses for this entry alone
   * @param {Use[]} shared all that the transformers have used and kept, in order
   */
  save(path, entry, uses, shared) {
    unobserved(() => {
      // What an earlier run's notes say of the shared files may no longer hold.
      if (this.#run !== runs)
        [this.#run, this.#sharedCount, this.#lastShared] = [runs, 0, undefined];
      const added = shared.slice(this.#sharedCount);
      if (added.length > 0) {
        const text = JSON.stringify({
          uses: added,
          state: stateOf(added),
          earlier: this.#lastShared,
        });
        this.#sharedCount = shared.length;
        this.#lastShared = digestOf(text);
        write(join(this.#folder, this.#lastShared), text);
      }
      const note = { uses, state: stateOf(uses), earlier: this.#lastShared, entry };
      write(`${path}.jtr`, JSON.stringify(note));
    });
  }
}

/** A warm runner must look at the files again in each run. */
function forgetStates() {
  runs++;
  states.clear();
  checked.clear();
}

module.exports = { forgetStates, newEntry: () => randomUUID().slice(0, 8), Notes };
