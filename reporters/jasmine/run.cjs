// One call of a runner's `execute`: chooses its files, has them loaded, and reports how it ended.
const { join } = require('node:path');
const { send } = require('../shared/channel.cjs');
const { waitForDebugger } = require('../shared/debugger.cjs');
const { chooseAmong, realPath } = require('../shared/found-files.cjs');
const request = require('../shared/request.cjs');
const { withSetUpFiles } = require('../shared/root-hooks.cjs');
const { describeFailure } = require('./failures.cjs');
const hooks = require('./hooks.cjs');
const { Progress, STOPPED } = require('./progress.cjs');
const { isParallel, specFilesOf } = require('../shared/jasmine-runners.cjs');

const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

/**
 * Makes a loading method of the runner take its files one by one. Before 3.7 it is synchronous, and
 * so must this be.
 * @param {any} runner @param {string} method @param {string} list the property with the files
 * @param {(file: string, load: () => unknown) => Promise<void> | void} loadOne
 * @param {() => void} [after]
 */
function loadOneByOne(runner, method, list, loadOne, after) {
  hooks.loading.wrap(runner, method, (load) => async () => {
    const files = runner[list];
    for (const file of files) {
      runner[list] = [file];
      const loading = loadOne(realPath(file), () => load.call(runner));
      if (loading) await loading;
    }
    runner[list] = files;
    after?.();
  });
}

class Run {
  /** Whether Jasmine's only objection is one that does not apply to what was picked. */
  #isExcused = false;
  /** @type {InstanceType<typeof Progress> | undefined} */
  #progress;
  #runner;
  #onEnd;

  /** @param {any} runner @param {string[] | undefined} files @param {() => void} onEnd */
  constructor(runner, files, onEnd) {
    hooks.files.check(Array.isArray(runner.specFiles));
    this.files = chooseAmong(specFilesOf(runner, files));
    this.#runner = runner;
    this.#onEnd = onEnd;
  }

  /** Jasmine fails a run with a focused spec, or with none. @param {any} result */
  #judgeIncomplete({ incompleteReason }) {
    const counts = /^No specs/.test(incompleteReason)
      ? request.mustFindFiles()
      : !request.isCollecting() && !this.files.chosen.every(request.namesTests);
    this.#isExcused = !counts;
    const message = `Jasmine calls the run incomplete: ${incompleteReason}`;
    if (counts) send({ type: 'error', error: { message } });
  }

  /** @param {any} result */
  #end(result = {}) {
    this.#progress?.release();
    for (const failure of result.failedExpectations ?? [])
      send({ type: 'error', error: describeFailure(failure) });
    if (result.overallStatus === 'incomplete') this.#judgeIncomplete(result);
    const hasFailed = result.overallStatus === 'failed';
    if (hasFailed && result.order?.random && !request.isNarrowed()) {
      const text = `Jasmine ran the specs in a random order, which \`-- --seed=${result.order.seed}\` repeats.`;
      send({ type: 'notice', text });
    }
    send({ type: 'end', cause: hasFailed ? STOPPED : undefined });
    this.#onEnd();
  }

  #followWorkers() {
    const runner = this.#runner;
    runner.specFiles = this.files.chosen;
    runner.addRequires([join(__dirname, 'worker.cjs')]);
    runner.addReporter({
      reporterCapabilities: { parallel: true },
      jasmineDone: (/** @type {any} */ result) => this.#end(result),
    });
  }

  #followOwnProcess() {
    const runner = this.#runner;
    const { env, jasmine } = runner;
    const { all, chosen } = this.files;
    runner.specFiles = withSetUpFiles(all, chosen);
    waitForDebugger();
    const progress = new Progress(env, all);
    this.#progress = progress;
    loadOneByOne(runner, 'loadHelpers', 'helperFiles', (file, load) =>
      progress.loadHelper(file, load),
    );
    // A helper may replace the filter, the reporters and the timeout, so these come last.
    const attach = () => {
      if (request.debugPort !== undefined) jasmine.DEFAULT_TIMEOUT_INTERVAL = LONGEST_TIMEOUT_MS;
      if (request.isCollecting()) env.clearReporters();
      progress.attach();
      env.addReporter({ jasmineDone: (/** @type {any} */ result) => this.#end(result) });
    };
    loadOneByOne(
      runner,
      'loadSpecs',
      'specFiles',
      (file, load) => progress.loadSpec(file, load),
      attach,
    );
  }

  /** @param {() => unknown} execute Jasmine's own */
  async follow(execute) {
    if (isParallel(this.#runner)) this.#followWorkers();
    else this.#followOwnProcess();
    // Jasmine itself would have thrown for a file that cannot load.
    const { exit } = this.#runner;
    /** @param {number} code @param {unknown[]} rest */
    this.#runner.exit = (code, ...rest) =>
      exit((this.#isExcused ? 0 : code) || (this.#progress?.loadErrors.length ? 1 : 0), ...rest);
    try {
      const result = await execute();
      if (result && this.#progress?.loadErrors.length) throw this.#progress.loadErrors[0];
      return result;
    } catch (error) {
      // The exit that follows is no test's doing.
      this.#progress?.release();
      throw error;
    }
  }
}

module.exports = { Run };
