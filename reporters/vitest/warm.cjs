// Makes Vitest a warm runner. Only its code is kept: after each run its command line starts over,
// reads the configuration, transforms the modules of recent runs and waits for the next, beside a
// worker that is already loaded.
const { existsSync, realpathSync } = require('node:fs');
const { dirname, join, resolve } = require('node:path');
const { setImmediate } = require('node:timers/promises');
const { pathToFileURL } = require('node:url');
const { OWN_FOLDER, packageOf } = require('../record/calls.cjs');
const { follow } = require('../record/recorder.cjs');
const { isWhole } = require('../shared/request.cjs');
const { forgetInside, modules, noteModuleAfterwards } = require('../warm/inputs.cjs');
const { log } = require('../warm/log.cjs');
const { hasPreload } = require('../warm/node-flags.cjs');
const { becomeResident } = require('../warm/resident.cjs');
const { Environment } = require('../warm/state.cjs');
const { EarlyModules } = require('./early-modules.cjs');
const { searchEarly } = require('./early-search.cjs');
const {
  holdBackBrowsers,
  holdBackCoverage,
  lacksCoverage,
  leaveOffCoverage,
} = require('./extras.cjs');
const { expectWorker, followPools, giveHeadStart } = require('./head-start.cjs');
const hooks = require('./hooks.cjs');
const { configured, forgetRun, isRemoval, WORKER_FLAG } = require('./inputs.cjs');
const pluginReads = require('./plugin-reads.cjs');
const turn = require('./turn.cjs');

const PACKAGES =
  /^(vite|vitest|vite-node|@vitest\/.*|tinypool|tinyglobby|fdir|esbuild|rolldown|rollup)$/;
const COVERAGE_REPORTERS = /^istanbul-(reports|lib-(report|source-maps))$|v8-to-istanbul$/;
const CACHED_FOR_GOOD = /[\\/](package|[jt]sconfig[^\\/]*)\.json$/;
// It loads little until it has a task. These parts need no test file's state as they load.
const WORKER_OF_VERSION_3 = [
  './worker.js',
  './workers/forks.js',
  '@vitest/runner',
  '@vitest/expect',
  '@vitest/snapshot',
  '@vitest/snapshot/environment',
  'expect-type',
];
const ANSWERS_FLAG = `--require=${join(__dirname, 'early-answers.cjs')}`;
const SEQUEL_MS = 100;
const DOMS = ['jsdom', 'happy-dom'];

const dist = join(dirname(realpathSync(process.argv[1])), 'dist');
let isConfiguring = true;
/** Whether jtr has asked for a run that has not begun. */
let isOrdered = true;
/** Whether that run came on the heels of the last, as when a watch runs the likeliest failure first. */
let isSequel = false;
let startMs = Date.now();
let starts = 0;
/** The test environment, if all projects of the run have the same. */
let environment = '';

/** What a project's own preloads read cannot be seen. @param {string[]} flags a worker's */
function mayStartEarly(flags) {
  const others = flags.filter(
    (_, n) => ![flags[n], flags[n + 1]].some((flag) => flag?.startsWith(dirname(dist))),
  );
  return !hasPreload(others.filter((flag) => flag !== WORKER_FLAG));
}

/** @param {string} entry @param {string[]} flags */
function spareFlags(entry, flags) {
  if (!mayStartEarly(flags) || entry.endsWith('watchdog.js')) return undefined;
  const answering = /[\\/](forks|threads)\.js$/.test(entry) ? [ANSWERS_FLAG] : [];
  const names = entry.includes('tinypool') ? [...WORKER_OF_VERSION_3] : [];
  if (DOMS.includes(environment)) names.push(environment);
  if (names.length === 0) return answering;
  const query = new URLSearchParams({ from: join(dist, 'cli.js') });
  for (const name of names) query.append('load', name);
  return [...answering, `--import=${pathToFileURL(join(__dirname, 'spare.mjs'))}?${query}`];
}

const resident = becomeResident(__filename, {
  packages: PACKAGES,
  matters(path, caller) {
    if (isRemoval(caller)) return false;
    if (isConfiguring || CACHED_FOR_GOOD.test(path)) return true;
    if (caller.isIn(PACKAGES) || caller.isIn(COVERAGE_REPORTERS)) return false;
    return pluginReads.placeFor(path, caller);
  },
  spareFlags,
});
const variablesAtStart = new Environment();
/** @type {InstanceType<typeof Environment> | undefined} as the first Vitest's config left it */
let variablesOfRuns;

/** @param {any} vitest */
function noteConfigs(vitest) {
  for (const { config, vite } of [vitest, ...vitest.projects]) {
    // A bundler read these, outside JavaScript.
    for (const path of [vite.config.configFile ?? [], vite.config.configFileDependencies].flat())
      noteModuleAfterwards(resolve(path), startMs);
    forgetInside(vite.config.cacheDir);
    if (config.coverage?.reportsDirectory && (config.coverage.enabled || lacksCoverage(vitest)))
      forgetInside(resolve(config.root, config.coverage.reportsDirectory));
    if (vite.httpServer?.listening) resident?.retire("Vitest's API server is on");
    if (config.experimental?.viteModuleRunner === false)
      resident?.retire('the config turns viteModuleRunner off');
  }
}

