// Turns coverage on for Rstest, and has its provider convert each file's share.
const { AsyncLocalStorage } = require('node:async_hooks');
const { readFileSync, writeFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { join } = require('node:path');
const { pathToFileURL } = require('node:url');
const {
  deliver,
  flagValues,
  newFolder,
  newPath,
  request,
  saveIstanbul,
  sayProviderIsMissing,
} = require('../shared/coverage.cjs');
const { isWhole, paths } = require('../shared/request.cjs');
const hooks = require('./hooks.cjs');

/**
 * Rstest hands a file's counts to the provider, and then the rest of its result to the reporters.
 * Only the chain of calls links the two.
 * @type {AsyncLocalStorage<string>} the path of the saved counts
 */
const counts = new AsyncLocalStorage();
/** @type {Map<string, import('../shared/channel.cjs').FilePlace>} by the path of its counts */
const files = new Map();
let savedCounts = 0;

/** Call it with each file's result. @param {import('../shared/channel.cjs').FilePlace} file */
function claimCounts(file) {
  const path = counts.getStore();
  if (path && !files.has(path)) files.set(path, file);
}

/** @param {any} prototype the provider's @param {boolean} shared */
function amendProvider(prototype, shared) {
  const { generateReports, mergeRawCoverage } = prototype;
  if (mergeRawCoverage) {
    // Or workers would leave out the locations that an earlier file has sent.
    prototype.getKnownCoverageStructures = () => [];
    /** @param {unknown} map @param {unknown} raw */
    prototype.mergeRawCoverage = function (map, raw) {
      const path = newPath();
      writeFileSync(path, JSON.stringify(raw));
      savedCounts++;
      counts.enterWith(path);
      return mergeRawCoverage.call(this, map, raw);
    };
  }

  /** @param {any} whole has only the sources that the config includes */
  prototype.generateReports = async function (whole) {
    /** @param {unknown} map */
    const convert = async (map) => {
      const reportsDirectory = newFolder();
      this.options = { ...this.options, reportsDirectory, reporters: ['json'] };
      await generateReports.call(this, map);
      const text = readFileSync(join(reportsDirectory, 'coverage-final.json'), 'utf8');
      return saveIstanbul(JSON.parse(text));
    };
    const included = new Set(whole.files());
    // Counts that no file claimed show that the chain of calls no longer links the two.
    const isLinked = savedCounts === files.size && (savedCounts > 0 || included.size === 0);
    for (const [path, file] of hooks.coverage.check(isLinked) ? files : []) {
      await deliver({ ...file, shared }, () => {
        const map = this.createCoverageMap();
        mergeRawCoverage.call(this, map, JSON.parse(readFileSync(path, 'utf8')));
        map.filter((/** @type {string} */ source) => included.has(source));
        return convert(map);
      });
    }
    await deliver(undefined, () => convert(whole));
  };
}

/** The config's options, with the flags applied as Rstest applies them. @param {any} options */
function withFlags(options = {}) {
  const [provider, include, exclude, allowExternal] = [
    'provider',
    'include',
    'exclude',
    'allowExternal',
  ].map((name) => flagValues(`--coverage.${name}`));
  return {
    ...options,
    provider: provider.at(-1) ?? options.provider ?? 'istanbul',
    ...(include.length > 0 && { include }),
    ...(exclude.length > 0 && { exclude: [...(options.exclude ?? []), ...exclude] }),
    ...(allowExternal.length > 0 && { allowExternal: allowExternal.at(-1) !== 'false' }),
  };
}

/**
 * What to add to the config.
 * @param {any} config @param {string} root @param {string} version Rstest's
 */
async function coverageConfig(config, root, version) {
  // Thresholds are meant for all of the tests.
  const own = { ...config.coverage, ...(!isWhole() && { thresholds: undefined }) };
  if (!request) return { coverage: own };
  const options = withFlags(own);
  const name = `@rstest/coverage-${options.provider}`;
  let entry;
  try {
    entry = createRequire(join(root, 'package.json')).resolve(name);
  } catch {
    // Providers are not released for every patch.
    sayProviderIsMissing('Rstest', name, version.split('.').slice(0, 2).join('.'));
    return { coverage: { enabled: false } };
  }
  const { CoverageProvider } = await import(pathToFileURL(entry).href);
  if (!hooks.provider.check(CoverageProvider?.prototype.generateReports))
    return { coverage: { enabled: false } };
  const isolate = request.args.includes('--no-isolate')
    ? false
    : (flagValues('--isolate').at(-1) ?? config.isolate);
  amendProvider(CoverageProvider.prototype, paths.length > 1 && String(isolate) === 'false');
  const { changed: _changed, ...kept } = options;
  return {
    coverage: { ...kept, enabled: true, reportOnFailure: true, reportsDirectory: newFolder() },
  };
}

module.exports = { claimCounts, coverageConfig };
