// The host's part in an update of snapshots: it saves what snapshot-guard.cjs had Bun write aside.
const { existsSync, readFileSync } = require('node:fs');
const { send } = require('../shared/channel.cjs');
const { mergeSnapshots, readEntries, saveSnapshots } = require('../shared/snapshot-merge.cjs');
const { folder } = require('./command.cjs');
const { tell } = require('./signals.cjs');
const { snapshotPathsOf } = require('./snapshot-paths.cjs');

/** @param {string} path */
const textOf = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : '');

/** @typedef {{ file: string, isWhole: boolean, failedStandIns: string[] }} Outcome */

/** Only jtr knows the verdicts. @returns {Outcome[]} one for each file that has begun */
function askForOutcomes() {
  const answer = `${folder}/outcomes.json`;
  tell('outcomes');
  while (!existsSync(answer)) {
    if (!existsSync(folder)) return [];
    Reflect.get(globalThis, 'Bun').sleepSync(1);
  }
  return JSON.parse(textOf(answer));
}

/** @param {Outcome} outcome @returns {string[]} errors */
function save({ file, isWhole, failedStandIns }) {
  const { stored, fresh, before: copy } = snapshotPathsOf(file);
  const current = textOf(stored);
  const isDiverted = existsSync(fresh);
  const before = isDiverted ? current : textOf(copy);
  const written = isDiverted ? textOf(fresh) : current;
  if (written === before) return [];
  // Only a run of all the tests shows which entries are obsolete.
  const { text, errors } =
    isWhole && (!isDiverted || readEntries(written).length > 0)
      ? { text: written, errors: [] }
      : mergeSnapshots(before, written, { failedStandIns });
  if (text !== current) saveSnapshots(stored, text);
  return errors;
}

/** Call it once Bun has exited. */
exports.saveUpdates = () => {
  for (const outcome of askForOutcomes()) {
    let errors;
    try {
      errors = save(outcome);
    } catch (error) {
      errors = [`The snapshots could not be saved: ${/** @type {Error} */ (error).message}`];
    }
    // The file may have ended already, so the error is one of the run.
    for (const message of errors)
      send({ type: 'error', error: { message: `${outcome.file}: ${message}` } });
  }
};
