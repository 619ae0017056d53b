// Stands in for the project's Rstest config: only a config can add a reporter that is not built in.
import { readdirSync, readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const require = createRequire(import.meta.url);
/** @type {typeof import('../shared/channel.cjs')} */
const { send } = require('../shared/channel.cjs');
/** @type {typeof import('../shared/request.cjs')} */
const {
  debugPort,
  isCollecting,
  isNarrowed,
  isNarrowedUpdate,
  isUpdate,
  limitWorkers,
  noteUpdate,
} = require('../shared/request.cjs');
/** @type {typeof import('./coverage.cjs')} */
const { coverageConfig } = require('./coverage.cjs');
/** @type {typeof import('./reporter.cjs')} */
const { Reporter } = require('./reporter.cjs');

const { JTR_RSTEST_CONFIG, JTR_RSTEST_ROOT, JTR_RSTEST_ENTRY } = process.env;
const entry = realpathSync(JTR_RSTEST_ENTRY ?? process.argv[1]);
const manifest = createRequire(entry).resolve('@rstest/core/package.json');
const dist = join(dirname(manifest), 'dist');

/** @param {any} reporter */
const isForTerminal = (reporter) =>
  typeof reporter === 'string'
    ? reporter !== 'blob'
    : Array.isArray(reporter) && reporter[0] !== 'blob' && !reporter[1]?.outputPath;

/** The workers' flag that loads select.mjs. */
function selectionFlag() {
  const chunk = readdirSync(dist)
    .filter((name) => name.endsWith('.js'))
    .find((name) =>
      /^export \{.*\bfileContext\b[^"]*$/m.test(readFileSync(join(dist, name), 'utf8')),
    );
  const select = new URL('./select.mjs', import.meta.url);
  if (isNarrowedUpdate()) select.searchParams.set('update', '');
  if (chunk) select.searchParams.set('runtime', pathToFileURL(join(dist, chunk)).href);
  return `--import=${select}`;
}

/** @param {any} config */
function ownReporters(config) {
  if (isCollecting()) return [];
  const named = process.env.JTR_SCRIPT_REPORTERS;
  const all = named ? JSON.parse(named) : [config.reporters ?? []].flat();
  return all.filter((/** @type {unknown} */ reporter) => !isForTerminal(reporter));
}

/** @param {any} config the root's, or a project @returns {any} */
const withoutGlobalSetup = (config) =>
  typeof config === 'string'
    ? config
    : { ...config, globalSetup: [], projects: config.projects?.map(withoutGlobalSetup) };

export default async function configure() {
  const { loadConfig } = await import(pathToFileURL(join(dist, 'index.js')).href);
  const { content } = await loadConfig({
    cwd: resolve(JTR_RSTEST_ROOT ?? '.'),
    path: JTR_RSTEST_CONFIG,
  });
  if (content.update && !process.argv.includes('--update=false')) noteUpdate();
  // For part of a file, select.mjs turns the update on.
  const update = isUpdate() && !isNarrowedUpdate();
  const pool = typeof content.pool === 'string' ? { type: content.pool } : { ...content.pool };
  if (limitWorkers(undefined)) pool.maxWorkers = limitWorkers(pool.maxWorkers);
  const isDebugged = debugPort !== undefined;
  if (isNarrowed() || isDebugged) pool.execArgv = [...(pool.execArgv ?? []), selectionFlag()];
  // Any inspector flag makes Rstest put source maps where a debugger finds them.
  if (isDebugged) pool.execArgv.push('--inspect-port=0');
  if (content.testNamePattern) send({ type: 'filter' });
  const reporter = new Reporter(Boolean(content.projects));
  const root = resolve(JTR_RSTEST_ROOT ?? content.root ?? '.');
  const coverage = await coverageConfig(content, root, require(manifest).version);
  return {
    ...(isCollecting() ? withoutGlobalSetup(content) : content),
    ...coverage,
    pool,
    update,
    onlyFailures: false,
    reporters: [...ownReporters(content), reporter],
  };
}
