// Attaches to a program that runs files with `new Mocha()`.
const { dirname, join, resolve } = require('node:path');
const { hold } = require('./held.cjs');

/** @param {any} Mocha @param {string} path of its lib/mocha.js */
exports.offerRunsOf = (Mocha, path) => {
  const { run, loadFilesAsync } = Mocha.prototype;
  /** @type {WeakMap<object, InstanceType<typeof import('../mocha/held.cjs').HeldRun> | undefined>} */
  const offered = new WeakMap();

  /** @param {any} mocha */
  function attach(mocha) {
    // jtr cannot follow tests that are declared already, nor those of workers.
    if (!process.env.JTR_INTERCEPT || !mocha.files?.length) return undefined;
    if (mocha.suite.total() > 0 || mocha.options.parallel || mocha.isWorker) return undefined;
    const folder = dirname(dirname(path));
    const entry = join(folder, require(join(folder, 'package.json')).bin.mocha);
    const files = mocha.files.map((/** @type {string} */ file) => resolve(file));
    const job = hold([entry, '--no-config', '--no-package', ...files]);
    if (job !== 'unpicked')
      return job && new (require(join(job.reporters, 'mocha/held.cjs')).HeldRun)(mocha, job.end);
    mocha.files = [];
    Object.assign(mocha.options, { failZero: false, delay: false });
    return undefined;
  }

  if (loadFilesAsync) {
    /** @param {unknown[]} args */
    Mocha.prototype.loadFilesAsync = function (...args) {
      const load = () => loadFilesAsync.apply(this, args);
      if (offered.has(this)) return load();
      offered.set(this, attach(this));
      return offered.get(this)?.load(load) ?? load();
    };
  }

  /** @param {(failures: number) => void} [done] */
  Mocha.prototype.run = function (done) {
    const held = offered.has(this) ? offered.get(this) : attach(this);
    offered.set(this, undefined);
    return held ? held.run(run, done) : run.call(this, done);
  };
};
