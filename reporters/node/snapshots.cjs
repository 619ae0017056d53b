// An update of node:test writes only the snapshots of the tests that ran. Unless all of them did, it
// is made to write a private file, which is then merged into the stored one.
const { existsSync, mkdirSync, readFileSync, rmSync } = require('node:fs');
const { dirname, join } = require('node:path');
const { send } = require('../shared/channel.cjs');
const { PLACEHOLDER, mergeSnapshots, saveSnapshots } = require('../shared/snapshot-merge.cjs');
const hooks = require('./hooks.cjs');
const { stopIfThrows } = require('./stop.cjs');

// Node's own filters narrow an update as jtr's picks do.
const FILTER = /^--test[-_]((name|skip)[-_]pattern|only)\b/;
const FILTERED =
  'jtr cannot keep the snapshots of the tests that a filter leaves out. Update the whole file instead.';

/** @typedef {{ isWhole: boolean, failedStandIns: string[] }} Outcome */

/** @param {unknown} isPresent */
function checkOrStop(isPresent) {
  return stopIfThrows(() => {
    if (hooks.snapshots.check(isPresent)) return true;
    if (!process.execArgv.some((flag) => FILTER.test(flag))) return false;
    send({ type: 'error', error: { message: FILTERED } });
    throw new Error(FILTERED);
  });
}

/**
 * @param {any} manager @param {() => void} write @param {string} folder a private one
 * @param {Outcome} outcome
 */
function writeMerged(manager, write, folder, outcome) {
  const files = [...manager.cache.values()].map((file, n) => ({
    file,
    stored: file.snapshotFile,
    fresh: join(folder, `${process.pid}-${n}.snapshot`),
  }));
  if (!checkOrStop(files.every(({ stored }) => typeof stored === 'string'))) return write();
  for (const { file, fresh } of files) file.snapshotFile = fresh;
  write();
  for (const { file, stored, fresh } of files) {
    file.snapshotFile = stored;
    const before = existsSync(stored) ? readFileSync(stored, 'utf8') : '';
    const { text, errors } = mergeSnapshots(before, readFileSync(fresh, 'utf8'), outcome);
    rmSync(fresh);
    for (const message of errors) send({ type: 'error', error: { message } });
    if (text === before) continue;
    mkdirSync(dirname(stored), { recursive: true });
    saveSnapshots(stored, text);
  }
}

/** @type {WeakSet<object>} */
const guarded = new WeakSet();

/**
 * Call it before the first test and after each, because node:test makes its manager on first use.
 * @param {any} harness @param {string} folder a private one @param {() => Outcome} outcomeNow
 */
exports.guardSnapshots = (harness, folder, outcomeNow) => {
  const manager = harness?.snapshotManager;
  if (manager === null || guarded.has(manager)) return;
  if (!checkOrStop(manager?.cache?.values && manager.writeSnapshotFiles)) return;
  guarded.add(manager);
  const original = manager.writeSnapshotFiles;
  const write = () => original.call(manager);
  manager.writeSnapshotFiles = () => {
    const outcome = outcomeNow();
    if (outcome.isWhole) write();
    else writeMerged(manager, write, folder, outcome);
  };
};

/**
 * The function of a test that runs in an update although it was not picked. It keeps the test's
 * place in the numbering of snapshots, and changes none.
 * @param {Function} body
 */
exports.asStandIn = (body) =>
  new Proxy(body, {
    apply(_, self, args) {
      const { assert } = args[0];
      const { ok, snapshot } = assert;
      assert.snapshot = () => snapshot(PLACEHOLDER, { serializers: [String] });
      assert.fileSnapshot = () => ok(true); // still counts towards the test's plan
      return Reflect.apply(body, self, args);
    },
  });
