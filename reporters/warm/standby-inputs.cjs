// What a standby has learnt from the disk before its run, and whether that still holds.
const { existsSync, readFileSync, statSync, writeFileSync } = require('node:fs');
const { dirname, join, resolve } = require('node:path');
const { unobserved } = require('../record/calls.cjs');
const { INSTALL_MARKS, mayBeLater, withSurroundings } = require('./early-loads.cjs');

// Node and its loaders read these out of sight, and an install changes the last.
const SETTINGS = ['package.json', 'tsconfig.json', '.swcrc', 'node_modules'];
const INSTALLED = /[\\/]node_modules[\\/]/;

/**
 * @typedef {InstanceType<typeof import('../record/recording.cjs').Recording>} Uses
 * @typedef {{ startMs: number, lists: Record<string, any> }} LeftInputs
 */

/** What was done that belongs in a run, or that could not be followed. @param {Uses} uses */
function effectIn(uses) {
  const [made] = [...uses.names('written'), ...uses.names('created')];
  return made ? `wrote ${made}` : /** @type {string | undefined} */ (uses.toJSON().incomplete);
}

/** For the process that this one starts. @param {string} folder @param {Uses} [uses] */
function leaveInputs(folder, uses) {
  const left = { startMs: performance.timeOrigin, lists: uses ?? {} };
  writeFileSync(join(folder, 'inputs.json'), JSON.stringify(left));
}

/** @param {string} folder @returns {LeftInputs} */
function leftInputs(folder) {
  const path = join(folder, 'inputs.json');
  return existsSync(path)
    ? JSON.parse(readFileSync(path, 'utf8'))
    : { startMs: performance.timeOrigin, lists: {} };
}

/** @param {string} path */
function statOf(path) {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Adds a tsconfig and those that it extends. @param {Set<string>} paths @param {string} path */
function addTypeConfig(paths, path) {
  paths.add(path);
  const text = statOf(path)?.isFile() ? readFileSync(path, 'utf8') : '';
  const [, bases = ''] = /"extends"\s*:\s*(\[[^\]]*|"[^"]*")/.exec(text) ?? [];
  for (const [, name] of bases.matchAll(/"(\.[^"]*)"/g)) {
    const base = resolve(dirname(path), name.endsWith('.json') ? name : `${name}.json`);
    if (!paths.has(base)) addTypeConfig(paths, base);
  }
}

/** @param {Set<string>} paths @param {string} folder */
function addSettings(paths, folder) {
  if (paths.has(join(folder, 'node_modules'))) return;
  addTypeConfig(paths, join(folder, 'tsconfig.json'));
  for (const name of SETTINGS) paths.add(join(folder, name));
  if (statOf(join(folder, 'node_modules')))
    for (const name of INSTALL_MARKS) paths.add(join(folder, 'node_modules', name));
  addSettings(paths, dirname(folder));
}

class EarlyInputs {
  /** Whether each path was there. @type {Map<string, boolean>} */
  #present = new Map();
  /** Those whose contents count too. @type {Set<string>} */
  #contents;
  #startMs;

  /** @param {string} folder the standby's @param {Uses[]} recordings */
  constructor(folder, recordings) {
    const left = leftInputs(folder);
    const all = [left.lists, ...recordings.map((uses) => uses.toJSON())];
    /** @param {string[]} names @returns {string[]} */
    const listed = (...names) => all.flatMap((lists) => names.flatMap((name) => lists[name] ?? []));
    this.#startMs = left.startMs;
    // A folder counts as read when it is asked for its kind.
    const read = listed('read').filter((path) => !unobserved(() => statOf(path))?.isDirectory());
    this.#contents = withSurroundings([process.execPath, ...read, ...listed('modules', 'listed')]);
    // A test file may be a module of the recording already, but it is read only in the run.
    this.#contents.delete(resolve(process.argv[1]));
    unobserved(() => {
      const { TSX_TSCONFIG_PATH, TS_NODE_PROJECT } = process.env;
      for (const path of [TSX_TSCONFIG_PATH, TS_NODE_PROJECT])
        if (path) addTypeConfig(this.#contents, resolve(path));
      const own = Object.keys(require.cache).filter((path) => this.#contents.has(path));
      for (const path of own) if (!INSTALLED.test(path)) addSettings(this.#contents, dirname(path));
      addSettings(this.#contents, process.cwd());
      const absent = new Set(listed('absent'));
      const used = new Set(listed('modules', 'read', 'listed', 'probed'));
      for (const path of new Set([...this.#contents, ...used]))
        this.#present.set(path, used.has(path) ? !absent.has(path) : Boolean(statOf(path)));
    });
  }

  /** A path that may not be as the process found it, if there is one. */
  changed() {
    return unobserved(() => {
      for (const [path, wasPresent] of this.#present) {
        const stat = statOf(path);
        if (Boolean(stat) !== wasPresent) return path;
        if (stat && this.#contents.has(path) && mayBeLater(stat.ctimeMs, this.#startMs))
          return path;
      }
      return undefined;
    });
  }
}

module.exports = { EarlyInputs, effectIn, INSTALLED, leaveInputs };
