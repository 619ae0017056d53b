// Brings back the project's reporters, which jtr's `--reporter` flag replaces.
const { readFileSync } = require('node:fs');
const { createRequire } = require('node:module');
const { dirname, join, resolve } = require('node:path');
const { pathToFileURL } = require('node:url');
const { send } = require('../shared/channel.cjs');
const hooks = require('./hooks.cjs');

/** @param {string} name */
const resolveBesideVitest = (name) => createRequire(process.argv[1]).resolve(name);
/** @param {string} path */
const importFile = (path) => import(pathToFileURL(path).href);

async function builtInReporters() {
  const folder = join(dirname(resolveBesideVitest('vitest/package.json')), 'dist');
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
    /^data:.*%2Fvitest%2Freporter|\/angular\/reporter\.mjs$/i.test(String(entry?.[0]));
  if (![test?.reporters].flat().some(isOurs)) return test?.reporters;
  const files = configFile ? [configFile, ...configFileDependencies] : [];
  if (!files.some((file) => readFileSync(file, 'utf8').includes('reporters'))) return undefined;
  const { loadConfigFromFile } = await importFile(resolveBesideVitest('vite'));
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

/** Flags replace the config's reporters, but keep their options. @param {any} vitest */
async function wantedReporters(vitest) {
  /** @type {string[]} */
  const named = JSON.parse(process.env.JTR_SCRIPT_REPORTERS ?? '[]');
  const hasUsersFlag = vitest.reporters?.length > 1;
  if (named.length === 0 && hasUsersFlag) return [];
  const configured = [(await configuredReporters(vitest.vite.config)) ?? []].flat();
  if (named.length === 0) return configured;
  return named.map((name) => configured.find((entry) => entry[0] === name) ?? name);
}

/** @param {any} vitest */
async function restoreReporters(vitest) {
  try {
    const entries = await wantedReporters(vitest);
    if (entries.length === 0) return;
    const builtIn = await builtInReporters();
    if (!hooks.reporters.check(builtIn && Array.isArray(vitest.reporters))) return;
    for (const entry of entries) {
      const reporter = await createReporter(vitest, entry, builtIn);
      await reporter?.onInit?.(vitest);
      if (reporter) vitest.reporters.push(reporter);
    }
  } catch (error) {
    send({ type: 'notice', text: `The project's Vitest reporters were left out: ${error}` });
  }
}

module.exports = { restoreReporters };
