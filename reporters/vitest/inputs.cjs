// Records, in Vitest's main process, what all test files share and what went into the modules of each.
// See "Recording inputs" in docs/reporters.md.
const { join, resolve, sep } = require('node:path');
const { packageOf } = require('../record/calls.cjs');
const { isByTool } = require('../record/owners.cjs');
const recorder = require('../record/recorder.cjs');
const { addConfigNames, addConfigs, addTriggers } = require('./config-inputs.cjs');
const { EvaluationLog, watchEvaluations } = require('./evaluations.cjs');
const hooks = require('./hooks.cjs');
const { graphsOf, nameOf, ResolvingInputs } = require('./module-graph.cjs');
const { ModuleCollector, modulesOfTurns } = require('./module-inputs.cjs');
const { loadedByPlugins } = require('./plugins.cjs');
const { readsForOthers, watchLoadEnv } = require('./variables.cjs');

const { follow, owner, Recording } = recorder;

const PACKAGES =
  /^(vite|vitest|vite-node|@vitest\/.*|tinypool|tinyrainbow|std-env|picocolors|obug|sass-embedded)$/;
const SEARCHERS = /^(tinyglobby|fdir)$/;
// Vite's and Vitest's caches, and the file that a config is bundled to.
const SCRATCH = /[\\/]node_modules[\\/]\.(vite|experimental-vitest)[^\\/]*($|[\\/])|\.timestamp-\d/;
// Vitest's token for its API, what says which system this is, and the marks of package managers.
const OF_MACHINE =
  /\.vitest-secret-token$|^\/(usr\/bin\/ldd|run\/WSL)$|[\\/](node_modules[\\/]\.[^\\/]+|shrinkwrap-deps\.json|bun\.lockb?)$/;
// Of the variables that the main process reads for itself, only these can change a verdict.
const DECISIVE = /^(CI|NODE_ENV|TEST|UPDATE_SNAPSHOT|(npm_config_)?VITE.*|SASS_PATH|ESBUILD_.*)$/;
const SCRIPT = /\.[cm]?[jt]sx?$/;
const POOLS = ['forks', 'threads', 'vmForks', 'vmThreads'];
const WORKER_FLAG = `--require=${join(__dirname, 'worker.cjs')}`;

/** Where Vitest keeps its caches and its reports on coverage. @type {Set<string>} */
const outputFolders = new Set();

/** @param {any} project or Vitest itself @returns {string[]} */
const outputFoldersOf = ({ config, vite }) =>
  [
    vite.config.cacheDir,
    config.fsModuleCachePath ?? config.experimental?.fsModuleCachePath,
    config.coverage?.enabled && resolve(config.root, config.coverage.reportsDirectory),
  ].filter(Boolean);

/** @param {string} path */
const isOutput = (path) =>
  SCRATCH.test(path) || [...outputFolders].some((folder) => `${path}${sep}`.startsWith(folder));

/** Vitest uses those folders before jtr learns where they are. */
class ConfigInputs extends Recording {
  /** The finished inputs of the last run, whose global teardown comes later. @type {InstanceType<typeof Recording> | undefined} */
  late;

  /** @override @param {import('../record/owners.cjs').List} list @param {string} name */
  add(list, name) {
    this.late?.add(list, name);
    super.add(list, name);
  }

  /** @override */
  toJSON() {
    const lists = super.toJSON();
    for (const [list, names] of Object.entries(lists))
      if (Array.isArray(names)) lists[list] = names.filter((name) => !isOutput(name));
    return lists;
  }
}

/** What the configs and the plugins' other hooks have used, in all runs of this process. */
const configured = new ConfigInputs();
/** The modules that Vitest has evaluated for them. @type {Set<string>} */
const configModules = new Set();
let isStarted = false;
/** @type {RunRecorder | undefined} */
let run;

/** @param {import('../record/owners.cjs').Caller} caller */
const isByFramework = (caller) => isByTool(caller) || caller.isIn(SEARCHERS);

/** Node lists a folder that it removes, such as Vitest's temporary one. @param {import('../record/owners.cjs').Caller} caller */
const isRemoval = (caller) => caller.files[0] === 'node:internal/fs/rimraf';

