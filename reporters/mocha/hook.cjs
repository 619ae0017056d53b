// Mocha loads this through its own --require, in its main process and in each parallel worker. It
// amends the Mocha class: no option can replace a config's `spec` or add a second reporter.
const { send } = require('../shared/channel.cjs');
const { waitForDebugger } = require('../shared/debugger.cjs');
const { limitWorkers, paths } = require('../shared/request.cjs');
const { chooseFiles, loadEach } = require('./files.cjs');
const { Progress } = require('./progress.cjs');
const { findMocha } = require('./running.cjs');
const { Tree } = require('./tree.cjs');

const EXIT_GRACE_MS = 1000;
const { setTimeout } = globalThis;

const Mocha = findMocha();
const builtInReporters = Object.values(Mocha.reporters);
const { loadFilesAsync, run } = Mocha.prototype;
if (!loadFilesAsync) throw new Error('jtr needs Mocha 8 or newer.');

/** @type {InstanceType<typeof Progress> | undefined} a worker has one for each file, in turn */
let progress;

/** @param {unknown[]} args */
Mocha.prototype.loadFilesAsync = async function (...args) {
  // A test may run a Mocha of its own.
  if (progress) return loadFilesAsync.apply(this, args);
  waitForDebugger();
  progress = new Progress(new Tree(this.suite));
  if (!this.isWorker) this.files = chooseFiles(this.files, this.options, __filename);
  await loadEach(this, progress, () => loadFilesAsync.apply(this, args));
};

/** @param {any} mocha */
function silenceTerminalReporter(mocha) {
  const writesFile = mocha.options.reporterOption?.output;
  if (builtInReporters.includes(mocha._reporter) && !writesFile) mocha._reporter = class {};
}

/** @param {any} runner */
function finish(runner) {
  send({ type: 'end', aborted: Boolean(runner._abort) });
  setTimeout(() => {
    const text = 'A test left something open that kept Mocha alive. `--exit` ends it at once.';
    send({ type: 'notice', text });
    process.exit();
  }, EXIT_GRACE_MS).unref();
}

/** @param {(result: unknown) => void} done */
Mocha.prototype.run = function (done) {
  if (progress && progress.tree.root !== this.suite) return run.call(this, done);
  // Only the main process of a parallel run has loaded nothing.
  if (!progress) {
    this.files = paths;
    this.options.jobs = limitWorkers(this.options.jobs) ?? this.options.jobs;
  }
  silenceTerminalReporter(this);
  const runner = run.call(this, (/** @type {unknown} */ result) => {
    progress?.release();
    progress = undefined;
    if (!this.isWorker) finish(runner);
    done(result);
  });
  progress?.follow(runner);
  return runner;
};
