// Where test files share their modules, a module may remember what it used for an earlier file. So each
// use is also credited to the modules on the stack, and a file inherits from all that it imports.
const { isOwnFile, packageOf } = require('./calls.cjs');
const { settings } = require('./owners.cjs');

/**
 * @typedef {import('./owners.cjs').List} List
 * @typedef {import('./owners.cjs').Recording} Recording
 * @typedef {Map<List, Set<string>>} Uses
 */

// Reading the stack takes time. A name that is used more often than this goes to all later files.
const MOST_CREDITS = 200;
const FS_HELPER = /^node:internal\/fs\/(cp|rimraf|glob|recursive_watch)/;

/** @type {Map<string, Uses>} by module; its imports are its `modules` */
const usesOf = new Map();
/** @type {Uses} what no module can be named for */
const common = new Map();
/** @type {Map<string, number>} */
const credits = new Map();
/** A loader that reads the module which it is compiling does not remember that for others. */
let newestModule = '';

/** @param {Uses} uses @param {List} list @param {string} name */
const insert = (uses, list, name) => uses.set(list, (uses.get(list) ?? new Set()).add(name));

/** The framework loads and calls all tests, and passes nothing from one to the next. @param {string} file */
const canRemember = (file) =>
  !file.startsWith('node:') && !isOwnFile(file) && !settings.options.packages.test(packageOf(file));

/** @param {string} module @param {List} list @param {string} name */
function creditTo(module, list, name) {
  if (list === 'modules') newestModule = name;
  if (!usesOf.has(module) && canRemember(module)) usesOf.set(module, new Map());
  const uses = usesOf.get(module);
  if (uses) insert(uses, list, name);
}

/** @param {List} list @param {string} name */
const wants = (list, name) => !common.get(list)?.has(name);

/**
 * @param {List} list @param {string} name @param {import('./owners.cjs').Caller} caller
 * @param {boolean} isRepeat the present owner has used it before
 */
function credit(list, name, caller, isRepeat) {
  // Node is carrying out an earlier call, as when a stream opens its file.
  if (!caller.file && (isRepeat || FS_HELPER.test(caller.files[0]))) return;
  // Beyond the loader are the modules that import this one, and so inherit from it.
  const loader = caller.files.findIndex((file) => file.startsWith('node:internal/modules/'));
  if (caller.isModuleLoader || (name === newestModule && loader >= 0)) return;
  const files = loader < 0 ? caller.files : caller.files.slice(0, loader);
  const key = `${list} ${name}`;
  const count = (credits.get(key) ?? 0) + 1;
  credits.set(key, count);
  if (count > MOST_CREDITS || !caller.file) insert(common, list, name);
  else for (const file of files) creditTo(file.replace(/\?.*/, ''), list, name);
}

/**
 * Adds what the recording's modules import, and what all of those have used so far.
 * @param {Recording} recording @param {Recording} [shared] its modules serve this owner too
 */
function inherit(recording, shared) {
  const modules = new Set([...recording.names('modules'), ...(shared?.names('modules') ?? [])]);
  /** @param {Uses | undefined} uses */
  const take = (uses) => {
    for (const [list, names] of uses ?? []) {
      for (const name of names) {
        if (list === 'modules') modules.add(name);
        if (!shared?.has(list, name)) recording.add(list, name);
      }
    }
  };
  take(common);
  for (const module of modules) take(usesOf.get(module));
}

/** @param {List} list @param {string} name */
const creditToAll = (list, name) => void insert(common, list, name);

module.exports = { credit, creditTo, creditToAll, inherit, wants };
