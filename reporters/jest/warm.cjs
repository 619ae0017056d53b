// Makes Jest a warm runner. Only its code, its resolved configuration and its transformers are
// kept: each run crawls the files, resolves imports and loads the tests' modules anew.
const { randomInt } = require('node:crypto');
const Module = require('node:module');
const { isAbsolute } = require('node:path');
const { isModuleNamespaceObject } = require('node:util').types;
const { isInstalled, noteNamesakes } = require('../warm/inputs.cjs');
const { becomeResident } = require('../warm/resident.cjs');
const { keepEnvironment } = require('../warm/state.cjs');

// How long a run may take to let go of what it opened. It counts towards the preload's own wait.
const PATIENCE_MS = 900;

/** How many calls are in progress whose reads Jest or a transformer may remember. */
let remembering = 0;
/** @type {string[]} */
let cacheFolders = [];
/** @type {Set<Map<string, unknown>>} by a file's time, which an edit need not change */
const transformCaches = new Set();
/** @type {{ result: any, modules: Set<string>, restoreEnvironment: () => void } | undefined} */
let configured;

const resident = becomeResident(__filename, {
  packages: /^(jest-(haste-map|worker|cli|runner|circus)|@jest\/core|fb-watchman)$/,
  matters: (path) => remembering > 0 && !cacheFolders.some((folder) => path.startsWith(folder)),
});

/** @template {(...args: any[]) => any} F @param {F} call */
const remembered =
  (call) =>
  (/** @type {Parameters<F>} */ ...args) => {
    let result;
    remembering++;
    try {
      result = call(...args);
      return result;
    } finally {
      const leave = () => remembering--;
      if (result instanceof Promise) result.then(leave, leave);
      else leave();
    }
  };

/** @param {any} result of readConfigs */
function keepConfig(result) {
  cacheFolders = result.configs.map((/** @type {any} */ config) => config.cacheDirectory);
  // Jest has resolved its setup files and the like as it would imports.
  JSON.stringify(result, (_, value) => {
    if (typeof value === 'string' && isAbsolute(value) && /\.\w+$/.test(value))
      noteNamesakes(value);
    return value;
  });
  const modules = new Set(Object.keys(require.cache));
  return { result, modules, restoreEnvironment: keepEnvironment() };
}

/** Hooks and environments may keep state, so the project's own modules are loaded for each run. */
function forgetRun() {
  const { result, modules, restoreEnvironment } = /** @type {NonNullable<typeof configured>} */ (
    configured
  );
  for (const config of [result.globalConfig, ...result.configs]) {
    for (const path of [config.globalSetup, config.globalTeardown, config.testEnvironment]) {
      const isImported =
        /\.m[jt]s$/.test(path) || isModuleNamespaceObject(require.cache[path]?.exports);
      if (path && !isInstalled(path) && (isImported || importedOnly.has(path)))
        resident?.doubt(`${path} cannot be loaded again`);
    }
  }
  for (const path of Object.keys(require.cache)) {
    if (!modules.has(path) && !isInstalled(path)) delete require.cache[path];
  }
  for (const cache of transformCaches) cache.clear();
  restoreEnvironment();
}

/** @type {Set<string>} modules that `require` refused, which Jest then imports */
const importedOnly = new Set();

/** Whether the process has nothing left to do within this time. @param {number} ms */
const drainsWithin = (ms) =>
  new Promise((resolve) => {
    const timer = setTimeout(resolve, ms, false).unref();
    process.once('beforeExit', () => {
      clearTimeout(timer);
      resolve(true);
    });
  });

/** @param {any} outcome of runCLI */
async function staysAfter({ results, globalConfig }) {
  if (globalConfig.collectCoverage || globalConfig.detectOpenHandles)
    resident?.doubt('coverage or detectOpenHandles is on');
  if (!(await drainsWithin(globalConfig.forceExit ? 1 : PATIENCE_MS)))
    resident?.doubt('the run left something open');
  forgetRun();
  const code = results.success ? process.exitCode : globalConfig.testFailureExitCode;
  return resident?.finishRun(Number(code ?? 0));
}

/** @type {Record<string, Record<string, (original: any) => Function>>} by package and export */
const WRAPPERS = {
  '@jest/core': {
    runCLI:
      (runCLI) =>
      async (/** @type {unknown[]} */ ...args) => {
        for (; ; await resident?.nextRun()) {
          const outcome = await runCLI(...args);
          const endMs = performance.now();
          if (!(await staysAfter(outcome)))
            return { ...outcome, waitedMs: performance.now() - endMs };
        }
      },
  },
  'jest-config': {
    readConfigs: (readConfigs) => async (/** @type {any} */ argv, /** @type {any} */ projects) => {
      configured ??= keepConfig(await remembered(readConfigs)(argv, projects));
      const { result } = configured;
      const seed = argv.seed ?? randomInt(-(2 ** 31), 2 ** 31);
      return { ...result, globalConfig: { ...result.globalConfig, seed } };
    },
  },
  '@jest/transform': {
    createScriptTransformer:
      (create) =>
      async (/** @type {unknown[]} */ ...args) => {
        const transformer = await remembered(create)(...args);
        for (const name of ['transformSource', 'transformSourceAsync'])
          transformer[name] = remembered(transformer[name].bind(transformer));
        const cache = transformer._cache?.transformedFiles;
        if (cache) transformCaches.add(cache);
        else resident?.doubt('this version of Jest is unknown');
        resident?.beginTests();
        return transformer;
      },
  },
};

/** @param {any} loader */
function wrapJest(loader) {
  const load = loader._load;
  /** @param {string} id @param {Module | undefined} parent @param {unknown[]} rest */
  loader._load = (id, parent, ...rest) => {
    let exported;
    try {
      exported = load.call(loader, id, parent, ...rest);
    } catch (error) {
      importedOnly.add(id);
      throw error;
    }
    const from = parent?.filename?.replaceAll('\\', '/') ?? '';
    if (!/\/node_modules\/(jest-(cli|runner|runtime)|@jest\/(core|transform))\/build\//.test(from))
      return exported;
    if (id.endsWith('.node')) resident?.doubt('a test loaded a native addon');
    // Or the lines of a file's first version would be used for ever.
    if (id === 'source-map-support')
      exported.install({ emptyCacheBetweenOperations: true, handleUncaughtExceptions: false });
    if (!Object.hasOwn(WRAPPERS, id)) return exported;
    const wrappers = WRAPPERS[id];
    return new Proxy(exported, {
      get: (target, name) =>
        Object.hasOwn(wrappers, name) ? wrappers[String(name)](target[name]) : target[name],
    });
  };
}

if (resident) wrapJest(Module);
