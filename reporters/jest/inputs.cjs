// Records what Jest and its test files use, in the main process and in each worker. A file owns what
// happens while it runs. What Node loads outside the sandbox outlasts the file, so the job owns that.
const { readFileSync } = require('node:fs');
const Module = require('node:module');
const { packageOf, unobserved } = require('../record/calls.cjs');
const recorder = require('../record/recorder.cjs');
const { send } = require('../shared/channel.cjs');
const hooks = require('./hooks.cjs');
const { Imports, isInstalled } = require('./import-inputs.cjs');
const { noteCache, optionsFor } = require('./own-uses.cjs');
const { watchNativeResolver, watchResolver } = require('./resolver-inputs.cjs');
const { forgetStates } = require('./transform-cache.cjs');
const { forgetTransforms, keeperOfLoads, watchTransformer } = require('./transform-inputs.cjs');
const { forgetTypeImports, noteTsJest } = require('./type-inputs.cjs');

const { during, observeVariables, owner, Recording, setOwner } = recorder;

/** @typedef {InstanceType<typeof Recording>} Recorded */

/** The shared inputs, once recording has begun. @type {Recorded | undefined} */
let job;
/** @type {FileInputs | undefined} */
let running;
/** What the project's own environments have used. They stay loaded for later files. */
let environments = new Recording();
/** Jest's global config, in its main process. @type {{ filter?: string } | undefined} */
let runConfig;
let hasSearched = false;
let pauses = 0;

/** @param {FileInputs | undefined} file */
function setRunning(file) {
  running = file;
  recorder.start(optionsFor(file?.imports, () => Boolean(runConfig)));
  setOwner(pauses > 0 ? undefined : job);
}

/** @type {WeakSet<object>} the sandboxes' copies of `process` whose variables are observed */
const observedProcesses = new WeakSet();

class FileInputs {
  #hasOwnEnvironment = false;
  #loads = 0;
  #hasBegun = false;

  /** @param {string} path @param {any} config */
  constructor(path, config) {
    this.path = path;
    this.project = config.jtr?.project;
    this.recording = new Recording({ file: path, project: this.project });
    this.imports = new Imports(config, this.recording);
  }

