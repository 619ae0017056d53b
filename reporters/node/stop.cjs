/**
 * Ends the process if a check of hooks throws; the hook has told jtr why. node:test would catch the
 * error, blame a test for it, and go on to write snapshots.
 * @template T @param {() => T} check @returns {T}
 */
exports.stopIfThrows = (check) => {
  try {
    return check();
  } catch {
    process.removeAllListeners('exit');
    return process.exit(1);
  }
};
