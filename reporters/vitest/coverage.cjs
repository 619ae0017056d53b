// Turns coverage on in a Vitest that is about to run, and has its provider convert each file's share.
const { createHash } = require('node:crypto');
const { readFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { join, resolve, sep } = require('node:path');
const {
  deliver,
  isOwnFile,
  newFolder,
  request,
  saveIstanbul,
  sayProviderIsMissing,
  sendCalls,
  sendNotice,
} = require('../shared/coverage.cjs');
const { isWhole, mayRetry } = require('../shared/request.cjs');
const { sendLeftCalls, writeSettings } = require('./calls-exchange.cjs');
const hooks = require('./hooks.cjs');
const { sharesModules } = require('./isolation.cjs');

const KEPT_CONVERSIONS = 4;
const NODE_POOLS = ['forks', 'threads', 'vmForks', 'vmThreads'];

/** @param {string} name @param {string} root */
function isInstalled(name, root) {
  return [join(root, 'package.json'), process.argv[1]].some((from) => {
    try {
      return Boolean(createRequire(from).resolve(name));
    } catch {
      return false;
    }
  });
}

/** Whether a worker can tell the calls of each test. @param {any} config */
const followsCalls = (config) =>
  NODE_POOLS.includes(config.pool) && !config.browser?.enabled && !sharesModules(config);

/** @param {any} vitest @param {string} provider */
function followCalls(vitest, provider) {
  writeSettings({
    provider,
    namesProjects: vitest.projects.length > 1,
    rangesAreBranches: Number.parseInt(vitest.version, 10) < 4,
  });
  for (const { config } of vitest.projects)
    if (followsCalls(config))
      config.setupFiles = [join(__dirname, 'calls.mjs'), ...config.setupFiles];
}

/**
 * The map that the provider itself uses; null for a module that it leaves out.
 * @param {any} provider @param {any} project @param {string | undefined} environment @param {string} id
 */
async function sourceMapOf(provider, project, environment, id) {
  const isV8 = provider.name === 'v8';
  const isKnown = isV8
    ? provider.isIncluded && provider.transformFile
    : provider.getInputSourceMaps;
  if (!hooks.maps.report(isKnown)) return undefined;
  if (!isV8) return provider.getInputSourceMaps(project, environment)?.get(id);
  if (!provider.isIncluded(id)) return null;
  const path = id.replaceAll(sep, '/');
  return (await provider.transformFile(path, project, environment, true))?.map ?? undefined;
}

/**
 * The V8 provider parses a source for each conversion, and most test files run most sources alike.
 * @param {any} provider
 */
function rememberConversions(provider) {
  const { remapCoverage } = provider;
  if (!remapCoverage) return;
  /** @type {Map<string, Map<string, string>>} by source, with the last used last */
  const kept = new Map();
  /** @param {string} url @param {number} offset @param {{ code: string }} source @param {unknown} functions */
  provider.remapCoverage = async function (url, offset, source, functions) {
    const key = createHash('sha1')
      .update(JSON.stringify([offset, source.code, functions]))
      .digest('hex');
    const known = kept.get(url) ?? new Map();
    kept.set(url, known);
    const json =
      known.get(key) ??
      JSON.stringify(await remapCoverage.call(this, url, offset, source, functions));
    known.delete(key);
    known.set(key, json);
    if (known.size > KEPT_CONVERSIONS) known.delete(known.keys().next().value);
    return JSON.parse(json);
  };
}

/** @param {any} vitest @param {any} provider */
function reportEachFile(vitest, provider) {
  const { generateCoverage, onAfterSuiteRun } = provider;
  let queue = Promise.resolve();

  /** @param {{ testFiles: string[], projectName?: string, environment?: string }} suite */
  provider.onAfterSuiteRun = (suite) => {
    onAfterSuiteRun.call(provider, suite);
    // The same provider, as if nothing else had run.
    const alone = Object.create(provider);
    Object.assign(alone, { coverageFiles: new Map(), pendingPromises: [] });
    alone.options = { ...provider.options, cleanOnRerun: true };
    onAfterSuiteRun.call(alone, suite);
    const project = vitest.getProjectByName(suite.projectName ?? '');
    const { config } = project;
    const owner = {
      file: resolve(config.root, suite.testFiles[0]),
      project: vitest.projects.length > 1 ? suite.projectName : undefined,
      shared: suite.testFiles.length > 1 || sharesModules(config),
    };
    const file = { file: owner.file, project: owner.project };
    if (!followsCalls(config)) sendCalls(file);
    const mapOf = (/** @type {string} */ id) =>
      sourceMapOf(provider, project, suite.environment, id);
    const convert = async () => {
      await sendLeftCalls(file, mapOf);
      return saveIstanbul(await generateCoverage.call(alone, { allTestsRun: false }));
    };
    queue = queue.then(() => deliver(owner, convert));
  };

  provider.generateCoverage = async () => {
    // Workers that are threads have turned it off for this one too.
    if (provider.name === 'v8') require('../shared/v8-meter.cjs').allowOptimizing(true);
    await queue;
    let map = provider.createCoverageMap();
    await deliver(undefined, async () => {
      map = await generateCoverage.call(provider, { allTestsRun: true });
      map.filter((/** @type {string} */ path) => !isOwnFile(path));
      return saveIstanbul(map);
    });
    return map;
  };
}

/** Reports only on all files together. @param {any} provider */
function reportTotal(provider) {
  const { options, reportCoverage } = provider;
  options.reporter = [['json', {}]];
  /** @param {unknown[]} args */
  provider.reportCoverage = (...args) =>
    deliver(undefined, async () => {
      await reportCoverage.apply(provider, args);
      const path = join(options.reportsDirectory, 'coverage-final.json');
      return saveIstanbul(JSON.parse(readFileSync(path, 'utf8')));
    });
}

exports.isInstalled = isInstalled;

/** Thresholds are meant for all of the tests. Call it once the files are chosen. @param {any} vitest */
exports.limitThresholds = ({ config, coverageProvider }) => {
  if (!isWhole() && coverageProvider?.options) coverageProvider.options.thresholds = undefined;
  if (mayRetry() && coverageProvider?.options) config.coverage.reportOnFailure = true;
};

/** @param {any} vitest */
exports.startCoverage = async (vitest) => {
  if (!request) return;
  const { provider = 'v8' } = vitest.config.coverage;
  const name = `@vitest/coverage-${provider}`;
  if (provider === 'custom')
    return sendNotice('jtr cannot read a custom coverage provider, so Vitest runs without it.');
  if (!isInstalled(name, vitest.config.root))
    return sayProviderIsMissing('Vitest', name, vitest.version);

  if (!hooks.provider.check(vitest.initCoverageProvider)) return;

  const configs = [vitest, ...vitest.projects].map(({ config }) => config.coverage);
  const settings = { provider, reportsDirectory: newFolder(), reporter: [], reportOnFailure: true };
  for (const config of configs)
    Object.assign(config, settings, { enabled: true, changed: undefined });
  try {
    // Vitest 3 has noted that there is none.
    if (Object.hasOwn(vitest, 'coverageProvider')) vitest.coverageProvider = undefined;
    await vitest.initCoverageProvider();
    await vitest.coverageProvider.clean(false);
  } catch (error) {
    for (const config of configs) config.enabled = false;
    return sendNotice(`${name} could not start, so Vitest runs without coverage: ${error}`);
  }
  // Before 2.1 a provider is not told which test file it measured.
  const isOld = /^([01]|2\.0)\./.test(vitest.version);
  if (isOld || !hooks.coverage.check(vitest.coverageProvider.coverageFiles instanceof Map))
    return reportTotal(vitest.coverageProvider);
  followCalls(vitest, provider);
  rememberConversions(vitest.coverageProvider);
  reportEachFile(vitest, vitest.coverageProvider);
};
