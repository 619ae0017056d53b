// Observes calls to Node's own functions, and says who made them.
const { syncBuiltinESMExports } = require('node:module');
const { dirname, sep } = require('node:path');
const { pathOfUrl } = require('./paths.cjs');

const OWN_FOLDER = dirname(__dirname);
const MOST_FRAMES = 12;
// Code in these folders only passes calls on.
const OBSERVERS = [`${__dirname}${sep}`, `${OWN_FOLDER}${sep}warm${sep}`];
const PROMISIFIED = Symbol.for('nodejs.util.promisify.custom');

// Taken now, before a test can mock them.
const { apply, set } = Reflect;
const { captureStackTrace } = Error;
const errorClass = Error;

/** A test may have frozen Error. @param {number} limit @param {typeof Error.prepareStackTrace} prepare */
function setStackOptions(limit, prepare) {
  set(errorClass, 'stackTraceLimit', limit);
  set(errorClass, 'prepareStackTrace', prepare);
}

/** The files of the calls that led to the hook, the nearest first. @param {Function} hook */
function filesAbove(hook) {
  const { prepareStackTrace, stackTraceLimit } = errorClass;
  /** @type {{ stack?: NodeJS.CallSite[] }} */
  const holder = {};
  setStackOptions(MOST_FRAMES, (_, sites) => sites);
  try {
    captureStackTrace(holder, hook);
    const files = [];
    for (const site of Array.isArray(holder.stack) ? holder.stack : []) {
      const file = site.getFileName() ?? (site.isEval() && 'eval');
      if (file) files.push((file.startsWith('file:///') && pathOfUrl(file)) || file);
    }
    return files;
  } finally {
    setStackOptions(stackTraceLimit, prepareStackTrace);
  }
}

/** The installed package that holds this file, or nothing. @param {string} file */
const packageOf = (file) =>
  /^.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file.replaceAll('\\', '/'))?.[1] ?? '';

/** @param {string} file */
const isOwnFile = (file) => file.startsWith(OWN_FOLDER) && file[OWN_FOLDER.length] === sep;

/** @param {string} file */
const isObserver = (file) => file.startsWith(OBSERVERS[0]) || file.startsWith(OBSERVERS[1]);

/** Asks about the call in progress, so it is of no use afterwards. */
class Caller {
  #hook;
  /** @type {string[] | undefined} */
  #found;
  /** @type {string | undefined} */
  #file;

  /** @param {Function} hook */
  constructor(hook) {
    this.#hook = hook;
  }

  /** The files on the stack, the nearest first. Node's own begin with `node:`. */
  get files() {
    this.#found ??= filesAbove(this.#hook);
    return this.#found;
  }

  get isModuleLoader() {
    const file = this.files.find((one) => one !== 'node:fs' && !isObserver(one));
    return Boolean(file?.startsWith('node:internal/modules/'));
  }

  /** The nearest file that does more than pass the call on. Empty if Node itself made the call. */
  get file() {
    this.#file ??= this.files.find((file) => !file.startsWith('node:') && !isObserver(file)) ?? '';
    return this.#file;
  }

  /** Whether it is jtr, or one of these packages. @param {RegExp} packages */
  isIn(packages) {
    const file = this.file || (this.files.find((one) => one.startsWith(OBSERVERS[1])) ?? '');
    return isOwnFile(file) || packages.test(packageOf(file));
  }
}

/**
 * It may change the arguments, and return a function that gets the call's result.
 * @typedef {(call: { name: string, target: any, args: any[], caller: Caller }) => unknown} Listener
 */

/** @type {WeakMap<Function, Set<Listener>>} by hook */
const listenersOf = new WeakMap();
let isUnobserved = false;

/** Calls it so that no listener hears of what it does. @template T @param {() => T} call */
function unobserved(call) {
  const before = isUnobserved;
  isUnobserved = true;
  try {
    return call();
  } finally {
    isUnobserved = before;
  }
}

/** @param {any} original @param {string} name @param {Set<Listener>} listeners @returns {Function} */
function hookFor(original, name, listeners) {
  /** @this {unknown} @param {any[]} args */
  const hook = function (...args) {
    if (isUnobserved) return apply(original, this, args);
    const call = { name, target: this, args, caller: new Caller(hook) };
    const afterwards = [];
    isUnobserved = true;
    try {
      for (const listener of listeners) afterwards.push(listener(call));
    } finally {
      isUnobserved = false;
    }
    const result = apply(original, this, args);
    for (const after of afterwards) if (typeof after === 'function') after(result);
    return result;
  };
  // Such as its name, `realpath.native`, and what `promisify` looks for.
  /** @type {any} */
  const properties = Object.getOwnPropertyDescriptors(original);
  for (const key of ['prototype', 'arguments', 'caller']) delete properties[key];
  // This one form does not call the function that it stands for.
  if (name === 'exists' && properties[PROMISIFIED])
    properties[PROMISIFIED].value = hookFor(original[PROMISIFIED], 'access', listeners);
  listenersOf.set(hook, listeners);
  return Object.defineProperties(hook, properties);
}

/**
 * Has the listener called ahead of each of these methods that exists. All listeners of a method
 * share one hook. Returns a function that removes the listener.
 * @param {any} owner @param {string[]} names @param {Listener} listener
 */
function observe(owner, names, listener) {
  /** @type {Set<Listener>[]} */
  const joined = [];
  for (const name of names) {
    const method = owner[name];
    if (typeof method !== 'function') continue;
    const listeners = listenersOf.get(method) ?? new Set();
    if (!listenersOf.has(method)) owner[name] = hookFor(method, name, listeners);
    joined.push(listeners.add(listener));
  }
  syncExports();
  return () => {
    for (const listeners of joined) listeners.delete(listener);
  };
}

let isSyncPutOff = false;

/** Gives the hooks to modules that import Node's functions by name. */
function syncExports() {
  if (!isSyncPutOff) syncBuiltinESMExports();
}

/** Syncing takes long, so a series of `observe` calls does it once. @param {() => void} install */
function observeAll(install, syncs = true) {
  const before = isSyncPutOff;
  isSyncPutOff = true;
  try {
    install();
  } finally {
    isSyncPutOff = before;
    if (syncs) syncExports();
  }
}

module.exports = {
  Caller,
  isObserving: () => !isUnobserved,
  isOwnFile,
  observe,
  observeAll,
  OWN_FOLDER,
  packageOf,
  unobserved,
};
