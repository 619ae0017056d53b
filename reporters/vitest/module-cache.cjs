// Vitest keeps transformed modules on disk, by their text and the config's. But the result also has
// their imports resolved, and depends on compilers' settings. So each entry gets a digest of those,
// and one whose digest differs is transformed and saved again, for runs without jtr too.
const { createHash } = require('node:crypto');
const { readdirSync, readFileSync, realpathSync, statSync } = require('node:fs');
const { dirname, join, resolve } = require('node:path');
const hooks = require('./hooks.cjs');

const SETTINGS =
  /^(package\.json|[jt]sconfig.*\.json|\.(babelrc|swcrc|browserslistrc).*|(babel|svelte)\.config\..*)$/;
// Style sheets and the like have other files inlined.
const SELF_CONTAINED = /\.([cm]?[jt]sx?|json|vue|svelte)$/;
const SPECIFIER = /\b(?:from|import|require)\s*(?:\(\s*(?:\/\*.*?\*\/\s*)?)?(['"`])([^'"`\s$]+)\1/g;
const MOST_PLUGIN_FILES = 2000;

/** @template T @param {() => T} read */
function attempt(read) {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** @template T @param {(key: string) => T} compute @returns {(key: string) => T} */
function remembering(compute) {
  const known = new Map();
  return (key) => (known.has(key) ? known : known.set(key, compute(key))).get(key);
}

/** @param {unknown} value */
const digestOf = (value) => createHash('sha1').update(JSON.stringify(value)).digest('base64');
/** @param {string} path */
const textOf = (path) => attempt(() => readFileSync(path, 'utf8')) ?? '';
/** @param {string} text */
const specifiersIn = (text) => [...new Set(Array.from(text.matchAll(SPECIFIER), (m) => m[2]))];

/** @param {string} folder @param {string} name @returns {string | undefined} */
function findInstalled(folder, name) {
  const path = attempt(() => realpathSync(join(folder, 'node_modules', name)));
  return path ?? (dirname(folder) === folder ? undefined : findInstalled(dirname(folder), name));
}

/** A file's text, and that of the tsconfigs that it builds on. @param {string} path @param {Map<string, string>} texts */
function addSettings(path, texts) {
  if (texts.has(path)) return;
  const text = textOf(path);
  texts.set(path, text);
  const folder = dirname(path);
  for (const [, names] of text.matchAll(/"(?:extends|path)"\s*:\s*(\[[^\]]*\]|"[^"]*")/g)) {
    for (const [, name] of names.matchAll(/"([^"]+)"/g)) {
      for (const one of [name, `${name}.json`, `${name}/tsconfig.json`]) {
        const found = name.startsWith('.') ? resolve(folder, one) : findInstalled(folder, one);
        if (found?.endsWith('.json')) addSettings(found, texts);
      }
    }
  }
}

/** The stamps of a package's files. @param {string} folder @param {unknown[]} stamps */
function addStamps(folder, stamps) {
  for (const entry of attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
    const path = join(folder, entry.name);
    if (/^(node_modules$|\.)/.test(entry.name) || stamps.length > MOST_PLUGIN_FILES) continue;
    if (entry.isDirectory()) addStamps(path, stamps);
    else if (SELF_CONTAINED.test(path)) stamps.push(attempt(() => statSync(path).ctimeMs));
  }
}

/** A config's dependencies leave out the workspace's packages, where its plugins may be. @param {any} config */
function digestOfConfig({ configFileDependencies, define, env }) {
  /** @type {unknown[]} */
  const stamps = [];
  for (const file of configFileDependencies ?? []) {
    for (const specifier of specifiersIn(textOf(file))) {
      const name = /^(@[^/]+\/)?\w[^/:]*(?=\/|$)/.exec(specifier)?.[0];
      const folder = name && findInstalled(dirname(resolve(file)), name);
      if (folder && !/[\\/]node_modules[\\/]/.test(folder)) addStamps(folder, stamps);
    }
  }
  return digestOf([define, env, stamps]);
}

/** For one run in one of Vite's environments. @param {any} environment @param {(folder: string) => string} settingsOf */
function createDigester(environment, settingsOf) {
  const config = digestOfConfig(environment.config);
  /** @type {Map<string, Promise<string | undefined>>} by the importer's folder and the specifier */
  const targets = new Map();
  /** @param {string} specifier @param {string} file */
  function targetOf(specifier, file) {
    const key = `${dirname(file)}\0${specifier}`;
    const find = async () => (await environment.pluginContainer.resolveId(specifier, file))?.id;
    if (!targets.has(key))
      targets.set(
        key,
        find().catch(() => undefined),
      );
    return targets.get(key);
  }
  /** Nothing if no entry is to be trusted. @param {string} id @param {string} text */
  return async (id, text) => {
    const [file, query = ''] = id.split('?');
    if (!SELF_CONTAINED.test(file) || query.includes('type=style')) return undefined;
    const found = await Promise.all(specifiersIn(text).map((name) => targetOf(name, file)));
    return digestOf([config, settingsOf(dirname(file)), found]);
  };
}

/** @param {any} vitest */
function guardModuleCache(vitest) {
  const isOn = [vitest, ...vitest.projects].some(
    ({ config }) => config.fsModuleCache ?? config.experimental?.fsModuleCache,
  );
  if (!isOn) return;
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

  /** @type {(folder: string) => string} */
  const settingsOf = remembering((folder) => {
    const names = attempt(() => readdirSync(folder)) ?? [];
    const texts = new Map();
    for (const name of names) if (SETTINGS.test(name)) addSettings(join(folder, name), texts);
    const isTop = names.includes('.git') || dirname(folder) === folder;
    return digestOf([...texts.values(), isTop ? '' : settingsOf(dirname(folder))]);
  });
  const digesters = new Map();
  /** @type {Map<string, Promise<string | undefined>>} by the entry's path */
  const digests = new Map();
  /** @type {string | undefined} */
  let saved;
  /** @type {Set<string>} the entries whose digests were found equal */
  const fresh = new Set();

  Object.assign(cache, {
    /** @param {any[]} args */
    generateCachePath(...args) {
      const path = generateCachePath.apply(cache, args);
      const [, environment, id, text] = args.slice(-4);
      if (!path || !environment?.pluginContainer) return path;
      if (!digesters.has(environment))
        digesters.set(environment, createDigester(environment, settingsOf));
      digests.set(path, digesters.get(environment)(id, text));
      return path;
    },
    /** @param {string} path */
    async readCachedFileConcurrently(path) {
      const [entry, digest] = await Promise.all([
        readCachedFileConcurrently.call(cache, path),
        digests.get(path),
      ]);
      if (!digest || entry?.meta?.jtr !== digest) return undefined;
      fresh.add(path);
      return entry;
    },
    /** An entry that Vitest read in some other way is not trusted. @param {string} path */
    async getCachedModule(path) {
      const module = await getCachedModule.call(cache, path);
      return fresh.has(path) ? module : undefined;
    },
    /** @param {string} path @param {unknown[]} rest */
    async saveCachedModule(path, ...rest) {
      saved = await digests.get(path);
      return saveCachedModule.call(cache, path, ...rest); // which calls toBase64 before it waits
    },
    /** @param {object} meta */
    toBase64: (meta) => toBase64.call(cache, { ...meta, jtr: saved }),
  });
}

module.exports = { guardModuleCache };
