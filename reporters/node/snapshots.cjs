// An update writes only the snapshots of the tests that ran, which would delete those of the rest.
const { existsSync } = require('node:fs');

/** Call it before the files are written. @param {any} manager node:test's, if a test used it */
exports.keepOtherSnapshots = (manager) => {
  if (!manager?.updateSnapshots) return;
  for (const file of manager.cache?.values() ?? []) {
    if (!existsSync(file.snapshotFile)) continue;
    const stored = new file.constructor(file.snapshotFile);
    stored.readFile();
    const updated = { ...file.snapshots };
    for (const [id, value] of Object.entries(stored.snapshots)) file.setSnapshot(id, value);
    Object.assign(file.snapshots, updated);
  }
};
