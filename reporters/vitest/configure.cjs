// Amends a Vitest that is about to run: its files, its workers and its reporters.
const { createRequire } = require('node:module');
const { dirname, join, resolve } = require('node:path');
const { pathToFileURL } = require('node:url');
const { send } = require('../shared/channel.cjs');
const { isNarrowed, isRequested, limitWorkers } = require('../shared/request.cjs');

const POOL_LIMITS = [
  ['maxThreads', 'minThreads'],
  ['maxForks', 'minForks'],
];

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
    for (const name of POOL_LIMITS.flat()) pool[name] &&= limitWorkers(pool[name]);
  }
}

/** @param {string} name */
async function builtInReporter(name) {
  const folder = dirname(createRequire(process.argv[1]).resolve('vitest/package.json'));
  /** @param {string} module */
  const reportersOf = async (module) =>
    (await import(pathToFileURL(join(folder, 'dist', module)).href)).ReportersMap;
  return ((await reportersOf('node.js')) ?? (await reportersOf('reporters.js')))[name];
}

/** A reporter of the config, unless it is a built-in one for the terminal. @param {any} vitest @param {any} entry */
async function createReporter(vitest, entry) {
  const [name, options = {}] = Array.isArray(entry) ? entry : [entry];
  if (typeof name !== 'string') return name;
  if (name === 'html') return undefined; // it would serve no part of the report that jtr ran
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
  const configured = vitest.vite.config.test?.reporters ?? [];
  for (const entry of Array.isArray(configured) ? configured : [configured]) {
    try {
      const reporter = await createReporter(vitest, entry);
      await reporter?.onInit?.(vitest);
      if (reporter) vitest.reporters.push(reporter);
    } catch (error) {
      send({ type: 'notice', text: `A reporter of the Vitest config was left out: ${error}` });
    }
  }
}

/** @param {any} vitest */
async function configure(vitest) {
  selectFiles(vitest);
  for (const config of new Set([
    vitest.config,
    ...vitest.projects.map((/** @type {any} */ { config }) => config),
  ])) {
    applyWorkerLimit(config, vitest.config.maxWorkers);
    config.includeTaskLocation = true;
    if (isNarrowed && !config.browser?.enabled) {
      config.setupFiles = [join(__dirname, 'select.mjs'), ...config.setupFiles];
    }
  }
  await restoreReporters(vitest);
}

module.exports = { configure };
