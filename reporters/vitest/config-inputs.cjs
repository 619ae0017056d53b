// The inputs of Vitest's configs that cannot be seen as they are read.
const { realpathSync } = require('node:fs');
const { createRequire } = require('node:module');
const { dirname, isAbsolute, join, resolve } = require('node:path');
const { attempt, tsconfigsFrom } = require('./settings.cjs');
const { addEnvVariables } = require('./variables.cjs');

/** @typedef {import('../record/owners.cjs').Recording} Recording */

const CONFIG_STEMS = ['vitest.config', 'vite.config', 'vitest.workspace', 'vitest.projects'];
const CONFIG_ENDINGS = ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs', 'json'];
const DEFAULT_TRIGGER = /^\*\*\/(package\.json|\{vitest,vite\}\.config\.\*)(\/\*\*)?$/;

/** @param {Recording} recording @param {string} folder */
function addConfigNames(recording, folder) {
  for (const stem of CONFIG_STEMS)
    for (const ending of CONFIG_ENDINGS) recording.add('probed', join(folder, `${stem}.${ending}`));
}

/** A bundler reads the configs, outside JavaScript. @param {Recording} recording @param {any} vitest */
function addConfigs(recording, vitest) {
  const configs = [vitest, ...vitest.projects].map(({ vite }) => vite.config);
  for (const { configFile, configFileDependencies = [], root, tsconfig } of configs) {
    for (const path of [configFile || [], configFileDependencies].flat())
      if (!path.includes('\0')) recording.add('modules', resolve(path));
    if (typeof tsconfig === 'string')
      for (const path of tsconfigsFrom(resolve(root, tsconfig))) recording.add('read', path);
  }
  addEnvVariables(recording, configs);
}

/** The files that the user says every test depends on, and their folders. @param {Recording} recording @param {any} vitest */
function addTriggers(recording, vitest) {
  for (const { config } of new Set([vitest, ...vitest.projects])) {
    // Vitest adds these itself. They count for the test files that load them.
    const loaded = [config.setupFiles, config.snapshotSerializers, config.diff].flat();
    /** @type {string[]} */
    const patterns = (config.forceRerunTriggers ?? []).filter(
      (/** @type {string} */ one) => !DEFAULT_TRIGGER.test(one) && !loaded.includes(one),
    );
    if (patterns.length === 0) continue;
    const ignore = ['**/node_modules/**', '**/.git/**'];
    const options = {
      cwd: config.root,
      absolute: true,
      dot: true,
      expandDirectories: false,
      ignore,
    };
    /** @type {string[] | undefined} */
    const paths = attempt(() => {
      const { globSync } = createRequire(realpathSync(process.argv[1]))('tinyglobby');
      return globSync(patterns, options);
    });
    if (!paths) recording.markIncomplete('had forceRerunTriggers, which this Vitest cannot list');
    for (const path of paths ?? []) {
      recording.add('read', resolve(path));
      if (patterns.some((one) => one.includes('*')))
        recording.add('listed', resolve(dirname(path)));
    }
    for (const pattern of patterns) {
      const fixed = pattern.replace(/[^/]*[*?{[(].*/, '');
      const path = isAbsolute(fixed) ? resolve(fixed) : resolve(config.root, fixed);
      if (fixed !== pattern) recording.add('globs', resolve(config.root, pattern));
      if (fixed) recording.add(fixed === pattern ? 'probed' : 'listed', path);
    }
  }
}

module.exports = { addConfigNames, addConfigs, addTriggers };
