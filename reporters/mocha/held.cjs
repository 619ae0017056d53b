// Selects and reports the tests of a Mocha that a script's program has made, in that program's
// process. Its reporter, its callback and its ending stay its own.
const { send } = require('../shared/channel.cjs');
const { waitForDebugger } = require('../shared/debugger.cjs');
const { HeldJob } = require('../shared/held-job.cjs');
const { debugPort, isWhole } = require('../shared/request.cjs');
const { findFiles, loadEach, withSetUpFiles } = require('./files.cjs');
const hooks = require('./hooks.cjs');
const { Progress } = require('./progress.cjs');
const { Tree } = require('./tree.cjs');

class HeldRun {
  #mocha;
  #files;
  #progress;
  #isLoaded = false;
  #job;
  /** @type {any} */
  #runner;

  /** @param {any} mocha @param {import('../script/held.cjs').Job['end']} endJob */
  constructor(mocha, endJob) {
    this.#job = new HeldJob(endJob);
    this.#mocha = mocha;
    this.#files = mocha.files;
    this.#progress = new Progress(new Tree(mocha.suite, true));
    // A program may load its files and never run them.
    this.#job.endAtExit(() => this.#end(!this.#runner));
    const found = findFiles(mocha.files);
    mocha.files = found.chosen.length > 0 ? withSetUpFiles(found, {}) : [];
    if (!isWhole()) mocha.options.failZero = false;
    if (mocha.files.length === 0) mocha.options.delay = false;
    else waitForDebugger();
    if (debugPort !== undefined) mocha.suite.timeout(0);
  }

  /** @param {boolean} isOver false if the process exits in the middle of its tests */
  #end(isOver) {
    if (this.#job.hasEnded) return;
    this.#mocha.files = this.#files;
    this.#progress.release();
    if (isOver) send({ type: 'end' });
    this.#job.end(!isOver || Boolean(this.#runner?._abort));
  }

  /** @param {() => Promise<void> | void} load */
  load(load) {
    this.#isLoaded = true;
    return loadEach(this.#mocha, this.#progress, load);
  }

  /** @param {Function} run Mocha's own @param {(failures: number) => void} [done] */
  run(run, done) {
    const mocha = this.#mocha;
    if (!this.#isLoaded) void this.load(() => void mocha.loadFiles());
    // Before 7.1, `run` would load them again.
    if (!mocha.loadFilesAsync) mocha.files = [];
    const Reporter = mocha._reporter;
    hooks.reporter.check(typeof Reporter === 'function');
    mocha._reporter = new Proxy(Reporter, {
      construct: (_, args) => {
        mocha._reporter = Reporter;
        this.#follow(args[0]);
        return new Reporter(...args);
      },
    });
    return run.call(mocha, (/** @type {number} */ failures) => {
      this.#end(true); // a global set-up that fails leaves the runner without an end
      done?.(failures);
    });
  }

  /** @param {any} runner */
  #follow(runner) {
    this.#runner = runner;
    // Mocha itself would have thrown, so the program must not take this run for a good one.
    runner.failures += this.#progress.brokenFiles;
    this.#progress.follow(runner);
    this.#progress.leaveOutputOfListeners(runner);
    // The program's own listener may exit.
    runner.once('end', () => this.#end(true));
  }
}

module.exports = { HeldRun };
