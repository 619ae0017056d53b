// What Vite's plugins have read in a warm runner. A plugin may have a cache that outlives its Vite
// server. So after a change the runner goes on only if each reader is seen to read the path again.
const { owner } = require('../record/recorder.cjs');
const { Sightings } = require('../warm/sightings.cjs');
const { HookCall } = require('./plugins.cjs');

/** By the file whose code did the reading. @type {Map<string, InstanceType<typeof Sightings>>} */
const readers = new Map();

/**
 * Where a use of the path is to be noted; true if any change must end the runner.
 * @param {string} path @param {import('../record/owners.cjs').Caller} caller
 */
function placeFor(path, caller) {
  const call = owner();
  if (!(call instanceof HookCall)) return true;
  if (call.wasGiven(path)) return false;
  const sightings = readers.get(caller.file) ?? new Sightings();
  readers.set(caller.file, sightings);
  return sightings;
}

/**
 * Returns a changed path that a plugin may still remember as it was.
 * @param {(paths: string[]) => Promise<void>} redo transforms the modules that were made with them
 */
async function renew(redo) {
  const changes = [...readers.values()].flatMap((sightings) =>
    sightings.changes().map((path) => ({ sightings, path })),
  );
  for (const { sightings, path } of changes) sightings.forget(path);
  await redo(changes.map(({ path }) => path));
  return changes.find(({ sightings, path }) => !sightings.has(path))?.path;
}

module.exports = { placeFor, renew };
