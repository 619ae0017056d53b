// Observes calls to Node's own functions, and says who made them.
const { syncBuiltinESMExports } = require('node:module');
const { dirname, resolve } = require('node:path');
const { fileURLToPath } = require('node:url');

const OWN_FOLDER = dirname(__dirname);
const MOST_FRAMES = 12;

/** A test may have frozen Error. @param {number} limit @param {typeof Error.prepareStackTrace} prepare */
function setStackOptions(limit, prepare) {
  Reflect.set(Error, 'stackTraceLimit', limit);
  Reflect.set(Error, 'prepareStackTrace', prepare);
}

/** The files of the calls that led to the hook, the nearest first. @param {Function} hook */
function filesAbove(hook) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  /** @type {{ stack?: NodeJS.CallSite[] }} */
  const holder = {};
  setStackOptions(MOST_FRAMES, (_, sites) => sites);
  try {
    Error.captureStackTrace(holder, hook);
    const sites = Array.isArray(holder.stack) ? holder.stack : [];
    return sites
      .flatMap((site) => site.getFileName() ?? (site.isEval() ? 'eval' : []))
      .map((file) => (file.startsWith('file:') ? fileURLToPath(file) : file));
  } finally {
    setStackOptions(stackTraceLimit, prepareStackTrace);
  }
}

/** The installed package that holds this file, or nothing. @param {string} file */
const packageOf = (file) =>
  /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file.replaceAll('\\', '/'))?.[1] ?? '';

/** Asks about the call in progress, so it is of no use afterwards. */
class Caller {
  #hook;
  /** @type {string[] | undefined} */
  #found;

  /** @param {Function} hook */
  constructor(hook) {
    this.#hook = hook;
  }

  get #files() {
    this.#found ??= filesAbove(this.#hook);
    return this.#found;
  }

  get isModuleLoader() {
    return Boolean(this.#files[0]?.startsWith('node:internal/modules/'));
  }

  /** Node and these hooks only pass calls on. */
  get file() {
    const files = this.#files.filter((file) => !file.startsWith('node:'));
    return files.find((file) => !file.startsWith(__dirname)) ?? files[0] ?? '';
  }

  /** Whether it is jtr, or one of these packages. @param {RegExp} packages */
  isIn(packages) {
    const { file } = this;
    return file.startsWith(OWN_FOLDER) || packages.test(packageOf(file));
  }
}

/**
 * Has `before` called ahead of each of these methods. It may change the arguments.
 * Returns a function that undoes this.
 * @param {any} owner @param {string[]} names
 * @param {(call: { target: any, args: any[], caller: Caller }) => void} before
 */
function observe(owner, names, before) {
  const originals = Object.fromEntries(names.map((name) => [name, owner[name]]));
  for (const name of names) {
    const original = owner[name];
    /** @this {unknown} @param {any[]} args */
    const hook = function (...args) {
      before({ target: this, args, caller: new Caller(hook) });
      return Reflect.apply(original, this, args);
    };
    // Such as `realpath.native`, and what `promisify` looks for.
    const { prototype: _, ...properties } = Object.getOwnPropertyDescriptors(original);
    owner[name] = Object.defineProperties(hook, properties);
  }
  syncBuiltinESMExports();
  return () => {
    Object.assign(owner, originals);
    syncBuiltinESMExports();
  };
}

/** The path that one of `fs`'s functions was given, if any. @param {unknown} argument */
function pathOf(argument) {
  if (typeof argument === 'string') return resolve(argument);
  try {
    return argument instanceof URL ? fileURLToPath(argument) : undefined;
  } catch {
    return undefined;
  }
}

module.exports = { Caller, observe, OWN_FOLDER, packageOf, pathOf };