/** @type {NonNullable<import('../record/owners.cjs').Options['ignores']>} */
function ignores(list, name, caller) {
  if (list === 'variables')
    return !DECISIVE.test(name) && isByFramework(caller) && !readsForOthers(caller);
  if (OF_MACHINE.test(name) && isByFramework(caller)) return true;
  if (isOutput(name)) return true;
  const recording = owner();
  // Before version 8, Vite's resolver asks for a file's status only to see whether it is there.
  if (recording instanceof ResolvingInputs && list === 'read' && !name.endsWith('.json')) {
    if (!isByFramework(caller)) return false;
    recording.add('probed', name);
    return true;
  }
  if (recording !== configured) return false;
  if (isRemoval(caller)) return true;
  // After the configs, Vitest only searches for files, and serves them. But Vite is in no hurry to
  // read the config of PostCSS.
  if (run) return isByFramework(caller) && !name.includes('postcss');
  // Vitest lists a folder only to find its config, and looks at a setup file only to find that.
  const isSearch = list === 'listed' || (list === 'read' && SCRIPT.test(name));
  if (!isSearch || packageOf(caller.file) !== 'vitest') return false;
  if (list === 'listed') addConfigNames(configured, name);
  else configured.add('probed', name);
  return true;
}

/** Call it before Vitest loads. */
function startRecording() {
  if (!recorder.isWanted() || process.versions.bun || process.versions.deno) return;
  isStarted = true;
  recorder.addStartUp(configured);
  recorder.setOwner(configured);
  recorder.start({
    packages: PACKAGES,
    ignores,
    isPreloaded: true,
    readsForOthers,
    ignoresHelper: (parent) => packageOf(parent).startsWith('@vitejs/'),
  });
  watchLoadEnv(owner);
  watchEvaluations(({ id }) => {
    if (owner()) (run?.setUpModules ?? configModules).add(nameOf(id));
  });
}

/** Has each worker load worker.cjs first. @param {any} vitest */
function prepareWorkers(vitest) {
  const { config } = vitest;
  if (Number.parseInt(vitest.version, 10) >= 4) {
    for (const one of new Set(vitest.projects.map((/** @type {any} */ one) => one.config)))
      one.execArgv = [WORKER_FLAG, ...(one.execArgv ?? [])];
    return;
  }
  config.poolOptions ??= {};
  for (const pool of POOLS) {
    const options = config.poolOptions[pool];
    config.poolOptions[pool] = {
      ...options,
      execArgv: [WORKER_FLAG, ...(options?.execArgv ?? [])],
    };
  }
}

/** @param {any} project */
const nameOfProject = ({ config }) => config.name ?? '';

class RunRecorder {
  /** The modules of the global set-up, and any others that the main process evaluates. @type {Set<string>} */
  setUpModules = new Set();
  #setUp = new Recording();
  #log = new EvaluationLog();
  #vitest;

  /** @param {any} vitest */
  constructor(vitest) {
    this.#vitest = vitest;
    const owners = [vitest, ...vitest.projects];
    for (const folder of owners.flatMap(outputFoldersOf)) outputFolders.add(resolve(folder) + sep);
    for (const { vite } of owners) graphsOf(vite);
    addConfigs(configured, vitest);
    prepareWorkers(vitest);
    this.#separateStages();
  }

  /** Call it once the run has its channel. */
  begin() {
    this.#log.begin({ channel: process.env.JTR_CHANNEL, namesProjects: this.#namesProjects });
  }

