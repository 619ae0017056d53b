// The part of a held program's job that is the same for every framework.
const { redirect, send } = require('./channel.cjs');
const { describeError } = require('./errors.cjs');
const { loadRequest } = require('./request.cjs');

class HeldJob {
  /** @type {import('../script/held.cjs').Job['end'] | undefined} */
  #endJob;
  #onExit = () => {};

  /** @param {import('../script/held.cjs').Job['end']} endJob */
  constructor(endJob) {
    // A program may have several runs, and each is a job.
    redirect(process.env.JTR_CHANNEL);
    loadRequest(process.env.JTR_REQUEST);
    this.#endJob = endJob;
    // What the program read before it was held may have become an option or a global of the tests.
    if (process.env.JTR_RECORD === '0')
      send({ type: 'inputs', incomplete: "was started by the script's program" });
  }

  /** For a program that exits during the job. Listeners that report why must come before this. */
  endAtExit(onExit = () => this.end(true)) {
    this.#onExit = onExit;
    process.on('exit', onExit);
  }

  get hasEnded() {
    return !this.#endJob;
  }

  /** Waits until jtr has taken the results. @param {boolean} wasCutShort */
  end(wasCutShort) {
    const endJob = this.#endJob;
    this.#endJob = undefined;
    process.off('exit', this.#onExit);
    redirect(undefined);
    endJob?.(wasCutShort);
  }

  /** For what the framework throws at the program, which may keep quiet. @param {unknown} error */
  fail(error) {
    send({ type: 'error', late: true, error: describeError(error) });
    this.end(true);
  }
}

module.exports = { HeldJob };
