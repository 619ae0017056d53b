// Amends a Vitest that is about to run: its files, its workers and its reporters.
const { readFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { dirname, join, resolve } = require('node:path');
const { pathToFileURL } = require('node:url');
const { send } = require('../shared/channel.cjs');
const {
  debugPort,
  isNarrowed,
  isNarrowedUpdate,
  isRequested,
  isUpdate,
  limitWorkers,
  noteUpdate,
} = require('../shared/request.cjs');
const { endOutputAfterExit } = require('../shared/workers.cjs');
const { startCoverage } = require('./coverage.cjs');
const hooks = require('./hooks.cjs');
const { guardModuleCache } = require('./module-cache.cjs');

const POOL_LIMITS = ['maxThreads', 'minThreads', 'maxForks', 'minForks'];

/** File arguments match by substring, and thousands of them take Vitest half a minute. @param {any} vitest */
function selectFiles({ specifications }) {
  hooks.files.wrap(
    specifications,
    'getRelevantTestSpecifications',
    (findAll) =>
      async (/** @type {unknown[]} */ ...args) => {
        const found = await findAll.apply(specifications, args);
        return found.filter((/** @type {any} */ { moduleId }) => isRequested(moduleId));
      },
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
    refuseUpdate('In browser mode whole files run', 'Update the whole file instead.');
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

endOutputAfterExit((child) => 'send' in child);

const besideVitest = createRequire(process.argv[1]);
/** @param {string} path */
const importFile = (path) => import(pathToFileURL(path).href);

async function builtInReporters() {
  const folder = join(dirname(besideVitest.resolve('vitest/package.json')), 'dist');
  /** @param {string} name */
  const mapIn = (name) =>
    importFile(join(folder, name)).then(
      (module) => module.ReportersMap,
      () => undefined,
    );
  return (await mapIn('node.js')) ?? (await mapIn('reporters.js'));
}

/** Vitest 5 keeps no trace of them, so a config that names any is loaded again. @param {any} vite */
async function configuredReporters({ test, configFile, configFileDependencies, mode, root }) {
  const isOurs = (/** @type {any} */ entry) =>
    /^data:.*%2Fvitest%2Freporter/i.test(String(entry?.[0]));
  if (![test?.reporters].flat().some(isOurs)) return test?.reporters;
  const files = configFile ? [configFile, ...configFileDependencies] : [];
  if (!files.some((file) => readFileSync(file, 'utf8').includes('reporters'))) return undefined;
  const { loadConfigFromFile } = await importFile(besideVitest.resolve('vite'));
  const loaded = await loadConfigFromFile({ command: 'serve', mode }, configFile, root, 'silent');
  return loaded?.config.test?.reporters;
}

/** A reporter of the config, unless it is a built-in one for the terminal. @param {any} vitest @param {any} entry @param {any} builtIn the classes by name */
async function createReporter(vitest, entry, builtIn) {
  const [name, options = {}] = Array.isArray(entry) ? entry : [entry];
  if (typeof name !== 'string') return name;
  if (name === 'html') return new (await vitest.import('@vitest/ui/reporter')).default(options);
  const BuiltIn = builtIn[name];
  if (!BuiltIn) {
    const module = await vitest.import(
      name.startsWith('.') ? resolve(vitest.config.root, name) : name,
    );
    return new module.default(options);
  }
  const { outputFile } = vitest.config;
  const file =
    options.outputFile ?? (typeof outputFile === 'string' ? outputFile : outputFile?.[name]);
  return name === 'blob' || (file && ['json', 'junit'].includes(name))
    ? new BuiltIn(options)
    : undefined;
}

/** `--reporter` replaced the config's reporters; this brings them back. @param {any} vitest */
async function restoreReporters(vitest) {
  if (vitest.reporters?.length > 1) return; // the user's own flag replaced them too
  try {
    const entries = [(await configuredReporters(vitest.vite.config)) ?? []].flat();
    if (entries.length === 0) return;
    const builtIn = await builtInReporters();
    if (!hooks.reporters.check(builtIn && Array.isArray(vitest.reporters))) return;
    for (const entry of entries) {
      const reporter = await createReporter(vitest, entry, builtIn);
      await reporter?.onInit?.(vitest);
      if (reporter) vitest.reporters.push(reporter);
    }
  } catch (error) {
    send({ type: 'notice', text: `The reporters of the Vitest config were left out: ${error}` });
  }
}

/** @param {any} vitest */
async function configure(vitest) {
  selectFiles(vitest);
  guardModuleCache(vitest);
  const updatesPicks = isUpdateOfPicks(vitest.config);
  for (const config of new Set([
    vitest.config,
    ...vitest.projects.map((/** @type {any} */ { config }) => config),
  ])) {
    applyWorkerLimit(config, vitest.config.maxWorkers);
    config.includeTaskLocation = true;
    if (updatesPicks) config.snapshotOptions.updateSnapshot = 'new'; // update.mjs turns it on again
    if (isNarrowed() && !config.browser?.enabled) {
      const names = updatesPicks ? ['select.mjs', 'update.mjs'] : ['select.mjs'];
      config.setupFiles = [...names.map((name) => join(__dirname, name)), ...config.setupFiles];
    }
    if (debugPort !== undefined) prepareForDebugger(config, vitest.version);
  }
  // For an environment such as jsdom, Vite loads only files that it may serve.
  for (const { vite } of vitest.projects) vite.config.server.fs.allow.push(__dirname);
  await startCoverage(vitest);
  await restoreReporters(vitest);
}

module.exports = { checkFiles, configure };