  get #namesProjects() {
    return this.#vitest.projects.length > 1;
  }

  /** What pools, browsers, type checkers and reporters use is no input of other files. */
  #separateStages() {
    const vitest = this.#vitest;
    /** @param {string} method @param {InstanceType<typeof Recording> | undefined} recording */
    const assign = (method, recording) =>
      hooks.stages.wrap(
        vitest,
        method,
        (original) =>
          (/** @type {unknown[]} */ ...args) =>
            follow(recording, () => original.apply(vitest, args)),
      );
    if (!assign('initializeGlobalSetup', this.#setUp) || !assign('runFiles', undefined))
      this.#setUp.markIncomplete('ran in a version of Vitest whose set-up jtr cannot observe');
    const options = vitest.config.snapshotOptions;
    const resolvePath = options?.resolveSnapshotPath;
    if (!resolvePath) return;
    options.resolveSnapshotPath = (/** @type {unknown[]} */ ...args) =>
      recorder.during(this.#setUp, () => resolvePath(...args));
  }

  /** Returns the places that it has sent inputs for. */
  #sendModules() {
    /** @type {Map<string | undefined, InstanceType<typeof ModuleCollector>>} */
    const collectors = new Map();
    /** @param {import('./evaluations.cjs').Place} place */
    const collectorOf = ({ project }) => {
      const graphs = () =>
        this.#vitest.projects
          .filter((/** @type {any} */ one) => !project || nameOfProject(one) === project)
          .flatMap((/** @type {any} */ { vite }) => graphsOf(vite));
      const collector = collectors.get(project) ?? new ModuleCollector(graphs());
      collectors.set(project, collector);
      return collector;
    };
    const sent = new Set();
    for (const turns of this.#log.readTurns()) {
      for (const { turn, collector, names, hasComputedImport } of modulesOfTurns(
        turns,
        collectorOf,
      )) {
        const recording = new Recording({ file: turn.file, project: turn.project });
        collector.add(recording, names, hasComputedImport);
        recording.finish();
        sent.add(`${turn.project}\0${turn.file}`);
      }
    }
    return sent;
  }

  /** @param {RanFile[]} files */
  sendFiles(files) {
    const sent = this.#sendModules();
    for (const { place, task } of files) {
      const project = this.#vitest.projects.find(
        (/** @type {any} */ one) => nameOfProject(one) === (task.projectName ?? ''),
      );
      const { pool, browser, experimental } = project?.config ?? {};
      const isUsual = POOLS.includes(task.pool ?? pool) && experimental?.viteModuleRunner !== false;
      const reason =
        (task.meta?.typecheck && 'checked types') ||
        (browser?.enabled && 'ran in a browser') ||
        (!isUsual && "ran without Vitest's own workers and module runner");
      const isSent = sent.has(`${place.project}\0${place.file}`);
      if (!reason && task.result?.state === 'pass') hooks.evaluations.report(isSent);
      if (isSent) continue;
      const recording = new Recording(place);
      recording.markIncomplete(reason || 'was not seen to load');
      recording.finish();
    }
  }

  /** @param {InstanceType<typeof Recording>} shared */
  #addSharedModules(shared) {
    const servers = [this.#vitest, ...this.#vitest.projects].map(({ vite }) => vite);
    const names = new Set([...configModules, ...this.setUpModules]);
    for (const { environments, moduleGraph } of new Set(servers)) {
      // Custom environments are made here, and run without `node:vm`. So is what a plugin loads.
      const own = environments?.__vitest__;
      for (const { id, transformResult } of own?.moduleGraph.idToModuleMap.values() ?? [])
        if (transformResult) names.add(nameOf(id));
      const { idToModuleMap } = environments?.ssr?.moduleGraph ?? moduleGraph;
      for (const { id, ssrModule } of idToModuleMap.values()) if (ssrModule) names.add(nameOf(id));
    }
    const collector = new ModuleCollector([...new Set(servers.flatMap(graphsOf))]);
    collector.add(shared, collector.reach(names, names), false);
  }

  /** @param {boolean} hasBailed */
  sendShared(hasBailed) {
    const shared = new Recording({});
    for (const part of [configured, this.#setUp, loadedByPlugins]) shared.absorb(part);
    for (const part of [configured, this.#setUp])
      for (const path of part.names('written')) shared.add('written', path);
    this.#addSharedModules(shared);
    addTriggers(shared, this.#vitest);
    if (hasBailed && this.#namesProjects)
      shared.markIncomplete('stopped before all of its projects had run');
    shared.finish();
    shared.isTearingDown = true;
    configured.late = shared;
  }
}

/** @typedef {{ place: import('../shared/channel.cjs').FilePlace, task: any }} RanFile */

/**
 * Call it once Vitest has read its configs.
 * @param {any} vitest @param {() => unknown} wait until the run may begin
 * @param {() => unknown} prepare jtr's own work
 */
async function recordRun(vitest, wait, prepare) {
  if (!isStarted) {
    await wait();
    return prepare();
  }
  configured.late = undefined;
  run = new RunRecorder(vitest);
  return follow(undefined, async () => {
    await wait();
    run?.begin();
    return prepare();
  });
}

/** @param {RanFile[]} files @param {boolean} hasBailed */
function sendInputs(files, hasBailed) {
  recorder.during(undefined, () => {
    run?.sendFiles(files);
    run?.sendShared(hasBailed);
  });
}

module.exports = {
  configured,
  /** A warm runner is about to read the configs again. */
  forgetRun: () => {
    run = undefined;
    configured.late = undefined;
  },
  isRecording: () => Boolean(run),
  isRemoval,
  recordRun,
  sendInputs,
  startRecording,
  WORKER_FLAG,
};
