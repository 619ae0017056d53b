// Keeps the compiled code of the modules that sandboxes load. Each sandbox still runs every module
// anew, but V8 need not parse it again, nor compile again the functions that were called before.
const vm = require('node:vm');
const { isInstalled } = require('./import-inputs.cjs');
const { isForRuntime } = require('./runtime-vm.cjs');

const MAY_IMPORT = /\bimport\s*[(./]/;

/** @typedef {{ source: string, script?: vm.Script, onImport?: Function }} Kept */

/** By file name and parameters. @type {Map<string, Kept>} */
const kept = new Map();
let isStopped = false;

/** A late import must reach the sandbox that made it, and a kept script knows only the newest. @param {string} source */
const mayImport = (source) => 'SourceTextModule' in vm && MAY_IMPORT.test(source);

/** @param {string} key @param {string} source @returns {Kept | undefined} nothing for a project's new text */
function find(key, source) {
  if (isStopped || mayImport(source)) return undefined;
  const old = kept.get(key);
  if (old?.source === source) return old;
  kept.set(key, { source });
  // Only Jest's own way to compile it can tell every syntax error.
  return isInstalled(key) ? kept.get(key) : undefined;
}

/** @param {Kept} entry @param {string} code @param {any} options */
function scriptOf(entry, code, { importModuleDynamically, parsingContext: _, ...options }) {
  entry.onImport = importModuleDynamically;
  entry.script ??= compile(entry, code, options);
  return entry.script;
}

/** It stands apart so that its closure holds no sandbox. @param {Kept} entry @param {string} code @param {any} options */
const compile = (entry, code, options) =>
  new vm.Script(code, {
    ...options,
    importModuleDynamically: (...args) => entry.onImport?.(...args),
  });

/** Jest 30's way. Its result belongs to one context, where a script can run in any. @type {typeof vm.compileFunction} */
function compileFunction(source, parameters = [], options = {}) {
  const head = `(function (${parameters.join(', ')}) {`;
  const { parsingContext } = options;
  const entry = find(`${options.filename} ${head}`, source);
  try {
    if (entry && parsingContext) {
      const placed = { ...options, columnOffset: -head.length };
      return scriptOf(entry, `${head}${source}\n})`, placed).runInContext(parsingContext);
    }
  } catch {
    // Jest's own way reports the syntax error.
  }
  return vm.compileFunction(source, parameters, options);
}

/** Jest 29's way. */
const Script = new Proxy(vm.Script, {
  construct(target, [source, options]) {
    const entry = find(String(options?.filename), source);
    return entry ? scriptOf(entry, source, options) : new target(source, options);
  },
});

module.exports = {
  vmForRuntime: () => (isForRuntime() ? { ...vm, compileFunction, Script } : vm),
  /** V8's coverage counts by script, and from the start of its text. It lasts until the run's end. */
  stopKeepingScripts() {
    isStopped = true;
  },
  /** Lets go of the run's sandboxes. */
  releaseScripts() {
    for (const entry of kept.values()) entry.onImport = undefined;
    isStopped = false;
  },
};
