// Vitest keeps transformed modules on disk, by their text and the config's. But the result also has
// their imports resolved, and depends on compilers' settings and on whatever the config and the plugins
// read. So each entry names those, with a digest. One whose digest differs is transformed and saved
// again, for runs without jtr too.
const { createHash } = require('node:crypto');
const { readdirSync, readFileSync, statSync } = require('node:fs');
const { dirname } = require('node:path');
const { unobserved } = require('../record/calls.cjs');
const { mayBeLater } = require('../warm/early-loads.cjs');
const hooks = require('./hooks.cjs');
const { configured, isRecording } = require('./inputs.cjs');
const { graphOf } = require('./module-graph.cjs');
const { attempt, settingsIn } = require('./settings.cjs');

/**
 * @typedef {Record<string, any>} Inputs a recording's JSON
 * @typedef {{ inputs: Inputs, imports: [string, string | undefined][], digest: string }} Origin
 */

// Style sheets and the like have other files inlined, which they find by rules of their own.
const SELF_CONTAINED = /\.([cm]?[jt]sx?|json|vue|svelte)$/;
// Vitest empties its cache after an install.
const INSTALLED = /[\\/]node_modules($|[\\/])/;

const variablesAtStart = unobserved(() => ({ ...process.env }));

/** @param {string} id */
function isSelfContained(id) {
  const [file, query = ''] = id.split('?');
  return SELF_CONTAINED.test(file) && !query.includes('type=style');
}

/**
 * A plugin keeps the parts of a component, such as its styles, until it transforms the file again.
 * A warm runner may have seen another text of it.
 * @param {string} file
 */
const mayHaveStaleParts = (file) =>
  /\.(vue|svelte)$/.test(file) &&
  mayBeLater(attempt(() => statSync(file).ctimeMs) ?? Infinity, performance.timeOrigin);

/** @param {unknown} value */
const digestOf = (value) => createHash('sha1').update(JSON.stringify(value)).digest('base64');

/** Says what the inputs are like now. For one run. */
class Digester {
  /** @type {Map<string, string>} by a path and its stamp */
  #contents = new Map();
  /** @type {Map<string, string>} by folder */
  #settings = new Map();
  /** @type {Map<unknown, string | undefined>} by Vite's config */
  #configs = new Map();

  /** @param {string} list @param {string} path @param {number} sinceMs */
  #stateOf(list, path, sinceMs) {
    const stat = attempt(() => statSync(path, { throwIfNoEntry: false }));
    if (!stat || list === 'probed') return String(stat?.isDirectory());
    const isListing = stat.isDirectory() && list === 'listed';
    if (!stat.isFile() && !isListing) return 'other';
    if (mayBeLater(stat.ctimeMs, sinceMs)) return undefined;
    const key = `${stat.ctimeMs} ${stat.size} ${path}`;
    const read = () => (isListing ? readdirSync(path).sort() : readFileSync(path, 'latin1'));
    if (!this.#contents.has(key)) this.#contents.set(key, digestOf(attempt(read) ?? null));
    return this.#contents.get(key);
  }

  /**
   * Nothing if they cannot be vouched for, as when one may have changed after it was read.
   * @param {Inputs} inputs @param {NodeJS.ProcessEnv} variables @param {number} sinceMs
   */
  #digestInputs(inputs, variables, sinceMs) {
    if (inputs.incomplete || inputs.awaits) return undefined;
    const states = [];
    for (const list of ['modules', 'read', 'probed', 'listed']) {
      for (const path of inputs[list] ?? []) {
        if (INSTALLED.test(path)) continue;
        const state = this.#stateOf(list, path, sinceMs);
        if (state === undefined) return undefined;
        states.push(`${path} ${state}`);
      }
    }
    const names = Object.keys(variables).filter((name) => !name.startsWith('JTR_'));
    const prefixed = names.filter((name) =>
      inputs.variablePrefixes?.some((/** @type {string} */ prefix) => name.startsWith(prefix)),
    );
    for (const name of [...(inputs.variables ?? []), ...prefixed])
      if (variables[name] !== undefined) states.push(`${name}=${variables[name]}`);
    return digestOf([states.sort(), inputs.variableNames && names.sort()]);
  }

  /** @param {string} folder @returns {string} */
  #digestSettings(folder) {
    let digest = this.#settings.get(folder);
    if (digest) return digest;
    const { texts, isTop } = settingsIn(folder);
    digest = digestOf([...texts.values(), isTop ? '' : this.#digestSettings(dirname(folder))]);
    this.#settings.set(folder, digest);
    return digest;
  }

  /** @param {any} config Vite's */
  #digestConfig(config) {
    if (!this.#configs.has(config)) {
      const digest = this.#digestInputs(
        configured.toJSON(),
        variablesAtStart,
        performance.timeOrigin,
      );
      this.#configs.set(config, digest && digestOf([config.define, config.env, digest]));
    }
    return this.#configs.get(config);
  }

  /** @param {any} config Vite's @param {string} file @param {Inputs} inputs @param {number} sinceMs */
  digest(config, file, inputs, sinceMs) {
    const parts = unobserved(() => [
      this.#digestConfig(config),
      this.#digestInputs(inputs, process.env, sinceMs),
      this.#digestSettings(dirname(file)),
    ]);
    return parts.includes(undefined) ? undefined : digestOf(parts);
  }
}

