// Makes Jest a warm runner. Its code, its resolved configuration, its transformers and compiled
// modules are kept: each run crawls the files, resolves imports and loads the tests' modules anew.
const { randomInt } = require('node:crypto');
const Module = require('node:module');
const { isAbsolute } = require('node:path');
const { isModuleNamespaceObject } = require('node:util').types;
const { packageOf } = require('../record/calls.cjs');
const { LOADER_CACHE } = require('../record/owners.cjs');
const { isWhole, limitWorkers } = require('../shared/request.cjs');
const { isInstalled, noteNamesakes } = require('../warm/inputs.cjs');
const { becomeResident } = require('../warm/resident.cjs');
const { Environment } = require('../warm/state.cjs');
const hooks = require('./hooks.cjs');
const { noteDurations, preferInBand } = require('./in-band.cjs');
const inputs = require('./inputs.cjs');
const { sightingsOfAsset, staleAsset, watchAssets } = require('./kept-assets.cjs');
const { releaseScripts, stopKeepingScripts, vmForRuntime } = require('./kept-scripts.cjs');
const { amendTsJest, isOfTsJest, renewTsJest } = require('./kept-types.cjs');

// How long a run may take to let go of what it opened. It counts towards the preload's own wait.
const PATIENCE_MS = 900;
const PACKAGES =
  /^(jest-(haste-map|worker|cli|runner|runtime|circus)|@jest\/(core|reporters|transform)|fb-watchman)$/;
// The standard streams, and work that ends by itself.
const PASSING = /^(PipeWrap|Immediate|FSReq|CloseReq)/;
const OWN_OR_JEST = /^(\.|@?jest\b)/;

/** How many calls are in progress whose reads may be remembered. Node's preloads are the first. */
let remembering = 1;
/** @type {string[]} */
let cacheFolders = [];
/** @type {Set<Map<string, unknown>>} by a file's time, which an edit need not change */
const transformCaches = new Set();
/** @type {{ result: any, modules: Set<string>, environment: InstanceType<typeof Environment> } | undefined} */
let configured;
/** @type {InstanceType<typeof Environment> | undefined} as globalSetup left it */
let environmentOfTests;
let hasSeenTransformer = false;
/** How many have ended. */
let runs = 0;
/** Whether an earlier run had files in this process. */
let isLoaded = false;

const resident = becomeResident(__filename, {
  packages: PACKAGES,
  // Jest asks jest-util for each module's real path again in every run.
  matters: (path, caller) =>
    remembering > 0 &&
    !LOADER_CACHE.test(path) &&
    !cacheFolders.some((folder) => path.startsWith(folder)) &&
    packageOf(caller.file) !== 'jest-util' &&
    !isOfTsJest(path, caller) &&
    (sightingsOfAsset(path) ?? true),
  isSettingUp: () => remembering > 0,
});

/** @param {Function} call */
const remembered =
  (call) =>
  (/** @type {unknown[]} */ ...args) => {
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
  for (const value of result.configs.flatMap(Object.values).flat(2)) {
    if (typeof value === 'string' && isAbsolute(value) && /\.\w+$/.test(value))
      noteNamesakes(value);
  }
  return { result, modules: new Set(Object.keys(require.cache)), environment: new Environment() };
}

/** @param {string} path */
const isCommonJs = (path) =>
  require.cache[path] && !isModuleNamespaceObject(require.cache[path].exports);

/** A hook or an environment may keep state, which only loading it again resets. @param {any} config */
function checkHooks({ globalSetup, globalTeardown, testEnvironment }) {
  for (const path of [globalSetup, globalTeardown].filter(Boolean)) {
    if (isInstalled(path) || !isCommonJs(path)) resident?.retire(`${path} cannot be loaded again`);
  }
  // Only workers may have loaded it, but then they are new each time.
  const isImported = environmentOfTests && testEnvironment && !isCommonJs(testEnvironment);
  if (isImported && !isInstalled(testEnvironment))
    resident?.retire(`${testEnvironment} cannot be loaded again`);
}

/** @param {NonNullable<typeof configured>} kept */
function forgetRun({ result, modules, environment }) {
  for (const config of [result.globalConfig, ...result.configs]) checkHooks(config);
  // A transformer's config may have set it, and would not do so again.
  const [variable] = environmentOfTests?.changes().filter((name) => name !== 'TS_JEST') ?? [];
  if (variable) resident?.retire(`the run changed the variable ${variable}`);
  for (const path of Object.keys(require.cache)) {
    if (!modules.has(path) && !isInstalled(path)) delete require.cache[path];
  }
  for (const cache of transformCaches) cache.clear();
  releaseScripts();
  environment.restore();
  environmentOfTests = undefined;
}

/** Whether the process has nothing left to do within this time. @param {number} ms */
const drainsWithin = (ms) =>
  new Promise((resolve) => {
    const timer = setTimeout(resolve, ms, false).unref();
    process.once('beforeExit', () => {
      clearTimeout(timer);
      resolve(true);
    });
  });

const openResource = () => process.getActiveResourcesInfo().find((kind) => !PASSING.test(kind));

/** A busy machine can be late with work that ends by itself. */
const drains = async () =>
  (await drainsWithin(PATIENCE_MS)) || (!openResource() && drainsWithin(PATIENCE_MS));

