// Loads Jest and Babel from the code that V8 compiled in an earlier process. Node's compile cache lacks
// the functions that V8 compiles at their first call, and all that Jest loads into a sandbox.
const { hash } = require('node:crypto');
const Module = require('node:module');
const { join } = require('node:path');
const vm = require('node:vm');
const { packageOf, unobserved } = require('../record/calls.cjs');
const { readStore, writeStore } = require('../shared/code-cache.cjs');
const { isForRuntime } = require('./runtime-vm.cjs');

const PACKAGES =
  /[\\/]node_modules[\\/](jest-[^\\/]+|@(jest|babel|sinonjs)[\\/][^\\/]+|expect|pretty-format|yargs)[\\/](build|lib|src)[\\/](?!.*node_modules).*\.c?js$/;
// Stored code cannot import. Without an argument, the word is part of a comment or a message.
const MAY_IMPORT = /\bimport\s*(\((?!\))|\/[*/])/;
// Only the folder that jtr offers to Node is known to be private, and to serve one package.
const OWN_CACHE = /[\\/]compiled[\\/][0-9a-f]{16}$/;
const NODE_PARAMETERS = ['exports', 'require', 'module', '__filename', '__dirname'];

// Taken now, before a test can mock them.
const { Script } = vm;
const { runInContext, runInThisContext } = Script.prototype;

/** By a module's path and the digest of its text. @type {Map<string, Buffer> | undefined} */
let stored;
/** @type {Map<string, vm.Script>} */
const scripts = new Map();
let storePath = '';
let isOutdated = false;
let isStopped = false;

/**
 * Nothing for a module that is to be compiled in the usual way.
 * @param {string} source @param {vm.BaseOptions} options @param {string} [head] of a function around it
 */
function scriptOf(source, { filename = '', columnOffset = 0 }, head = '') {
  if (isStopped || !PACKAGES.test(filename)) return undefined;
  // V8 compares only the length of the text.
  const key = `${filename} ${head} ${hash('sha256', source)}`;
  if (scripts.has(key)) return scripts.get(key);
  stored ??= unobserved(() => readStore(storePath));
  const cachedData = stored.get(key);
  if (!cachedData && MAY_IMPORT.test(source)) return undefined;
  try {
    const options = { filename, cachedData, columnOffset: columnOffset - head.length };
    const script = new Script(head ? `${head}${source}\n})` : source, options);
    scripts.set(key, script);
    if (!cachedData || script.cachedDataRejected) isOutdated = true;
    return script;
  } catch {
    // It may be an ES module. Otherwise the usual way reports the error.
    return undefined;
  }
}

/** @param {readonly string[]} parameters */
const headOf = (parameters) => `(function (${parameters.join(', ')}) {`;

/** @param {NodeJS.Module} module */
function requireOf(module) {
  /** @type {any} */
  const loader = Module;
  /** @param {string} id @param {object} [options] */
  const resolve = (id, options) => loader._resolveFilename(id, module, false, options);
  resolve.paths = (/** @type {string} */ id) => loader._resolveLookupPaths(id, module);
  const { _cache: cache, _extensions: extensions } = loader;
  const properties = { resolve, main: process.mainModule, extensions, cache };
  return Object.assign((/** @type {string} */ id) => module.require(id), properties);
}

/** @param {any} prototype of Node's modules */
function serveNode(prototype) {
  const { _compile: plainCompile } = prototype;
  const head = headOf(NODE_PARAMETERS);
  /** @param {[source: string, filename: string, format?: string]} args */
  prototype._compile = function (...args) {
    const [source, filename, format = 'commonjs'] = args;
    // Node maps the stacks only of what it has compiled itself.
    const isPlain = format === 'commonjs' && !process.sourceMapsEnabled;
    const script = isPlain && scriptOf(source, { filename }, head);
    if (!script) return plainCompile.apply(this, args);
    const run = runInThisContext.call(script);
    return run.call(this.exports, this.exports, requireOf(this), this, filename, this.path);
  };
}

/** Jest 30 compiles functions, and earlier versions make scripts. */
const vmOfSandboxes = {
  ...vm,
  /** @type {typeof vm.compileFunction} */
  compileFunction(source, parameters = [], options = {}) {
    const { parsingContext } = options;
    const script = parsingContext && scriptOf(source, options, headOf(parameters));
    if (!script) return vm.compileFunction(source, parameters, options);
    return runInContext.call(script, parsingContext);
  },
  Script: new Proxy(Script, {
    construct: (_, [source, options]) =>
      scriptOf(source, options ?? {}) ?? new vm.Script(source, options),
  }),
};

function serveSandboxes() {
  const { require: plainRequire } = Module.prototype;
  /** @this {Module} @param {string} id */
  Module.prototype.require = function (id) {
    const isVm =
      (id === 'vm' || id === 'node:vm') && packageOf(this?.filename ?? '') === 'jest-runtime';
    return isVm && isForRuntime() ? vmOfSandboxes : plainRequire.call(this, id);
  };
}

function save() {
  if (!stored || !isOutdated || isStopped) return;
  // What this process has not used may serve another kind of run, until upgrades have piled it up.
  const codes = stored.size < 2 * scripts.size ? stored : new Map();
  unobserved(() => writeStore(storePath, codes, scripts));
}

/** Call it before Jest loads. */
exports.storeCode = () => {
  const { env, versions } = process;
  const folder = env.NODE_COMPILE_CACHE ?? '';
  // A warm runner keeps its code in memory.
  const isUnwanted = env.JTR_WARM_SOCKET || env.NODE_DISABLE_COMPILE_CACHE || env.NODE_V8_COVERAGE;
  if (!OWN_CACHE.test(folder) || isUnwanted || !hash || versions.bun || versions.deno) return;
  storePath = join(folder, `jest.${process.version}.${process.arch}.code`);
  // Without these private parts Node loads the modules itself, which is only slower.
  const isKnown = ['_resolveFilename', '_resolveLookupPaths', '_cache'].every(
    (name) => name in Module,
  );
  if (isKnown && '_compile' in Module.prototype) serveNode(Module.prototype);
  serveSandboxes();
  process.on('exit', save);
};

/** V8 counts coverage less exactly in stored code, and from the start of a script's text. */
exports.stopStoringCode = () => {
  isStopped = true;
};
