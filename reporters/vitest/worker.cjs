// Loaded first by each worker. It reports what the worker's test files use as they run. What went into
// their modules is known only to the main process, so the worker just logs which ones it evaluates.
const { flushCompileCache } = require('node:module');
const { dirname, join, sep } = require('node:path');
const { getEnvironmentData, setEnvironmentData } = require('node:worker_threads');

const PACKAGES = /^(vitest|vite-node|@vitest\/.*|std-env|tinyrainbow)$/;
// As it loads, tinypool counts the cores with a command. Later it is a test that uses it.
const STARTING_PACKAGES = new RegExp(`${PACKAGES.source}|^tinypool$`);
// Transformed modules come through files, which are named by a hash.
const TRANSFORMED = /[\\/][0-9a-f]{40}$/;
const INNARDS = /[\\/]node_modules[\\/](vitest|vite|vite-node|@vitest[\\/][^\\/]+)[\\/]dist[\\/]/;
const COVERAGE_PROVIDER = /[\\/]node_modules[\\/]@vitest[\\/]coverage-/;
const CODE = /\.([cm]?js|json)$/;

/** Vite's module runner imports parts of Rolldown that read nothing. @param {string} path */
const isModuleRunner = (path) => /[\\/]vite[\\/].*module-runner\.js$/.test(path);

/**
 * A warm runner starts a worker before its run. So the recorder gets shared modules of its own, and a
 * setup file loads them anew.
 */
function loadRecorder() {
  const { keepCode, useCodeCache } = require('../shared/code-cache.cjs');
  useCodeCache(__filename);
  const loaded = {
    keepCode,
    ...require('../record/recorder.cjs'),
    ...require('../shared/channel.cjs'),
    ...require('./evaluations.cjs'),
    ...require('./variables.cjs'),
  };
  const shared = join(dirname(__dirname), 'shared', sep);
  for (const path of Object.keys(require.cache))
    if (path.startsWith(shared)) delete require.cache[path];
  return loaded;
}

function record() {
  const recorder = loadRecorder();
  const { EvaluationLog, isDetection, Recording, readsForOthers, setOwner, start } = recorder;
  const log = new EvaluationLog();
  const isVmPool = process.execArgv.includes('--experimental-vm-modules');
  let recording = new Recording();
  /** @type {import('./evaluations.cjs').Place} */
  let current = {};
  /** @type {import('./evaluations.cjs').Run | undefined} */
  let run;

  /** @type {NonNullable<import('../record/owners.cjs').Options['ignores']>} */
  function ignores(list, name, caller) {
    if (list === 'variables') return isDetection(name, caller);
    if (COVERAGE_PROVIDER.test(caller.file)) return true;
    if (TRANSFORMED.test(name)) return caller.isIn(PACKAGES);
    // A vm pool loads external modules by itself.
    if (isVmPool && list === 'read' && CODE.test(name) && caller.isIn(PACKAGES))
      recording.add('modules', name);
    return false;
  }

  const options = {
    ignores,
    innards: INNARDS,
    ignoresHelper: isModuleRunner,
    isPreloaded: true,
    readsForOthers,
  };

  /** An environment or an external module may remember what it used for an earlier file. @param {typeof current} place */
  function beginFile(place) {
    const earlier = recording.toJSON();
    for (const list of ['read', 'probed']) {
      const paths = /** @type {string[] | undefined} */ (earlier[list]) ?? [];
      earlier[list] = paths.filter((path) => !path.endsWith('.snap'));
    }
    recording = new Recording(place);
    recording.absorb(earlier);
    setOwner(recording);
    start({ ...options, packages: PACKAGES });
    recording.finish();
    // Vitest kills its workers, so Node would never store their code. Later it would store the tests' too.
    if (!current.file) flushCompileCache?.();
    current = place;
    recorder.keepCode();
  }

  setOwner(recording);
  start({ ...options, packages: STARTING_PACKAGES });
  recorder.watchEvaluations((evaluation, context) => {
    // A worker with a head start sets the config's `define` before its run has a channel.
    if (evaluation.id === 'virtual:load-defines.js') return;
    if (!run) {
      run = log.readRun();
      recorder.redirect(run.channel);
    }
    const state = context?.__vitest_worker__;
    const file = state?.filepath;
    const place = { file, project: (file && run.namesProjects && state.ctx?.projectName) || '' };
    log.add(place, evaluation);
    if (file && (file !== current.file || place.project !== current.project)) beginFile(place);
  });
}

// What a test forks must not load this file. A test's threads load it whatever is done here.
process.execArgv = process.execArgv.filter((flag) => !flag.endsWith(__filename));
if (getEnvironmentData(__filename)) require('../record/part.cjs');
else if (process.env.JTR_REQUEST) {
  setEnvironmentData(__filename, true);
  record();
}