/** @param {any} outcome of runCLI */
async function staysAfter({ results, globalConfig }) {
  if (!configured) return false;
  hooks.transformer.check(hasSeenTransformer);
  if (globalConfig.detectOpenHandles) resident?.retire('detectOpenHandles is on');
  // With forceExit, what is left open must get no time to act.
  if ((globalConfig.forceExit && openResource()) || !(await drains()))
    resident?.retire(`the run left something open (${openResource() ?? 'input or output'})`);
  inputs.endRun();
  forgetRun(configured);
  const code = results.success ? process.exitCode : globalConfig.testFailureExitCode;
  return resident?.finishRun(Number(code ?? 0));
}

async function awaitRun() {
  // The first look at ts-jest's files is the slow one, so it is taken in the pause.
  renewTsJest();
  await resident?.nextOrder();
  renewTsJest();
  const stale = staleAsset();
  if (stale) resident?.retire(`${stale} changed`);
  await resident?.nextRun();
}

/** @param {Function} runCLI */
const repeatRuns =
  (runCLI) =>
  async (/** @type {unknown[]} */ ...args) => {
    remembering--;
    for (; ; await awaitRun()) {
      const outcome = await runCLI(...args);
      runs++;
      noteDurations(outcome.results.testResults, isLoaded && Boolean(environmentOfTests));
      isLoaded ||= Boolean(environmentOfTests);
      const endMs = performance.now();
      if (!(await staysAfter(outcome))) return { ...outcome, waitedMs: performance.now() - endMs };
    }
  };

/** @param {Function} readConfigs */
const readOnce = (readConfigs) => async (/** @type {any} */ argv, /** @type {any} */ projects) => {
  configured ??= keepConfig(await remembered(readConfigs)(argv, projects));
  const { result } = configured;
  const seed = argv.seed ?? randomInt(-(2 ** 31), 2 ** 31);
  // The totals of a part would fit no threshold, and would replace the project's report.
  const collectCoverage = result.globalConfig.collectCoverage && isWhole();
  if (collectCoverage && result.globalConfig.coverageProvider === 'v8') stopKeepingScripts();
  return { ...result, globalConfig: { ...result.globalConfig, collectCoverage, seed } };
};

/** @param {Function} create @param {string} user the package that calls it */
const recordTransforms =
  (create, user) =>
  async (/** @type {unknown[]} */ ...args) => {
    if (user === 'jest-runner') environmentOfTests ??= new Environment();
    const transformer = await remembered(create)(...args);
    for (const name of ['transformSource', 'transformSourceAsync'])
      transformer[name] = remembered(transformer[name].bind(transformer));
    watchAssets(transformer);
    const cache = transformer._cache?.transformedFiles;
    if (hooks.transforms.check(cache)) transformCaches.add(cache);
    hasSeenTransformer = true;
    resident?.beginTests();
    return transformer;
  };

/** Starting workers takes longer than reading the few files that have changed. @param {any} HasteMap */
function crawlInProcess(HasteMap) {
  /** @param {any} options */
  const value = (options) => {
    const hasOwnCode = options.hasteImplModulePath || options.dependencyExtractor;
    return HasteMap.create(runs > 0 && !hasOwnCode ? { ...options, maxWorkers: 1 } : options);
  };
  return Object.create(HasteMap, { create: { value } });
}

/** @type {Map<string, [string, (original: any, user: string) => unknown]>} */
const WRAPPERS = new Map([
  ['@jest/core', ['runCLI', repeatRuns]],
  ['jest-haste-map', ['default', crawlInProcess]],
  ['jest-config', ['readConfigs', readOnce]],
  ['@jest/transform', ['createScriptTransformer', recordTransforms]],
]);

/** @param {string} id @param {any} exported @param {string} user one of Jest's packages */
function amend(id, exported, user) {
  if (id.endsWith('.node')) resident?.retire('a test loaded a native addon');
  if (user === 'jest-runtime' && /^(node:)?vm$/.test(id)) return vmForRuntime();
  // Or the lines of a file's first version would be used for ever.
  if (id === 'source-map-support')
    exported.install({ emptyCacheBetweenOperations: true, handleUncaughtExceptions: false });
  const [name, wrap] = WRAPPERS.get(id) ?? [];
  if (!name || !wrap || !exported[name]) return exported;
  return new Proxy(exported, {
    get: (target, key) => (key === name ? wrap(target[key], user) : target[key]),
  });
}

/** Loading a hook again does not repeat what a package did as it loaded. @param {string} id @param {string} from */
function checkImport(id, from) {
  const isOfHook = configured && remembering === 0 && from && !isInstalled(from);
  if (isOfHook && !OWN_OR_JEST.test(id) && !Module.isBuiltin(id))
    resident?.retire(`${from} loads ${id}`);
}

/** @param {any} loader */
function wrapJest(loader) {
  const load = loader._load;
  /** @param {string} id @param {Module | undefined} parent @param {unknown[]} rest */
  loader._load = (id, parent, ...rest) => {
    const from = parent?.filename ?? '';
    checkImport(id, from);
    const exported = load.call(loader, id, parent, ...rest);
    amendTsJest(id, exported);
    return PACKAGES.test(packageOf(from)) ? amend(id, exported, packageOf(from)) : exported;
  };
}

if (resident) {
  wrapJest(Module);
  preferInBand(() => limitWorkers(configured?.result.globalConfig.maxWorkers) ?? 1);
}
