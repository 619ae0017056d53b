// Selects and reports the tests of a Jest that a script's program has started with `runCLI`, in
// that program's process. Its reporters, its result and its ending stay its own.
const { send } = require('../shared/channel.cjs');
const { waitForDebugger } = require('../shared/debugger.cjs');
const { HeldJob } = require('../shared/held-job.cjs');
const { chooseFiles, debugPort } = require('../shared/request.cjs');
const { amendConfigs } = require('./config.cjs');
const { reportAll } = require('./coverage.cjs');

/** What the flags of a debugged Jest would set. */
const DEBUGGING = {
  runInBand: true,
  maxWorkers: 1,
  workerIdleMemoryLimit: undefined,
  testTimeout: 86400000,
  collectCoverage: false,
};

class HeldRun {
  #job;

  /** @param {import('../script/held.cjs').Job['end']} endJob */
  constructor(endJob) {
    this.#job = new HeldJob(endJob);
    this.#job.endAtExit();
  }

  /**
   * Returns the tests that are to run, and changes the configs in place.
   * @param {any[]} tests @param {any} inUse as from `readConfigs` @param {NodeJS.Module} core
   */
  choose(tests, inUse, core) {
    const chosen = chooseFiles(tests, (test) => test.path);
    if (chosen.length === 0) {
      send({ type: 'end' });
      this.#job.end(false);
      return chosen;
    }
    const { globalConfig, configs } = inUse;
    // With no arguments of the user's, a test that is picked by line overrides the program's filter.
    const amended = amendConfigs(inUse, {}, core);
    const own = globalConfig.reporters ?? [['default', {}]];
    const added = amended.globalConfig.reporters.filter(
      (/** @type {unknown} */ reporter) => !own.includes(reporter),
    );
    Object.assign(globalConfig, amended.globalConfig, { reporters: [...own, ...added] });
    for (const [n, config] of configs.entries()) Object.assign(config, amended.configs[n]);
    if (debugPort !== undefined)
      for (const config of [globalConfig, ...configs]) Object.assign(config, DEBUGGING);
    waitForDebugger();
    return chosen;
  }

  end() {
    reportAll();
    this.#job.end(false);
  }

  /** @param {unknown} error */
  fail(error) {
    this.#job.fail(error);
  }
}

module.exports = { HeldRun };
