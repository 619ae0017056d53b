// Attaches to a program that calls Jest's `runCLI`. Only Jest can tell which files an inline config
// means, so the program is held once Jest has found them: in a sequencer, the last to see them.
const { join } = require('node:path');
const { hold, inTurn, mayHold } = require('./held.cjs');

/**
 * A call of `runCLI`.
 * @typedef {object} Call
 * @property {any} argv
 * @property {NodeJS.Module} core
 * @property {any} [resolved] what `readConfigs` gave
 * @property {any} [inUse] the copy of it that Jest runs with, and that may still be changed
 * @property {InstanceType<typeof import('../jest/held.cjs').HeldRun>} [run]
 */

/** @type {Call | undefined} */
let call;

/** @param {any} exported @param {string} name @param {Function} value */
const withExport = (exported, name, value) =>
  Object.defineProperties(
    {},
    { ...Object.getOwnPropertyDescriptors(exported), [name]: { value, enumerable: true } },
  );

/** @param {NodeJS.Module} core the main module of @jest/core */
exports.offerCallsOf = (core) => {
  const { runCLI } = core.exports;
  /** @param {any} argv @param {unknown[]} rest */
  async function runHeld(argv, ...rest) {
    if (!process.env.JTR_INTERCEPT) return runCLI(argv, ...rest);
    // A watch would never end.
    const watches = argv.watch || argv.watchAll;
    const current = { argv: watches ? { ...argv, watch: false, watchAll: false } : argv, core };
    call = current;
    try {
      const outcome = await runCLI(current.argv, ...rest);
      call.run?.end();
      return call.resolved ? { ...outcome, globalConfig: call.resolved.globalConfig } : outcome;
    } catch (error) {
      call.run?.fail(error);
      throw error;
    } finally {
      call = undefined;
    }
  }
  /** @param {any} argv @param {unknown[]} rest */
  const offer = (argv, ...rest) =>
    mayHold() ? inTurn(() => runHeld(argv, ...rest)) : runCLI(argv, ...rest);
  core.exports = withExport(core.exports, 'runCLI', offer);
};

/** @param {any} resolved */
function addSequencer(resolved) {
  const { globalConfig, configs } = resolved;
  if (!call || globalConfig.listTests || globalConfig.collectTests) return resolved;
  call.resolved = resolved;
  call.inUse = {
    ...resolved,
    globalConfig: { ...globalConfig, testSequencer: join(__dirname, 'jest-sequencer.cjs') },
    configs: configs.map((/** @type {object} */ config) => ({ ...config })),
  };
  return call.inUse;
}

/** @param {NodeJS.Module} config the main module of jest-config */
exports.followConfigsOf = (config) => {
  const { readConfigs } = config.exports;
  /** @param {unknown} argv @param {unknown[]} rest */
  const read = (argv, ...rest) => {
    const result = readConfigs(argv, ...rest);
    if (!call || call.argv !== argv) return result;
    return result.then ? result.then(addSequencer) : addSequencer(result); // no promise before 26
  };
  config.exports = withExport(config.exports, 'readConfigs', read);
};

/** The path of the sequencer that the program's config names. @returns {string} */
exports.ownSequencer = () => call?.resolved.globalConfig.testSequencer;

/** Returns those of Jest's tests, which are files, that it is to run. @param {any[]} tests */
exports.chooseTests = (tests) => {
  if (!call || tests.length === 0) return tests;
  const { argv, core, inUse } = call;
  const isPath = typeof argv.config === 'string' && !argv.config.startsWith('{');
  const command = [join(core.path, '../../../.bin/jest'), ...(isPath ? ['-c', argv.config] : [])];
  const job = hold(
    command,
    tests.map(({ path }) => path),
  );
  if (!job) return tests;
  if (job !== 'unpicked') call.run = new (job.loadAnew('jest/held.cjs').HeldRun)(job.end);
  const chosen = call.run?.choose(tests, inUse, core) ?? [];
  if (chosen.length === 0)
    Object.assign(inUse.globalConfig, { passWithNoTests: true, coverageThreshold: undefined });
  return chosen;
};
