// Amends a Vitest that is about to run: its files, its workers and its reporters.
const { join } = require('node:path');
const { send } = require('../shared/channel.cjs');
const {
  chooseFiles,
  debugPort,
  hasTimeout,
  isCollecting,
  isNarrowed,
  isNarrowedUpdate,
  isRequested,
  isUpdate,
  limitWorkers,
  mustFindFiles,
  namesTests,
  noteUpdate,
  paths,
  searches,
} = require('../shared/request.cjs');
const { endOutputAfterExit } = require('../shared/workers.cjs');
const { selectInBrowser } = require('./browser.cjs');
const { limitThresholds, startCoverage } = require('./coverage.cjs');
const hooks = require('./hooks.cjs');
const { sendInputs } = require('./inputs.cjs');
const { guardModuleCache } = require('./module-cache.cjs');
const { restoreReporters } = require('./own-reporters.cjs');

const POOL_LIMITS = ['maxThreads', 'minThreads', 'maxForks', 'minForks'];
const NAME_FLAG = /^(-t|--test-?name-?pattern)\b/i;

/** Type tests are checked whole, and declare nothing. @param {any} specification */
const isOfUse = ({ pool }) => !isCollecting() || pool !== 'typescript';

/** @param {any} vitest @param {any[]} found */
function chooseAmong(vitest, found) {
  const chosen = chooseFiles(found, ({ moduleId }) => moduleId).filter(isOfUse);
  limitThresholds(vitest);
  if (chosen.length > 0) return chosen;
  // Vitest would complain, or have the project's reporters replace their reports with empty ones.
  if (found.length > 0 || !mustFindFiles()) {
    sendInputs([], false);
    process.exit(0);
  }
  if (!vitest.config.passWithNoTests)
    send({ type: 'error', error: { message: 'Vitest found no test files.' } });
  return chosen;
}

/** File arguments match by substring, and thousands of them take Vitest half a minute. @param {any} vitest */
function selectFiles(vitest) {
  const { specifications } = vitest;
  hooks.files.wrap(
    specifications,
    'getRelevantTestSpecifications',
    (findAll) => async (/** @type {string[]} */ filters) =>
      chooseAmong(vitest, await findAll.call(specifications, searches() ? filters : [])),
  );
}

/** Ends the process before any test can write a snapshot. @param {string} cause @param {string} wayOut */
function refuseUpdate(cause, wayOut) {
  send({
    type: 'error',
    error: {
      message: `${cause}, so an update would rewrite the snapshots of tests that were not picked. ${wayOut}`,
    },
  });
  process.exit(1);
}

/** Call it with what Vitest is about to run. @param {any[]} specifications */
function checkFiles(specifications) {
  const other = specifications.find(({ moduleId }) => !isRequested(moduleId));
  if (!hooks.files.check(!other) && isUpdate())
    refuseUpdate(`This version of Vitest also runs ${other.moduleId}`, 'Update that file too.');
  const isInBrowser = specifications.some(({ project }) => project.config.browser?.enabled);
  if (isInBrowser && isNarrowedUpdate())
    refuseUpdate(
      "In browser mode a file's snapshots are saved as a whole",
      'Update the whole file instead.',
    );
}

/** Whether the snapshots of only some tests are to be updated. @param {any} config the root's */
function isUpdateOfPicks({ snapshotOptions }) {
  const mode = snapshotOptions?.updateSnapshot;
  if (mode === 'all') noteUpdate();
  return isNarrowedUpdate() && hooks.updateMode.check(mode) && mode === 'all';
}

/** @param {any} config @param {unknown} inherited the root's number of workers */
function applyWorkerLimit(config, inherited) {
  if (!limitWorkers(undefined)) return;
  config.maxWorkers = limitWorkers(config.maxWorkers ?? inherited);
  // Vitest 3 also has a minimum, and limits for each pool.
  config.minWorkers &&= limitWorkers(config.minWorkers);
  for (const pool of Object.values(config.poolOptions ?? {})) {
    for (const name of POOL_LIMITS) pool[name] &&= limitWorkers(pool[name]);
  }
}

/** @param {any} config @param {string} version */
function prepareForDebugger(config, version) {
  // A project does not inherit every flag.
  Object.assign(config, { testTimeout: 0, hookTimeout: 0 });
  if (config.browser?.enabled) {
    send({ type: 'notice', text: 'Tests in browser mode do not wait for a debugger.' });
  } else {
    const names = Number.parseInt(version, 10) < 4 ? ['patience.mjs', 'debug.mjs'] : ['debug.mjs'];
    config.setupFiles = [...names.map((name) => join(__dirname, name)), ...config.setupFiles];
  }
}

/** Vitest runs no hook of a file whose tests are all filtered out. @param {any} config */
function prepareForCollecting(config) {
  Object.assign(config, { testNamePattern: /(?!)/, globalSetup: [] });
  if (config.experimental) config.experimental.preParse = false;
  if (config.snapshotOptions) config.snapshotOptions.updateSnapshot = 'none';
}

endOutputAfterExit((child) => 'send' in child);

/** Applies all of the request but its choice of files. @param {any} vitest */
async function applyRequest(vitest) {
  guardModuleCache(vitest);
  // jtr has taken the script's filter away, so one among the arguments is the user's.
  const overridesPattern =
    paths.some(namesTests) && !process.argv.some((arg) => NAME_FLAG.test(arg));
  if (overridesPattern && vitest.configOverride) vitest.configOverride.testNamePattern = undefined;
  const updatesPicks = isUpdateOfPicks(vitest.config);
  for (const config of new Set([
    vitest.config,
    ...vitest.projects.map((/** @type {any} */ { config }) => config),
  ])) {
    applyWorkerLimit(config, vitest.config.maxWorkers);
    config.includeTaskLocation = true;
    if (overridesPattern) config.testNamePattern = undefined;
    if (config.testNamePattern || config.tagsFilter?.length) send({ type: 'filter' });
    if (isCollecting()) prepareForCollecting(config);
    if (updatesPicks) config.snapshotOptions.updateSnapshot = 'new'; // update.mjs turns it on again
    if (isNarrowed() && !config.browser?.enabled) {
      const names = updatesPicks ? ['select.mjs', 'update.mjs'] : ['select.mjs'];
      config.setupFiles = [...names.map((name) => join(__dirname, name)), ...config.setupFiles];
    }
    if (hasTimeout() && !config.browser?.enabled)
      config.setupFiles = [join(__dirname, 'announce.mjs'), ...config.setupFiles];
    if (debugPort !== undefined) prepareForDebugger(config, vitest.version);
  }
  for (const project of vitest.projects) {
    // For an environment such as jsdom, Vite loads only files that it may serve.
    project.vite.config.server.fs.allow.push(__dirname);
    if (isNarrowed() && project.config.browser?.enabled) selectInBrowser(project);
  }
  await startCoverage(vitest);
}

/** @param {any} vitest one that jtr's command has started */
async function configure(vitest) {
  selectFiles(vitest);
  await applyRequest(vitest);
  if (!isCollecting()) await restoreReporters(vitest);
}

module.exports = { applyRequest, checkFiles, configure };
