// Selects and reports the tests of a parallel Mocha that a script's program has made. Its workers
// load hook.cjs, as those of Mocha's own command do, and send the results.
const { join } = require('node:path');
const { send } = require('../shared/channel.cjs');
const { HeldJob } = require('../shared/held-job.cjs');
const { debugPort, isWhole, limitWorkers } = require('../shared/request.cjs');
const { findFiles } = require('./files.cjs');

/**
 * @param {any} mocha @param {import('../script/held.cjs').Job['end']} endJob
 * @param {Function} run Mocha's own @param {(failures: number) => void} [done]
 */
exports.runInParallel = (mocha, endJob, run, done) => {
  const job = new HeldJob(endJob);
  job.endAtExit();
  const { files, options } = mocha;
  mocha.files = findFiles(files).chosen;
  mocha.options = {
    ...options,
    require: [...[options.require ?? []].flat(), join(__dirname, 'hook.cjs')],
    jobs: limitWorkers(options.jobs) ?? options.jobs,
    ...(!isWhole() && { failZero: false }),
    ...(debugPort !== undefined && { jobs: 1, timeout: 0 }),
  };
  const end = () => {
    if (job.hasEnded) return;
    Object.assign(mocha, { files, options });
    send({ type: 'end' });
    job.end(false);
  };
  const runner = run.call(mocha, (/** @type {number} */ failures) => {
    end(); // a global set-up that fails leaves the runner without an end
    done?.(failures);
  });
  // The program's own listener may exit.
  return runner.prependOnceListener('end', end);
};
