// Says what became of a warm runner, if the user has asked for that.
const { appendFileSync } = require('node:fs');

const { JTR_WARM_LOG } = process.env;

/** @param {string} text */
function log(text) {
  try {
    if (JTR_WARM_LOG) appendFileSync(JTR_WARM_LOG, `${process.pid} ${text}\n`);
  } catch {
    // The log is no reason to fail a run.
  }
}

module.exports = { log };
