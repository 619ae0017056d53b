// A bunfig.toml wins over flags, so a run with coverage gets an amended copy of it.
const { existsSync, readFileSync, writeFileSync } = require('node:fs');
const { resolve } = require('node:path');
const { newPath } = require('../shared/coverage.cjs');

/** @param {unknown} value @returns {string} */
function inline(value) {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  if (typeof value !== 'object' || !value) return JSON.stringify(value);
  return `{ ${pairsOf(value).join(', ')} }`;
}

/** @param {object} table */
const pairsOf = (table) =>
  Object.entries(table).map(([key, value]) => `${JSON.stringify(key)} = ${inline(value)}`);

/**
 * The arguments of `bun test`, changed so that it writes only an LCOV file, in `output`.
 * @param {string[]} args @param {string} cwd @param {string} output
 */
exports.redirectCoverage = (args, cwd, output) => {
  const isConfig = (/** @type {string} */ arg) => arg.startsWith('--config=');
  const own = resolve(cwd, args.findLast(isConfig)?.slice('--config='.length) ?? 'bunfig.toml');
  const text = existsSync(own) ? readFileSync(own, 'utf8') : '';
  const start = args.indexOf('test') + 1;
  const command = args.slice(0, start);
  const rest = args.slice(start).filter((arg) => !/^--coverage-(dir|reporter)=/.test(arg));
  const flags = ['--coverage-reporter=lcov', `--coverage-dir=${output}`];
  if (!text.includes('coverage')) return [...command, ...flags, ...rest];
  let config;
  try {
    config = Reflect.get(globalThis, 'Bun').TOML.parse(text);
  } catch {
    return args; // Bun says what is wrong with it
  }
  const { coverageThreshold: _threshold, ...test } = config.test ?? {};
  config.test = { ...test, coverage: true, coverageReporter: ['lcov'], coverageDir: output };
  const copy = `${newPath()}.toml`;
  writeFileSync(copy, `${pairsOf(config).join('\n')}\n`, { mode: 0o600 });
  return [...command, `--config=${copy}`, ...rest.filter((arg) => !isConfig(arg))];
};
