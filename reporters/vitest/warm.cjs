// Makes Vitest a warm runner. Only its code is kept: after each run its command line starts over,
// reads the configuration and waits for the next run, beside a worker that is already loaded.
const { existsSync, realpathSync } = require('node:fs');
const { dirname, join, resolve } = require('node:path');
const { pathToFileURL } = require('node:url');
const { OWN_FOLDER, packageOf } = require('../record/calls.cjs');
const { forgetInside, modules, noteModuleAfterwards } = require('../warm/inputs.cjs');
const { becomeResident } = require('../warm/resident.cjs');
const { Environment } = require('../warm/state.cjs');
const { hasPreload } = require('../warm/workers.cjs');
const hooks = require('./hooks.cjs');
const { forgetRun, isRemoval, WORKER_FLAG } = require('./inputs.cjs');
const turn = require('./turn.cjs');

const PACKAGES =
  /^(vite|vitest|vite-node|@vitest\/.*|tinypool|tinyglobby|fdir|esbuild|rolldown|rollup)$/;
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
const DOMS = ['jsdom', 'happy-dom'];

const dist = join(dirname(realpathSync(process.argv[1])), 'dist');
let isConfiguring = true;
let startMs = Date.now();
let starts = 0;
/** The test environment, if all projects have the same. */
let environment = '';

/** @param {string} entry @param {string[]} flags */
function spareFlags(entry, flags) {
  const others = flags.filter(
    (_, n) => ![flags[n], flags[n + 1]].some((flag) => flag?.startsWith(dirname(dist))),
  );
  if (hasPreload(others.filter((flag) => flag !== WORKER_FLAG))) return undefined;
  const names = entry.includes('tinypool') ? [...WORKER_OF_VERSION_3] : [];
  if (DOMS.includes(environment) && !entry.includes('watchdog')) names.push(environment);
  if (names.length === 0) return [];
  const query = new URLSearchParams({ from: join(dist, 'cli.js') });
  for (const name of names) query.append('load', name);
  return [`--import=${pathToFileURL(join(__dirname, 'spare.mjs'))}?${query}`];
}

const resident = becomeResident(__filename, {
  packages: PACKAGES,
  // A plugin may have a cache that outlives its Vite server.
  matters: (path, caller) =>
    !isRemoval(caller) && (isConfiguring || CACHED_FOR_GOOD.test(path) || !caller.isIn(PACKAGES)),
  spareFlags,
});
const variablesAtStart = new Environment();
/** @type {InstanceType<typeof Environment> | undefined} as the first Vitest's config left it */
let variablesOfRuns;

/** @param {any} vitest */
function noteConfigs(vitest) {
  const environments = new Set(
    vitest.projects.map((/** @type {any} */ { config }) => config.environment),
  );
  environment = environments.size === 1 ? String([...environments][0]) : '';
  for (const { config, vite } of [vitest, ...vitest.projects]) {
    // A bundler read these, outside JavaScript.
    for (const path of [vite.config.configFile ?? [], vite.config.configFileDependencies].flat())
      noteModuleAfterwards(resolve(path), startMs);
    forgetInside(vite.config.cacheDir);
    const isUnusual =
      config.coverage?.enabled ||
      config.browser?.enabled ||
      config.typecheck?.enabled ||
      config.experimental?.viteModuleRunner === false ||
      config.api?.port;
    if (isUnusual) resident?.retire('coverage, a browser, type checks or a server is on');
  }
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

/** The same goes for the packages that the config loads, such as dotenv. */
function checkVariables() {
  variablesOfRuns ??= new Environment();
  const [variable] = variablesOfRuns.changes();
  if (variable) resident?.retire(`the config does not set ${variable} as it did at first`);
}

async function startOver() {
  hooks.cli.check(existsSync(join(dist, 'cli.js')));
  if (!(await resident?.finishRun(Number(process.exitCode ?? 0)))) return;
  variablesAtStart.restore();
  forgetRun();
  isConfiguring = true;
  startMs = Date.now();
  await import(`${pathToFileURL(join(dist, 'cli.js'))}?${++starts}`);
}

if (resident) {
  turn.wait = async (vitest) => {
    isConfiguring = false;
    noteConfigs(vitest);
    checkVariables();
    await resident.nextRun();
    resident.beginTests();
    const earlier = modules.size;
    process.once('beforeExit', () => {
      checkGlobalSetup(vitest, earlier);
      startOver();
    });
  };
}
