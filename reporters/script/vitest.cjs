// Attaches to a program that calls Vitest's `startVitest` or `createVitest`. Every way to run files
// ends in `runFiles`, so the program is held there. Without that, the script's exit code decides.
const Module = require('node:module');
const { join, resolve } = require('node:path');
const { fileURLToPath, pathToFileURL } = require('node:url');
const { hold, inTurn, mayHold } = require('./held.cjs');

/** Before version 2, a specification is a pair of a project and a file. @param {any} specification */
const pathOf = (specification) => specification.moduleId ?? specification[1];

/**
 * The program gets the result of a run that has no files and nothing to complain of.
 * @param {any} vitest @param {(specifications: any[]) => Promise<unknown>} run
 */
async function runNothing(vitest, run) {
  const { config, coverageProvider } = vitest;
  const { passWithNoTests } = config;
  const options = coverageProvider?.options ?? {};
  const { thresholds } = options;
  config.passWithNoTests = true;
  options.thresholds = undefined;
  vitest.initializeGlobalSetup = async () => {};
  try {
    return await run([]);
  } finally {
    config.passWithNoTests = passWithNoTests;
    options.thresholds = thresholds;
    delete vitest.initializeGlobalSetup;
  }
}

/**
 * @param {any} vitest @param {string} folder Vitest's package @param {any[]} found
 * @param {(specifications: any[]) => Promise<unknown>} run
 */
async function runHeld(vitest, folder, found, run) {
  const { configFile } = (vitest.vite ?? vitest.server).config;
  const command = [join(folder, 'vitest.mjs'), 'run', '--root', vitest.config.root];
  if (configFile) command.push('--config', configFile);
  const job = process.env.JTR_INTERCEPT ? hold(command, found.map(pathOf)) : undefined;
  if (!job) return run(found);
  vitest.config.watch = false; // a watch would never end
  if (job === 'unpicked') return runNothing(vitest, run);
  vitest.version ??= require(join(folder, 'package.json')).version;
  const held = new (job.loadAnew('vitest/held.cjs').HeldRun)(vitest, job.end);
  const chosen = held.choose(found, pathOf);
  return chosen.length > 0 ? held.run(() => run(chosen)) : runNothing(vitest, run);
}

/** @param {any} Vitest @param {string} url of the module that declares it */
function offerRunsOf({ prototype }, url) {
  const { runFiles } = prototype;
  if (!runFiles) return;
  const folder = fileURLToPath(url.slice(0, url.lastIndexOf('/dist/')));
  /** @param {any[]} found @param {unknown[]} rest */
  prototype.runFiles = function (found, ...rest) {
    const run = (/** @type {any[]} */ specifications) =>
      runFiles.call(this, specifications, ...rest);
    const isBenchmark = this.mode === 'benchmark' || this.config.cliOptions?.benchmarkOnly;
    if (!mayHold() || found.length === 0 || isBenchmark) return run(found);
    return inTurn(() => runHeld(this, folder, found, run));
  };
}

/** Module hooks slow a process down, so only one that can find Vitest gets them. */
function canFindVitest() {
  return [resolve('package.json'), resolve(process.argv[1] ?? 'package.json')].some((from) => {
    try {
      return Boolean(Module.createRequire(from).resolve('vitest/package.json'));
    } catch {
      return false;
    }
  });
}

exports.awaitVitest = () => {
  if (!canFindVitest()) return;
  Object.defineProperty(globalThis, Symbol.for('jtr.vitest'), { value: offerRunsOf });
  const loader = join(__dirname, 'vitest-loader.mjs');
  // Node 25 deprecates `register`. Before it, the newer hooks break those that tsx and others add.
  if (Number.parseInt(process.versions.node, 10) < 25) {
    Module.register?.(pathToFileURL(loader));
    return;
  }
  const { amend } = require(loader);
  /** @type {any} */ (Module).registerHooks({
    /** @param {string} url @param {unknown} context @param {Function} next */
    load: (url, context, next) => amend(url, next(url, context)),
  });
};
