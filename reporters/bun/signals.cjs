// What preload.cjs and session.cjs agree on. The preload writes signals among the process's output.
const { basename, dirname, join } = require('node:path');

/**
 * @typedef {object} Signal
 * @property {'test' | 'done' | 'last' | 'exit' | 'open' | 'close'} kind
 *   a test is about to run, or is over; so is the run; process.exit was called; a test's own text
 *   on stderr begins, or ends
 * @property {string} [file] the test file that is running
 * @property {number} [code] of an exit
 * @property {string} [stack] of an exit
 */

/**
 * The host's answer to a test that is about to run. snapshot-merge.cjs explains stand-ins.
 * @typedef {'run' | 'standIn' | 'leaveOut'} Admission
 */

const folder = dirname(String(process.env.JTR_REQUEST));

module.exports = {
  FOLDER: folder,
  COMMAND: join(folder, 'command.json'),
  MARK: `\x1e${basename(folder)}`,
  RESUME: 'jtr.resume',
  EXIT_PERMIT: join(folder, 'may-exit'),
  SOCKET: join(folder, 'bun'),
};
