// Attaches to a program that runs files with `new Mocha()`.
const { dirname, join, resolve } = require('node:path');
const { hold } = require('./held.cjs');

/** @param {any} Mocha @param {string} path of its lib/mocha.js */
exports.offerRunsOf = (Mocha, path) => {
  const { run, loadFilesAsync } = Mocha.prototype;
  /** @type {WeakMap<object, InstanceType<typeof import('../mocha/held.cjs').HeldRun> | undefined>} */
  const offered = new WeakMap();

  /** With one job, Mocha keeps the option but starts no worker. @param {any} mocha */
  const isParallel = (mocha) => mocha.options.parallel && mocha._runnerClass !== Mocha.Runner;

  /** Leaves Mocha without files if none of them is picked. @param {any} mocha */
  function awaitJob(mocha) {
    if (!process.env.JTR_INTERCEPT || !mocha.files?.length || mocha.isWorker) return undefined;
    const folder = dirname(dirname(path));
    const entry = join(folder, require(join(folder, 'package.json')).bin.mocha);
    const files = mocha.files.map((/** @type {string} */ file) => resolve(file));
    const job = hold([entry, '--no-config', '--no-package'], files, !isParallel(mocha));
    if (job !== 'unpicked') return job;
    mocha.files = [];
    Object.assign(mocha.options, { failZero: false, delay: false });
    return undefined;
  }

  /** @param {any} mocha one that runs its tests in this process */
  function attach(mocha) {
    // jtr cannot follow tests that are declared already.
    const job = mocha.suite.total() > 0 ? undefined : awaitJob(mocha);
    return job && new (require(join(job.reporters, 'mocha/held.cjs')).HeldRun)(mocha, job.end);
  }

  /** @param {any} mocha @param {(failures: number) => void} [done] */
  function runWithWorkers(mocha, done) {
    const job = awaitJob(mocha);
    if (!job) return run.call(mocha, done);
    const { runInParallel } = require(join(job.reporters, 'mocha/held-parallel.cjs'));
    return runInParallel(mocha, job.end, run, done);
  }

  if (loadFilesAsync) {
    /** @param {unknown[]} args */
    Mocha.prototype.loadFilesAsync = function (...args) {
      const load = () => loadFilesAsync.apply(this, args);
      if (offered.has(this) || isParallel(this)) return load();
      offered.set(this, attach(this));
      return offered.get(this)?.load(load) ?? load();
    };
  }

  /** @param {(failures: number) => void} [done] */
  Mocha.prototype.run = function (done) {
    if (isParallel(this)) return runWithWorkers(this, done);
    const held = offered.has(this) ? offered.get(this) : attach(this);
    offered.set(this, undefined);
    return held ? held.run(run, done) : run.call(this, done);
  };
};
