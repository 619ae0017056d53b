// Amends a Vitest that is about to run: its files, its workers and its reporters.
const { readFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { dirname, join, resolve } = require('node:path');
const { pathToFileURL } = require('node:url');
const { send } = require('../shared/channel.cjs');
const { debugPort, isNarrowed, isRequested, limitWorkers } = require('../shared/request.cjs');
const { endOutputAfterExit } = require('../shared/workers.cjs');
const { startCoverage } = require('./coverage.cjs');
const { guardModuleCache } = require('./module-cache.cjs');

const POOL_LIMITS = ['maxThreads', 'minThreads', 'maxForks', 'minForks'];

/** File arguments match by substring, and thousands of them take Vitest half a minute. @param {any} vitest */
function selectFiles({ specifications }) {
  const findAll = specifications.getRelevantTestSpecifications.bind(specifications);
  specifications.getRelevantTestSpecifications = async (/** @type {unknown[]} */ ...args) =>
    (await findAll(...args)).filter((/** @type {any} */ { moduleId }) => isRequested(moduleId));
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

/** @param {string} name */
async function builtInReporter(name) {
  const folder = join(dirname(besideVitest.resolve('vitest/package.json')), 'dist');
  const reporters =
    (await importFile(join(folder, 'node.js'))).ReportersMap ??
    (await importFile(join(folder, 'reporters.js'))).ReportersMap;
  return reporters[name];
}

/** Vitest 5 keeps no trace of them, so a config that names any is loaded again. @param {any} vite */
async function configuredReporters({ test, configFile, configFileDependencies, mode, root }) {
  const isOurs = (/** @type {any} */ entry) => String(entry?.[0]).endsWith('/vitest/reporter.mjs');
  if (![test?.reporters].flat().some(isOurs)) return test?.reporters;
  const files = configFile ? [configFile, ...configFileDependencies] : [];
  if (!files.some((file) => readFileSync(file, 'utf8').includes('reporters'))) return undefined;
  const { loadConfigFromFile } = await importFile(besideVitest.resolve('vite'));
  const loaded = await loadConfigFromFile({ command: 'serve', mode }, configFile, root, 'silent');
  return loaded?.config.test?.reporters;
}

/** A reporter of the config, unless it is a built-in one for the terminal. @param {any} vitest @param {any} entry */
async function createReporter(vitest, entry) {
  const [name, options = {}] = Array.isArray(entry) ? entry : [entry];
  if (typeof name !== 'string') return name;
  if (name === 'html') return new (await vitest.import('@vitest/ui/reporter')).default(options);
  const BuiltIn = await builtInReporter(name);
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
  if (vitest.reporters.length > 1) return; // the user's own flag replaced them too
  try {
    for (const entry of [(await configuredReporters(vitest.vite.config)) ?? []].flat()) {
      const reporter = await createReporter(vitest, entry);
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
  for (const config of new Set([
    vitest.config,
    ...vitest.projects.map((/** @type {any} */ { config }) => config),
  ])) {
    applyWorkerLimit(config, vitest.config.maxWorkers);
    config.includeTaskLocation = true;
    if (isNarrowed() && !config.browser?.enabled) {
      config.setupFiles = [join(__dirname, 'select.mjs'), ...config.setupFiles];
    }
    if (debugPort !== undefined) prepareForDebugger(config, vitest.version);
  }
  // For an environment such as jsdom, Vite loads only files that it may serve.
  for (const { vite } of vitest.projects) vite.config.server.fs.allow.push(__dirname);
  await startCoverage(vitest);
  await restoreReporters(vitest);
}

module.exports = { configure };
