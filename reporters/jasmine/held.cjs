// Selects and reports the specs of a runner that a script's program has made, in that program's
// process. Its reporters, its result and its ending stay its own.
const { send } = require('../shared/channel.cjs');
const { HeldJob } = require('../shared/held-job.cjs');
const { emptySuccess } = require('../shared/jasmine-runners.cjs');
const { Run } = require('./run.cjs');

/** @param {any} runner @param {import('../script/held.cjs').Job['end']} endJob @param {() => unknown} execute */
exports.runHeld = async (runner, endJob, execute) => {
  const job = new HeldJob(endJob);
  const run = new Run(runner, undefined, () => job.end(false));
  if (run.files.chosen.length === 0) {
    send({ type: 'end' });
    job.end(false);
    return emptySuccess(runner);
  }
  job.endAtExit();
  try {
    return await run.follow(execute);
  } catch (error) {
    if (!job.hasEnded) job.fail(error);
    throw error;
  }
};
