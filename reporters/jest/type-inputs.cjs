// To check one module, ts-jest reads all of the project's. Only those whose types the module imports count
// for the tests that load it. Declarations that need no import count for every test.
const { readFileSync } = require('node:fs');
const { dirname, normalize, resolve } = require('node:path');
const { unobserved } = require('../record/calls.cjs');
const hooks = require('./hooks.cjs');
const { isInstalled } = require('./import-inputs.cjs');

/** @typedef {InstanceType<typeof import('../record/recording.cjs').Recording>} Recorded */

const USES_TS_JEST = /[\\/](ts-jest|jest-preset-angular)[\\/]/;
const SOURCE = /\.[cm]?[jt]sx?$/;
const IS_MODULE = /^(import|export)\b/m;
const DECLARES_FOR_ALL = /\b(declare\s+(global|module)|export\s+as\s+namespace)\b|<reference\s/;

/** @type {any} ts-jest's class, once it has loaded */
let Transformer;
/** @type {Map<any, TypeChecks>} by ts-jest's config */
const checksByConfig = new Map();

/** @param {string} path */
function textOf(path) {
  try {
    return unobserved(() => readFileSync(path, 'utf8'));
  } catch {
    return undefined;
  }
}

/** Whether a source's declarations need no import. @param {string} text */
const declaresForAll = (text) => !IS_MODULE.test(text) || DECLARES_FOR_ALL.test(text);

class TypeChecks {
  /** @type {Map<string, [import('../record/recording.cjs').List, string][]>} */
  #imports = new Map();
  /** @type {WeakMap<Recorded, Set<string>>} */
  #added = new WeakMap();
  #configSet;
  #resolutions;

  /** @param {any} configSet */
  constructor(configSet) {
    this.#configSet = configSet;
    const { compilerModule: ts, cwd, parsedTsConfig } = configSet;
    this.#resolutions = ts.createModuleResolutionCache(cwd, String, parsedTsConfig.options);
  }

  /**
   * Whether this use was part of reading the project, and needs no further place.
   * @param {import('./transform-cache.cjs').Use} use @param {Recorded | undefined} job
   */
  explains([list, path], job) {
    const { isolatedModules } = this.#configSet;
    // A new file may declare something for all, but is no reason to transform everything again.
    if (list === 'listed' && !isolatedModules) job?.add(list, path);
    if (list === 'listed') return true;
    if ((list !== 'read' && list !== 'probed') || isInstalled(path) || !SOURCE.test(path))
      return false;
    const text = isolatedModules ? undefined : textOf(path);
    if (text === undefined) return true;
    if (!declaresForAll(text)) {
      job?.add('typed', path);
      return true;
    }
    if (job) this.addImports(path, job);
    return false;
  }

  /** @param {string} path */
  #importsOf(path) {
    const { compilerModule: ts, parsedTsConfig } = this.#configSet;
    /** @type {[import('../record/recording.cjs').List, string][]} */
    const uses = [];
    for (const { fileName } of ts.preProcessFile(textOf(path) ?? '', true, true).importedFiles) {
      const { options } = parsedTsConfig;
      const { resolvedModule } = unobserved(() =>
        ts.resolveModuleName(fileName, path, options, ts.sys, this.#resolutions),
      );
      const isRelative = fileName.startsWith('.');
      if (resolvedModule) uses.push(['modules', normalize(resolvedModule.resolvedFileName)]);
      else if (isRelative) uses.push(['modules', resolve(dirname(path), fileName)]);
      if (!isRelative) uses.push(['specifiers', fileName]);
    }
    return uses;
  }

  /** Adds what the module imports, also for its types alone. @param {string} first @param {Recorded} recording */
  addImports(first, recording) {
    if (this.#configSet.isolatedModules) return;
    const added = this.#added.get(recording) ?? new Set();
    this.#added.set(recording, added);
    const paths = [first];
    for (const path of paths) {
      if (added.has(path) || isInstalled(path)) continue;
      added.add(path);
      const uses = this.#imports.get(path) ?? this.#importsOf(path);
      this.#imports.set(path, uses);
      for (const [list, name] of uses) {
        recording.add(list, name);
        if (list === 'modules') paths.push(name);
      }
    }
  }
}

/**
 * Nothing unless ts-jest transforms this module.
 * @param {any} config Jest's @param {string} transformer its path @param {string} path
 */
function typeChecksOf(config, transformer, path) {
  const isSure = USES_TS_JEST.test(transformer);
  const mayBeWrapped = Transformer && !isInstalled(transformer) && /\.[cm]?tsx?$/.test(path);
  if (!isSure && !mayBeWrapped) return undefined;
  const { configSet } =
    Transformer?._cachedConfigSets?.find(
      (/** @type {any} */ cached) => cached.jestConfig?.value?.id === config.id,
    ) ?? {};
  if (!isSure && !configSet) return undefined;
  if (!hooks.types.check(configSet?.compilerModule && configSet.parsedTsConfig)) return undefined;
  if (!checksByConfig.has(configSet)) checksByConfig.set(configSet, new TypeChecks(configSet));
  return checksByConfig.get(configSet);
}

module.exports = {
  declaresForAll,
  /** A warm runner must read the imports again in each run. */
  forgetTypeImports: () => checksByConfig.clear(),
  /** @param {any} exported by ts-jest's module for its transformer */
  noteTsJest(exported) {
    Transformer ??= exported?.TsJestTransformer;
  },
  typeChecksOf,
};