/** One module's entry. */
class Entry {
  #environment;
  #graph;
  #module;
  #digester;
  isFresh = false;

  /** @param {any} environment Vite's @param {string} id @param {Digester} digester */
  constructor(environment, id, digester) {
    this.#environment = environment;
    this.#graph = graphOf(environment);
    this.#module = this.#graph.moduleOf(id);
    this.#digester = digester;
  }

  /** @param {Inputs} inputs @param {number} sinceMs */
  #digest(inputs, sinceMs) {
    if (this.#graph.flaw) return undefined;
    return this.#digester.digest(this.#environment.config, this.#module.name, inputs, sinceMs);
  }

  /** For a module that was just transformed. @param {number} sinceMs @returns {Origin | undefined} */
  describe(sinceMs) {
    const inputs = this.#module.making.flatten().toJSON();
    const digest = this.#digest(inputs, sinceMs);
    return digest ? { inputs, imports: [...this.#module.imports], digest } : undefined;
  }

  /** If the saved module may be used, its inputs become this run's. @param {Origin | undefined} origin */
  async check(origin) {
    if (!origin?.digest || origin.digest !== this.#digest(origin.inputs, Infinity)) return false;
    if (mayHaveStaleParts(this.#module.name)) return false;
    const holds = async (/** @type {Origin['imports'][0]} */ [specifier, id]) =>
      (await this.#graph.resolveAgain(this.#module, specifier)) === (id ?? undefined);
    this.isFresh = (await Promise.all(origin.imports.map(holds))).every(Boolean);
    if (this.isFresh) this.#module.making.absorb(origin.inputs);
    return this.isFresh;
  }
}

/** @type {WeakSet<object>} */
const guarded = new WeakSet();

/** @param {any} vitest */
function guardModuleCache(vitest) {
  const isOn = [vitest, ...vitest.projects].some(
    ({ config }) => config.fsModuleCache ?? config.experimental?.fsModuleCache,
  );
  if (!isOn || guarded.has(vitest)) return;
  guarded.add(vitest);
  const cache = vitest.cache?._modules ?? vitest._fsCache;
  const {
    generateCachePath,
    getCachedModule,
    readCachedFileConcurrently,
    saveCachedModule,
    toBase64,
  } = cache ?? {};
  hooks.moduleCache.check(
    generateCachePath &&
      getCachedModule &&
      readCachedFileConcurrently &&
      saveCachedModule &&
      toBase64,
  );

  const startMs = Date.now();
  const digester = new Digester();
  /** Those that can be trusted, by path. @type {Map<string, Entry>} */
  const entries = new Map();
  /** @type {Origin | undefined} */
  let saved;

  Object.assign(cache, {
    /** @param {any[]} args */
    generateCachePath(...args) {
      const path = generateCachePath.apply(cache, args);
      const [environment, id] = args.slice(-3);
      if (path && isSelfContained(String(id)) && isRecording() && environment?.pluginContainer)
        entries.set(path, new Entry(environment, id, digester));
      return path;
    },
    /** @param {string} path */
    async readCachedFileConcurrently(path) {
      const stored = await readCachedFileConcurrently.call(cache, path);
      return (await entries.get(path)?.check(stored?.meta?.jtr)) ? stored : undefined;
    },
    /** An entry that Vitest read in some other way is not trusted. @param {string} path */
    async getCachedModule(path) {
      const module = await getCachedModule.call(cache, path);
      return entries.get(path)?.isFresh ? module : undefined;
    },
    /** @param {string} path @param {unknown[]} rest */
    saveCachedModule(path, ...rest) {
      saved = entries.get(path)?.describe(startMs);
      return saveCachedModule.call(cache, path, ...rest); // which calls toBase64 before it waits
    },
    /** @param {object} meta */
    toBase64: (meta) => toBase64.call(cache, { ...meta, jtr: saved }),
  });
}

module.exports = { guardModuleCache, isSelfContained };
