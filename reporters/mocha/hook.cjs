// Mocha loads this through its own --require, in its main process and in each parallel worker. It
// amends the Mocha class: no option can replace a config's `spec` or add a second reporter.
require('../shared/code-cache.cjs').useCodeCache(__filename);
const { send } = require('../shared/channel.cjs');
const { waitForDebugger } = require('../shared/debugger.cjs');
const { awaitEnding } = require('../shared/ending.cjs');
const { isCollecting, isWhole, limitWorkers } = require('../shared/request.cjs');
const { restoreDefaultSpec } = require('./default-spec.cjs');
const { askForFiles, loadEach, withSetUpFiles } = require('./files.cjs');
const hooks = require('./hooks.cjs');
const { ignoreSearchOf } = require('./inputs.cjs');
const { Progress } = require('./progress.cjs');
const { findMocha } = require('./running.cjs');
const { Tree } = require('./tree.cjs');

const Mocha = findMocha();
const builtInReporters = Object.values(Mocha.reporters);
const { loadFiles, loadFilesAsync } = Mocha.prototype;

/** @type {InstanceType<typeof Progress> | undefined} a worker has one for each file, in turn */
let progress;
const followCalls =
  require('../shared/coverage.cjs').request?.series && require('./calls.cjs').followCalls;
/** @type {ReturnType<typeof import('./calls.cjs').followCalls> | undefined} */
let tieCalls;

/** @param {any} mocha @param {() => Promise<void> | void} load */
function loadRequested(mocha, load) {
  // Workers came with parallel runs, in version 8.
  hooks.files.check(Array.isArray(mocha.files) && (!mocha.parallelMode || 'isWorker' in mocha));
  hooks.spec.check(!mocha.parallelMode || mocha.isWorker || Array.isArray(mocha.options.spec));
  if (!mocha.isWorker)
    mocha.files = withSetUpFiles(askForFiles(mocha.files, __filename), mocha.options);
  waitForDebugger();
  if (followCalls) tieCalls ??= followCalls();
  progress = new Progress(new Tree(mocha.suite));
  return loadEach(mocha, progress, load);
}

/** @this {any} @param {unknown[]} args */
async function loadRequestedAsync(...args) {
  const load = () => loadFilesAsync.apply(this, args);
  // A test may run a Mocha of its own.
  await (progress ? load() : loadRequested(this, load));
}

/** @param {any} mocha */
function silenceTerminalReporter(mocha) {
  const writesFile = (mocha.options.reporterOption ?? mocha.options.reporterOptions)?.output;
  if (isCollecting() || (builtInReporters.includes(mocha._reporter) && !writesFile))
    mocha._reporter = class {};
}

/** @param {any} runner */
function finish(runner) {
  send({ type: 'end', aborted: Boolean(runner._abort) });
  awaitEnding({ framework: 'Mocha', advice: '`--exit` ends it at once.' });
}

/** @this {any} @param {Function} run Mocha's own @param {(result: unknown) => void} done */
function runAndReport(run, done) {
  if (progress && progress.tree.root !== this.suite) return run.call(this, done);
  // Anything that is declared by now was loaded past jtr.
  if (!progress) hooks.loading.check(this.suite.total() === 0 && (loadFilesAsync || loadFiles));
  hooks.reporter.check(typeof this._reporter === 'function');
  if (!progress && !loadFilesAsync) {
    // Before 7.1, `run` itself loads the files.
    loadRequested(this, () => void loadFiles.call(this));
    this.files = [];
  } else if (!progress) {
    // The main process of a parallel run loads nothing.
    this.files = askForFiles(this.files, __filename).chosen;
    this.options.jobs = limitWorkers(this.options.jobs) ?? this.options.jobs;
  }
  silenceTerminalReporter(this);
  if (isCollecting()) Object.assign(this.options, { globalSetup: [], globalTeardown: [] });
  // Part of the project may well have no test to run.
  if (isCollecting() || !isWhole()) this.options.failZero = false;
  /** @type {any} */
  let runner;
  // Before 7 a run starts, and may end, before `run` returns its runner.
  const Reporter = this._reporter;
  this._reporter = new Proxy(Reporter, {
    construct(_, args) {
      [runner] = args;
      hooks.abort.check('_abort' in runner);
      const reporter = new Reporter(...args);
      progress?.follow(runner);
      if (progress) tieCalls?.(runner, progress.tree);
      return reporter;
    },
  });
  return run.call(this, (/** @type {any} */ result) => {
    this._reporter = Reporter;
    // A program that counts the failures must not take a file that cannot load for a good one.
    if (this.isWorker) result.failureCount += progress?.brokenFiles ?? 0;
    progress?.release();
    progress = undefined;
    if (!this.isWorker) finish(runner);
    done(result);
  });
}

ignoreSearchOf(Mocha);
restoreDefaultSpec(Mocha, __filename);
if (loadFilesAsync) hooks.loading.wrap(Mocha.prototype, 'loadFilesAsync', () => loadRequestedAsync);
hooks.run.wrap(
  Mocha.prototype,
  'run',
  (run) =>
    /** @this {any} @param {(result: unknown) => void} done */
    function (done) {
      return runAndReport.call(this, run, done);
    },
);
if (process.env.JTR_WARM_FOLDER) {
  const { shared } = require('../record/mocha.cjs').state;
  require('../warm/standby.cjs').standBy(shared, require('../shared/root-hooks.cjs').listAhead);
}
