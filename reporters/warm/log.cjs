// Says what became of a warm runner: to jtr why it ends, and to the user's log everything.
const { appendFileSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');

const { JTR_WARM_FOLDER, JTR_WARM_LOG } = process.env;

/** @param {string} text */
function log(text) {
  const reason = /^ends: (.*)/.exec(text)?.[1];
  try {
    if (reason && JTR_WARM_FOLDER) writeFileSync(join(JTR_WARM_FOLDER, 'reason'), reason);
    if (JTR_WARM_LOG) appendFileSync(JTR_WARM_LOG, `${process.pid} ${text}\n`);
  } catch {
    // The log is no reason to fail a run.
  }
}

module.exports = { log };