/** @param {any} project */
const hasBrowser = ({ config }) => config.browser?.enabled;

/** @param {any[]} specifications those of a run */
function noteFiles(specifications) {
  const configs = specifications.map(({ project }) => project.config);
  const environments = new Set(configs.map((config) => config.environment));
  environment = environments.size === 1 ? String([...environments][0]) : '';
  if (specifications.some(({ project }) => hasBrowser(project)))
    resident?.retire('tests ran in a browser');
}

/**
 * What a package did as globalSetup loaded it, it would not do again.
 * @param {any} vitest @param {number} earlier how many modules had been loaded before the run
 */
function checkGlobalSetup(vitest, earlier) {
  const hasSetup = [vitest, ...vitest.projects].some(({ config }) => config.globalSetup?.length);
  const isForeign = (/** @type {string} */ path) =>
    !path.endsWith('.json') && !path.startsWith(OWN_FOLDER) && !PACKAGES.test(packageOf(path));
  const loaded = hasSetup && [...modules].slice(earlier).find(isForeign);
  if (loaded) resident?.retire(`a run with a globalSetup loaded ${loaded}`);
}

/**
 * A package that the config loads, such as dotenv, sets its variables only once. They are kept for
 * the config's later readings. Names the first variable that this reading has gone without.
 */
function keepVariables() {
  variablesOfRuns ??= new Environment();
  const changed = variablesOfRuns.changes();
  const touched = variablesAtStart.changes();
  const varying = changed.find((name) => touched.includes(name));
  if (varying) resident?.retire(`the config does not set ${varying} as it did at first`);
  if (varying || changed.length === 0) return undefined;
  variablesAtStart.copy(variablesOfRuns, changed);
  return changed[0];
}

/** Thresholds and reports are about all of the tests. */
const needsCoverage = () => isOrdered && isWhole();

async function startOver() {
  variablesAtStart.restore();
  forgetRun();
  isConfiguring = true;
  startMs = Date.now();
  await follow(configured, () => import(`${pathToFileURL(join(dist, 'cli.js'))}?${++starts}`));
}

/**
 * Uses the time until jtr asks for a run. Returns why this Vitest cannot serve that run, if so.
 * @param {NonNullable<typeof resident>} runner @param {any} vitest
 * @param {InstanceType<typeof EarlyModules>} early
 */
async function awaitOrder(runner, vitest, early) {
  const idleMs = Date.now();
  const order = runner.nextOrder().then(() => {
    if (!isOrdered) isSequel = Date.now() - idleMs < SEQUEL_MS;
    isOrdered = true;
  });
  // An order may be there already.
  await setImmediate();
  const load = early.isOn && !isOrdered && giveHeadStart(vitest, early.packagesOf, mayStartEarly);
  await early.transform(() => isOrdered);
  if (load) await load();
  const keepSearch = isOrdered ? undefined : await searchEarly(vitest);
  await order;
  const unread = await pluginReads.renew((paths) => early.transformAgain(paths));
  if (unread) runner.retire(`${unread} changed`);
  await runner.nextOrder();
  if (needsCoverage() && lacksCoverage(vitest)) return 'the run needs coverage';
  // Vitest 5 has given the browser's bundler the test files that there were.
  if (keepSearch?.() === false && vitest.projects.some(hasBrowser)) return 'there may be new files';
  const changed = await early.change();
  return changed && `${changed} changed`;
}

if (resident) {
  const patched = import(pathToFileURL(join(dist, 'node.js')).href).then(
    (api) => {
      holdBackBrowsers(api);
      if (api.Vitest) holdBackCoverage(api.Vitest, needsCoverage);
      followPools(api);
    },
    () => {},
  );
  turn.wait = async (vitest) => {
    await patched;
    isConfiguring = false;
    noteConfigs(vitest);
    const missed = keepVariables();
    const early = new EarlyModules(vitest);
    holdBackCoverage(vitest.constructor, needsCoverage);
    if (!needsCoverage()) await leaveOffCoverage(vitest);
    const reason = missed
      ? `it went without ${missed}`
      : starts > 0 &&
        (await awaitOrder(resident, vitest, early).catch((error) =>
          resident.retire(`it could not prepare a run: ${error}`),
        ));
    if (reason) {
      log(`reads the config again: ${reason}`);
      await vitest.close();
      startOver();
      // Nothing more may come of this Vitest.
      await new Promise(() => {});
    }
    await resident.nextRun();
    isOrdered = false;
    early.serve();
    expectWorker(isSequel);
    resident.beginTests();
    const earlier = modules.size;
    turn.begin = (specifications) => {
      noteFiles(specifications);
      turn.end = () => early.remember(specifications, isSequel);
    };
    process.once('beforeExit', async () => {
      checkGlobalSetup(vitest, earlier);
      hooks.cli.check(existsSync(join(dist, 'cli.js')));
      if (await resident.finishRun(Number(process.exitCode ?? 0))) await startOver();
    });
  };
}
