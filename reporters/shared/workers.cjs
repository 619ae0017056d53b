// For a main process that waits until its workers' output has ended. A process that a test left
// running holds those pipes open, perhaps for ever.
const { subscribe } = require('node:diagnostics_channel');

const GRACE_MS = 1000;

/** @param {(child: import('node:child_process').ChildProcess) => boolean} isWorker */
exports.endOutputAfterExit = (isWorker) => {
  subscribe('child_process', (message) => {
    const child = /** @type {{ process: import('node:child_process').ChildProcess }} */ (message)
      .process;
    const endOutput = () => {
      for (const stream of [child.stdout, child.stderr]) {
        if (stream?.readable) stream.push(null);
      }
    };
    child.once('spawn', () => {
      if (isWorker(child)) child.once('exit', () => setTimeout(endOutput, GRACE_MS).unref());
    });
  });
};
