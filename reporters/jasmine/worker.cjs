// Each worker of a parallel run loads this before the helpers. It then runs one file at a time.
const { realPath } = require('../shared/found-files.cjs');
const hooks = require('./hooks.cjs');
const { Progress } = require('./progress.cjs');

const Worker = Object.entries(require.cache).find(([path]) =>
  /[\\/]lib[\\/]parallel_worker\.js$/.test(path),
)?.[1]?.exports;

// Once the helpers load, a worker's Env refuses reporters and filters.
const progress = new Progress(Reflect.get(globalThis, 'jasmine').getEnv(), []);
progress.attach();
process.prependListener('disconnect', () => progress.release());

hooks.worker.wrap(
  Worker?.prototype,
  'runSpecFile',
  (runSpecFile) =>
    /** @this {any} @param {string} file */
    function (file) {
      const loader = this.loader_;
      hooks.worker.check(loader);
      this.loader_ = {
        load: () => {
          this.loader_ = loader;
          return progress.loadSpec(realPath(file), () => loader.load(file));
        },
      };
      return runSpecFile.call(this, file);
    },
);
