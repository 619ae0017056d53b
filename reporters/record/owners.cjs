// Who owns what happens now, and which of the observed uses are inputs.
const { isOwnFile, observe, packageOf } = require('./calls.cjs');

/**
 * @typedef {InstanceType<typeof import('./recording.cjs').Recording>} Recording
 * @typedef {InstanceType<typeof import('./calls.cjs').Caller>} Caller
 * @typedef {import('./recording.cjs').List} List
 */

/**
 * @typedef {object} Options
 * @property {RegExp} packages the framework's own. Their children, threads, add-ons and connections
 *   are no inputs, nor are their copies of the environment.
 * @property {(list: List, name: string, caller: Caller) => unknown} [ignores] drops one use
 * @property {(parent: string, name: string) => unknown} [ignoresHelper] this module imports esbuild
 *   or the like only to compile text
 * @property {(caller: Caller) => boolean} [readsForOthers] the framework reads this variable for a test
 * @property {RegExp} [innards] paths and URLs of the framework's code. Its entry points stand for the
 *   rest, which each worker would spend long on noting.
 * @property {boolean} [remembers] several test files share Node's registry of modules
 * @property {boolean} [isPreloaded] threads inherit a preload that loads part.cjs
 * @property {boolean} [hasNoWorkers] a child is a test's, also if the framework's code starts it
 * @property {boolean} [isHost] this is the main process of `node --test`
 * @property {boolean} [isLoader] this is Node's thread for the hooks of imports
 */

/** These compile modules as Node loads them. */
const LOADERS =
  /^(tsx|ts-node|jiti|esbuild-register|sucrase|@(swc-node|esbuild-kit|oxc-node)\/.*|@(babel|swc)\/register)$/;
/** For a framework or a loader, these only turn text into text. They work outside JavaScript. */
const HELPERS =
  /^(esbuild|rolldown|rollup|lightningcss.*|fsevents|fb-watchman|unrs-resolver|oxc-.*|@swc\/(core|wasm).*|@(esbuild|rolldown|unrs|oxc-[a-z]+)\/.*|@rollup\/rollup-.*)$/;
const SOURCE = /\.[cm]?[jt]sx?$/;
const LOADER_CACHE = /[\\/](tsx-[^\\/]+|node_modules[\\/]\.cache)($|[\\/])/;

/**
 * @typedef {object} Settings
 * @property {Options} options
 * @property {typeof import('./memory.cjs')} [memory]
 * @property {boolean} [readsShowImports]
 * @property {number} resolutions how many calls of Node's loaders are looking for a module
 * @property {string} [loadedPath] the module that a loader has found, and so reads next
 * @property {(path: string) => void} [onImport]
 */

/** @type {Settings} */
const settings = { options: { packages: /$./ }, resolutions: 0 };
/** @type {Recording | undefined} */
let standing;
/** @type {{ recording: Recording | undefined } | undefined} */
let passing;
/** @type {import('node:async_hooks').AsyncLocalStorage<typeof passing> | undefined} */
let following;

function owner() {
  const override = passing ?? following?.getStore();
  return override ? override.recording : standing;
}

/** Returns the previous owner. @param {Recording | undefined} recording undefined for nobody */
function setOwner(recording) {
  const previous = standing;
  standing = recording;
  return previous;
}

/** @template T @param {typeof passing} override @param {() => T} call */
function overriding(override, call) {
  const previous = passing;
  passing = override;
  try {
    return call();
  } finally {
    passing = previous;
  }
}

/** For the synchronous part of a call. @template T @param {Recording | undefined} recording @param {() => T} call */
const during = (recording, call) => overriding({ recording }, call);

/** For a call and all work that it starts. @template T @param {Recording | undefined} recording @param {() => T} call */
function follow(recording, call) {
  following ??= new (require('node:async_hooks').AsyncLocalStorage)();
  return following.run({ recording }, () => overriding(undefined, call));
}

/** Whether this package may use a helper without the tests depending on it. @param {string} name */
const isTool = (name) => settings.options.packages.test(name) || LOADERS.test(name);

/** Whether the framework or a loader made the call, itself or through a helper. @param {Caller} caller */
function isByTool(caller) {
  if (caller.isIn(settings.options.packages)) return true;
  // modules.cjs notices when anything else imports a helper.
  const name = packageOf(caller.file);
  return LOADERS.test(name) || HELPERS.test(name);
}

/** @param {List} list @param {string} name @param {Caller} caller */
function isIgnored(list, name, caller) {
  if (isOwnFile(caller.file) && !caller.isModuleLoader) return true;
  if (LOADER_CACHE.test(name) && caller.files.some((file) => LOADERS.test(packageOf(file))))
    return true;
  // It reads only the modules that it is asked for, and those are recorded for who asked.
  if (list === 'read' && SOURCE.test(name) && packageOf(caller.file) === 'tsx') return true;
  return settings.options.ignores?.(list, name, caller);
}

/** @param {List} list @param {string} name @param {Caller} caller */
function use(list, name, caller) {
  const recording = owner();
  const { memory } = settings;
  const input = recording ? recording.inputFor(list, name) : name;
  if (input === undefined) return;
  const isKnown =
    !recording ||
    recording.has(list, input) ||
    ((list === 'read' || list === 'probed') && recording.has('modules', input));
  const isInput = list !== 'written' && list !== 'created';
  const isWanted = !isKnown || (isInput && memory?.wants(list, input));
  if (!isWanted || isIgnored(list, input, caller)) return;
  recording?.add(list, input);
  if (isInput) memory?.credit(list, input, caller, Boolean(recording) && isKnown);
}

/** Whatever a test has done to the language's own objects, observing must not fail it. @template T @param {() => T} look */
function guarded(look) {
  try {
    return look();
  } catch {
    owner()?.markIncomplete('made a call that jtr could not follow');
    return undefined;
  }
}

/** @type {(...args: Parameters<typeof observe>) => void} */
const watch = (object, names, listener) => {
  observe(object, names, (call) => guarded(() => listener(call)));
};

module.exports = {
  during,
  follow,
  guarded,
  HELPERS,
  isByTool,
  isTool,
  LOADERS,
  LOADER_CACHE,
  owner,
  setOwner,
  settings,
  use,
  watch,
};