  /** Jest loads the environment first, and then the framework. @param {string} path */
  noteLoad(path) {
    const isEnvironment = this.#loads++ === 0;
    if (isEnvironment) this.#hasOwnEnvironment = !isInstalled(path);
    if (this.#hasOwnEnvironment && isEnvironment) setOwner(environments);
    else if (!this.#hasOwnEnvironment && !isEnvironment) setOwner(this.recording);
  }

  /** The owner of a module that Node loads. @param {string} parent */
  ownerOfLoad(parent) {
    const isOfEnvironment = this.#loads === 1 || !isInstalled(parent);
    return this.#hasOwnEnvironment && isOfEnvironment ? environments : job;
  }

  /** @param {any} environment after its set-up @param {any} runtime */
  beginTests(environment, runtime) {
    // Jest loads its own code into each sandbox, where it does what it has done for the job.
    const { requireInternalModule } = runtime;
    runtime.requireInternalModule = (/** @type {unknown[]} */ ...args) =>
      during(undefined, () => requireInternalModule.apply(runtime, args));
    this.#hasBegun = true;
    if (!hooks.variables.check(observedProcesses.has(environment.global.process)))
      this.recording.markIncomplete(
        'ran in a version of Jest, or an environment, that jtr cannot observe',
      );
    setOwner(this.recording);
  }

  finish() {
    if (!this.#hasBegun || !this.imports.finish(this.path)) return;
    if (this.#hasOwnEnvironment) {
      this.recording.absorb(environments);
      // A later file may get the same installed modules from Node's cache.
      for (const path of environments.names('modules'))
        if (isInstalled(path)) job?.add('modules', path);
    }
    this.recording.finish();
  }
}

/** Jest's own modules that a sandbox has loaded. @type {Set<string>} */
const internalModules = new Set();

/**
 * The sandbox looks for a module's text here before it reads the file. Observing thousands of those
 * reads would be slow, so the module is named and read here.
 * @param {Map<string, string>} texts
 */
function watchTexts(texts) {
  const get = texts.get.bind(texts);
  texts.get = (path) => {
    const present = owner();
    if (present && present !== running?.recording) return get(path);
    if (present) present.add('modules', path);
    else if (!internalModules.has(path)) job?.add('modules', path);
    if (!present) internalModules.add(path);
    try {
      if (!texts.has(path))
        texts.set(
          path,
          unobserved(() => readFileSync(path, 'utf8')),
        );
    } catch {
      // Jest's own attempt reports the error.
    }
    return get(path);
  };
}

/** @param {any} config @param {Map<string, string> | undefined} texts of the files read so far */
function beginFile(config, texts) {
  const [path] = texts?.keys() ?? [];
  const other = running;
  if (texts) watchTexts(texts);
  setRunning(path ? new FileInputs(path, config) : undefined);
  for (const file of other ? [other, running] : [])
    file?.recording.markIncomplete('ran beside another file in one process');
}

/** @param {Function} create @param {string} user the package that calls it */
const wrapTransformers =
  (create, user) => async (/** @type {any} */ config, /** @type {any} */ texts) => {
    // Jest's reporter transforms the sources that no test has loaded.
    if (user === '@jest/reporters') return create(config, texts);
    noteCache(config);
    if (user === 'jest-runner') beginFile(config, texts);
    const file = user === 'jest-runner' ? running : undefined;
    const transformer = await watchTransformer(config, () => create(config, texts), {
      job: () => job,
      file,
    });
    const load = transformer.requireAndTranspileModule.bind(transformer);
    transformer.requireAndTranspileModule = (/** @type {any[]} */ ...args) => {
      file?.noteLoad(args[0]);
      return load(...args);
    };
    return transformer;
  };

/** Each sandbox gets its own copy of the variables. @param {Function} install */
const wrapGlobals =
  (install) =>
  (/** @type {any} */ global, /** @type {unknown[]} */ ...rest) => {
    const result = during(undefined, () => install(global, ...rest));
    global.process.env = observeVariables(global.process.env);
    observedProcesses.add(global.process);
    return result;
  };

/** @param {any} Pool @param {string} user */
const wrapWorkers = (Pool, user) =>
  user !== 'jest-runner'
    ? Pool
    : new Proxy(Pool, {
        construct(target, [entry, options]) {
          const setupArgs = [entry, ...options.setupArgs];
          return new target(require.resolve('./worker.cjs'), { ...options, setupArgs });
        },
      });

/** @type {Map<string, [string, (original: any, user: string) => unknown]>} */
const WRAPPERS = new Map([
  ['@jest/transform', ['createScriptTransformer', wrapTransformers]],
  ['jest-util', ['installCommonGlobals', wrapGlobals]],
  ['jest-worker', ['Worker', wrapWorkers]],
]);

/** @param {string} id @param {any} exported @param {string} parent */
function amend(id, exported, parent) {
  if (id.endsWith('/ts-jest-transformer')) noteTsJest(exported);
  if (id === 'unrs-resolver') watchNativeResolver(exported.ResolverFactory);
  if (id === 'jest-resolve')
    watchResolver(exported.default, { job: () => job, imports: () => running?.imports });
  const [name, wrap] = WRAPPERS.get(id) ?? [];
  if (!name || !wrap || !exported[name]) return exported;
  const wrapped = wrap(exported[name], packageOf(parent));
  return new Proxy(exported, { get: (target, key) => (key === name ? wrapped : target[key]) });
}

function watchLoads() {
  const { require: plainRequire } = Module.prototype;
  /** @this {Module} @param {string} id */
  Module.prototype.require = function (id) {
    const parent = this?.filename ?? '';
    const present = owner();
    // Jest's runtime loads a test's add-ons for it.
    if (String(id).endsWith('.node') && packageOf(parent) === 'jest-runtime')
      running?.recording.markIncomplete('loaded a native add-on');
    const isOfFile = running && (present === running.recording || present === environments);
    const keeper = isOfFile ? running?.ownerOfLoad(parent) : (keeperOfLoads(present) ?? job);
    return amend(
      id,
      during(keeper, () => plainRequire.call(this, id)),
      parent,
    );
  };
}

/** Call it before Jest loads. */
function start() {
  job = new Recording({});
  setRunning(undefined);
  watchLoads();
  return job;
}

/** Sends the shared inputs so far, without saying that they are all. */
function sendShared() {
  send({ type: 'inputs', ...job?.toJSON() });
  job = new Recording({});
  setRunning(undefined);
}

/** @param {number} step */
function changePauses(step) {
  pauses += step;
  if (job && !running) setOwner(pauses > 0 ? undefined : job);
}

/** For Jest's crawl, its caches and its coverage, which are no inputs. */
const pause = () => changePauses(1);
const resume = () => changePauses(-1);

/** @template T @param {() => T} call */
async function unrecorded(call) {
  pause();
  try {
    return await call();
  } finally {
    resume();
  }
}

/** @param {{ globalConfig: any, configs: any[] }} result of readConfigs */
function beginCrawl({ globalConfig, configs }) {
  runConfig = globalConfig;
  for (const config of configs) {
    const { haste } = config;
    noteCache(config);
    // Only the crawl's workers may load it, but it decides what imports find.
    if (haste?.hasteImplModulePath) job?.add('modules', haste.hasteImplModulePath);
  }
  pauses = 0;
  pause();
}

function beginSearch() {
  hasSearched = true;
  resume();
  const filter = runConfig?.filter;
  if (filter && require.cache[filter]?.exports.setup)
    job?.markIncomplete('set up a filter while Jest was crawling');
}

/** Ends the pause that reporter.cjs began. */
function beginTearDown() {
  if (job) job.isTearingDown = true;
  resume();
}

/** Call it when the main process has used all that it will for this run. */
function endRun() {
  if (!runConfig) sendShared();
  if (hasSearched) job?.finish();
  hasSearched = false;
  environments = new Recording();
  forgetStates();
  forgetTransforms();
  forgetTypeImports();
  pause();
}

/** @param {{ file: string, project?: string }} place */
function endFile({ file, project }) {
  if (running?.path !== file || running.project !== project) return;
  running.finish();
  setRunning(undefined);
}

module.exports = {
  beginCrawl,
  beginSearch,
  beginTearDown,
  /** @param {any} environment @param {any} runtime */
  beginTests: (environment, runtime) => running?.beginTests(environment, runtime),
  endFile,
  endRun,
  pause,
  sendShared,
  start,
  unrecorded,
};
