// A bunfig.toml wins over flags, so a run that must overrule it gets an amended copy.
const { existsSync, readFileSync, writeFileSync } = require('node:fs');
const { join, resolve } = require('node:path');
const { newPath } = require('../shared/coverage.cjs');

/** @param {unknown} value @returns {string} */
function inline(value) {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  if (typeof value !== 'object' || !value) return JSON.stringify(value);
  return `{ ${pairsOf(value).join(', ')} }`;
}

/** @param {object} table */
const pairsOf = (table) =>
  Object.entries(table)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${JSON.stringify(key)} = ${inline(value)}`);

/** @param {string} arg */
const isConfig = (arg) => arg.startsWith('--config=');

/**
 * Nothing if there is none, or if it is broken: Bun then says what is wrong with it.
 * @param {string[]} args of `bun test` @param {string} cwd @returns {any}
 */
function readConfig(args, cwd) {
  const path = resolve(cwd, args.findLast(isConfig)?.slice('--config='.length) ?? 'bunfig.toml');
  if (!existsSync(path)) return undefined;
  try {
    return Reflect.get(globalThis, 'Bun').TOML.parse(readFileSync(path, 'utf8'));
  } catch {
    return undefined;
  }
}

/** @param {string[]} args @param {string[]} flags */
function withFlags(args, flags) {
  const start = args.indexOf('test') + 1;
  return [...args.slice(0, start), ...flags, ...args.slice(start)];
}

/**
 * The arguments of `bun test`, changed to name the config that `amend` returns, if it returns one.
 * @param {string[]} args @param {string} cwd @param {(config: any) => object | undefined} amend
 */
function amendConfig(args, cwd, amend) {
  const own = readConfig(args, cwd);
  const config = own && amend(own);
  if (!config) return args;
  const copy = `${newPath()}.toml`;
  writeFileSync(copy, `${pairsOf(config).join('\n')}\n`, { mode: 0o600 });
  return withFlags(
    args.filter((arg) => !isConfig(arg)),
    [`--config=${copy}`],
  );
}

/** @param {any} config @param {object} changes */
const withTestKeys = (config, changes) => ({ ...config, test: { ...config.test, ...changes } });

/**
 * Makes Bun write only an LCOV file, in `output`.
 * @param {string[]} args @param {string} cwd @param {string} output
 */
function redirectCoverage(args, cwd, output) {
  const rest = args.filter((arg) => !/^--coverage-(dir|reporter)=/.test(arg));
  const flags = ['--coverage-reporter=lcov', `--coverage-dir=${output}`];
  return amendConfig(withFlags(rest, flags), cwd, (config) =>
    withTestKeys(config, {
      coverage: true,
      coverageReporter: ['lcov'],
      coverageDir: output,
      coverageThreshold: undefined,
    }),
  );
}

/** Part of the tests cannot meet a threshold for all. @param {string[]} args @param {string} cwd */
const withoutThreshold = (args, cwd) =>
  amendConfig(
    args,
    cwd,
    (config) =>
      config.test?.coverageThreshold && withTestKeys(config, { coverageThreshold: undefined }),
  );

/** @param {string[]} args @param {string} cwd */
const withoutReports = (args, cwd) =>
  amendConfig(
    args.filter((arg, n) => !/^--reporter/.test(arg) && !/^--reporter[^=]*$/.test(args[n - 1])),
    cwd,
    (config) => withTestKeys(config, { coverage: false, reporter: undefined }),
  );

/** The path of the project's JUnit report, if it has one. @param {string[]} args @param {string} cwd */
function reportPath(args, cwd) {
  const flag = '--reporter-outfile';
  const at = args.findLastIndex((arg) => arg.split('=')[0] === flag);
  const named = at < 0 ? undefined : args[at].slice(flag.length + 1) || args[at + 1];
  const path = named ?? readConfig(args, cwd)?.test?.reporter?.junit;
  return typeof path === 'string' ? resolve(cwd, path) : undefined;
}

/** @param {string[]} args @param {string} cwd */
const withoutHooks = (args, cwd) =>
  amendConfig(args, cwd, (config) => {
    const own = config.test?.preload;
    return own && withTestKeys(config, { preload: [join(__dirname, 'no-hooks.cjs')].concat(own) });
  });

module.exports = {
  amendConfig,
  withoutHooks,
  readConfig,
  redirectCoverage,
  reportPath,
  withoutReports,
  withoutThreshold,
};
