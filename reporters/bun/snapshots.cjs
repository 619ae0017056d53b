// The host's part in an update of snapshots: it saves what snapshot-guard.cjs had Bun write aside.
const { existsSync, readFileSync } = require('node:fs');
const { send } = require('../shared/channel.cjs');
const { paths } = require('../shared/request.cjs');
const { mergeSnapshots, readEntries, saveSnapshots } = require('../shared/snapshot-merge.cjs');
const { snapshotPathsOf } = require('./snapshot-paths.cjs');

/** @param {string} path */
const textOf = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : '');

// Read before Bun starts, for the files that it gets to write itself.
const textsBefore = new Map(paths.map((file) => [file, textOf(snapshotPathsOf(file).stored)]));

/** @param {string} file @param {import('./tests.cjs').Outcome} outcome @returns {string[]} errors */
function save(file, { isWhole, failedStandIns }) {
  const { stored, fresh } = snapshotPathsOf(file);
  const current = textOf(stored);
  const isDiverted = existsSync(fresh);
  const before = isDiverted ? current : String(textsBefore.get(file));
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

/** Call it once Bun has exited. @param {(file: string) => import('./tests.cjs').Outcome} outcomeOf */
exports.saveUpdates = (outcomeOf) => {
  for (const file of paths) {
    let errors;
    try {
      errors = save(file, outcomeOf(file));
    } catch (error) {
      errors = [`The snapshots could not be saved: ${/** @type {Error} */ (error).message}`];
    }
    // The file may have ended already, so the error is one of the run.
    for (const message of errors)
      send({ type: 'error', error: { message: `${file}: ${message}` } });
  }
};
