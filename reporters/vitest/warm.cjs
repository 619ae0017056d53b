// Makes Vitest a warm runner. Only its code is kept: after each run its command line starts over,
// reads the configuration and waits for the next run, beside a worker that is already loaded.
const { realpathSync } = require('node:fs');
const { dirname, join, resolve } = require('node:path');
const { pathToFileURL } = require('node:url');
const { forgetInside, noteModuleAfterwards } = require('../warm/inputs.cjs');
const { becomeResident } = require('../warm/resident.cjs');
const { keepEnvironment } = require('../warm/state.cjs');
const { hasPreload } = require('../warm/workers.cjs');
const turn = require('./turn.cjs');

const PACKAGES =
  /^(vite|vitest|vite-node|@vitest\/.*|tinypool|tinyglobby|fdir|esbuild|rolldown|rollup)$/;
const CACHED_FOR_GOOD = /[\\/](package|[jt]sconfig[^\\/]*)\.json$/;

const dist = join(dirname(realpathSync(process.argv[1])), 'dist');
let isConfiguring = true;
let startMs = Date.now();
let starts = 0;

/** @param {string} entry @param {string[]} flags */
function spareFlags(entry, flags) {
  const others = flags.filter(
    (_, n) => ![flags[n], flags[n + 1]].some((flag) => flag?.startsWith(dirname(dist))),
  );
  if (hasPreload(others)) return undefined;
  // In Vitest 3 a worker loads little until it has a task.
  return entry.includes('tinypool')
    ? [`--import=${pathToFileURL(join(__dirname, 'spare.mjs'))}?${encodeURIComponent(dist)}`]
    : [];
}

const resident = becomeResident(__filename, {
  packages: PACKAGES,
  // A plugin may have a cache that outlives its Vite server.
  matters: (path, caller) => isConfiguring || CACHED_FOR_GOOD.test(path) || !caller.isIn(PACKAGES),
  spareFlags,
});
const restoreEnvironment = keepEnvironment();

/** @param {any} vitest */
function noteConfigs(vitest) {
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
    if (isUnusual) resident?.doubt('coverage, a browser, type checks or a server is on');
  }
}

async function startOver() {
  if (!(await resident?.finishRun(Number(process.exitCode ?? 0)))) return;
  restoreEnvironment();
  isConfiguring = true;
  startMs = Date.now();
  await import(`${pathToFileURL(join(dist, 'cli.js'))}?${++starts}`);
}

if (resident) {
  turn.wait = async (vitest) => {
    isConfiguring = false;
    noteConfigs(vitest);
    await resident.nextRun();
    resident.beginTests();
    process.once('beforeExit', startOver);
  };
}
