// Loads jtr's own modules from the code that V8 compiled in an earlier process. Node's compile cache
// lacks the functions that V8 compiles at their first call, and Node resolves each request afresh.
// Together those take a new process or thread longer than all that the modules then do.
const { readFileSync, renameSync, writeFileSync } = require('node:fs');
const Module = require('node:module');
const { dirname, sep } = require('node:path');
const { Script } = require('node:vm');

const OWN_FOLDER = dirname(__dirname);
const OWN_REQUEST = /^\.(?:\.\/([\w-]+))?\/([\w-]+\.cjs)$/;
// Only a module that Node has compiled may call `import`. Comments name it in their types.
const CALLS_IMPORT = /^(?![ ]*(\/\*\*|\*|\/\/)).*\bimport\(/m;

// Taken now, before a test can mock it.
const { runInThisContext } = Script.prototype;
/** @type {Map<string, Buffer>} by a module's path */
let stored = new Map();
/** @type {Map<string, Script>} */
const scripts = new Map();
let storePath = '';
let isOutdated = false;

/**
 * V8 crashes on damaged code, so the file holds all of it twice.
 * @param {string} file @returns {Map<string, Buffer>}
 */
function readStore(file) {
  try {
    const bytes = readFileSync(file);
    const half = bytes.subarray(bytes.length / 2);
    if (half.compare(bytes, 0, half.length) !== 0) return new Map();
    let at = half.indexOf('\n') + 1;
    /** @type {[string, number][]} */
    const sizes = JSON.parse(half.toString('utf8', 0, at));
    return new Map(
      sizes.map(([key, size]) => {
        at += size;
        return [key, half.subarray(at - size, at)];
      }),
    );
  } catch {
    return new Map();
  }
}

/** @param {string} file @param {Map<string, Buffer>} codes @param {Map<string, Script>} newer */
function writeStore(file, codes, newer) {
  try {
    for (const [key, script] of newer) codes.set(key, script.createCachedData());
    const sizes = [...codes].map(([key, code]) => [key, code.length]);
    const half = [Buffer.from(`${JSON.stringify(sizes)}\n`), ...codes.values()];
    const draft = `${file}.${process.pid}.${process.hrtime.bigint()}`;
    writeFileSync(draft, Buffer.concat([...half, ...half]), { mode: 0o600 });
    renameSync(draft, file);
  } catch {
    // The next process compiles the modules again.
  }
}

/** Happens at the exit. A process that may be killed calls it once its modules have been at work. */
function keepCode() {
  if (isOutdated) writeStore(storePath, stored, scripts);
  isOutdated = false;
}

/** @param {string} filename @returns {Function | undefined} */
function compile(filename) {
  const source = readFileSync(filename, 'utf8');
  const cachedData = stored.get(filename);
  if (!cachedData && CALLS_IMPORT.test(source)) return undefined;
  const wrapped = `(function (exports, require, module, __filename, __dirname) {${source}\n})`;
  const script = new Script(wrapped, { filename, cachedData });
  scripts.set(filename, script);
  if (!cachedData || script.cachedDataRejected) isOutdated = true;
  return Reflect.apply(runInThisContext, script, []);
}

/** Nothing unless it is a module of jtr's. @param {NodeJS.Module} parent @param {string} request */
function find(parent, request) {
  const match = OWN_REQUEST.exec(request);
  return match && (match[1] ? OWN_FOLDER + sep + match[1] : parent.path) + sep + match[2];
}

/** @param {NodeJS.Module} parent @param {string} request */
function load(parent, request) {
  const filename = find(parent, request);
  if (filename && require.cache[filename]) return require.cache[filename].exports;
  const run = filename && compile(filename);
  if (!run) return Module.prototype.require.call(parent, request);
  const module = Object.assign(new Module(filename, parent), { filename, paths: [] });
  const ownRequire = Object.assign((/** @type {string} */ next) => load(module, next), {
    cache: require.cache,
    /** @param {Parameters<NodeJS.RequireResolve>} args */
    resolve: (...args) => Module.createRequire(filename).resolve(...args),
  });
  require.cache[filename] = module;
  try {
    run.call(module.exports, module.exports, ownRequire, module, filename, module.path);
    module.loaded = true;
  } finally {
    if (!module.loaded) delete require.cache[filename];
  }
  return module.exports;
}

/** Applies to what this module requires from now on, and to what that does. @param {string} filename */
function useCodeCache(filename) {
  const entry = require.cache[filename];
  if (!entry || process.versions.bun || process.versions.deno || process.env.NODE_V8_COVERAGE)
    return;
  if (!storePath) {
    storePath = `${filename}.${process.version}.${process.arch}.code`;
    stored = readStore(storePath);
    process.on('exit', keepCode);
  }
  entry.require = /** @type {any} */ ((/** @type {string} */ request) => load(entry, request));
}

module.exports = { keepCode, readStore, useCodeCache, writeStore };
