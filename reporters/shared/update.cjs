// Updates the snapshots of some tests of a file and keeps all others, in the SnapshotState that
// Jest, Vitest and Rstest have in common. The framework starts with updating turned off, and only
// this module turns it on. So if a hook that leads here is missing, nothing is rewritten.

/** @typedef {import('./request.cjs').Declared} Declared */

// A key is a test's name, perhaps a hint, and a number.
const AFTER_NAME = /^( \d+$|: | > )/;

/** @param {string} name @param {string} key */
const mayOwn = (name, key) => key.startsWith(name) && AFTER_NAME.test(key.slice(name.length));

/**
 * Some versions call a skipped test's snapshot obsolete if it has a hint, and fail the run for it.
 * @param {any} state @param {Declared[]} declared @param {string} separator
 * @param {{ check: (isPresent: unknown) => boolean }} hook
 */
exports.spareUnpickedSnapshots = (state, declared, separator, hook) => {
  const names = declared
    .filter((test) => !test.isSuite && !test.isPicked)
    .map(({ titles }) => titles.join(separator));
  if (names.length === 0 || !hook.check(state?._uncheckedKeys?.delete)) return;
  for (const key of [...state._uncheckedKeys])
    if (names.some((name) => mayOwn(name, key))) state._uncheckedKeys.delete(key);
};

/**
 * Call it once for a file, before its tests. It throws if the update cannot be kept to the picks.
 * @param {any} state
 * @param {Declared[]} declared all that the file declares
 * @param {string} separator what joins the titles in a key
 * @param {{ check: (isPresent: unknown) => boolean }} hook
 */
exports.updatePickedSnapshots = (state, declared, separator, hook) => {
  const unchecked = state?._uncheckedKeys;
  hook.check(typeof state?._updateSnapshot === 'string' && unchecked?.delete);
  const [picked, others] = [new Set(), new Set()];
  for (const { titles, isSuite, isPicked, isEarlierTwin } of declared) {
    if (!isSuite) (isPicked && !isEarlierTwin ? picked : others).add(titles.join(separator));
  }
  for (const key of [...unchecked]) {
    const owners = [...others].filter((name) => mayOwn(name, key));
    const twin = owners.find((name) => picked.has(name));
    if (twin !== undefined) {
      throw new Error(
        `Several tests are named "${twin}" and number their snapshots in one series, so updating only some could rewrite the snapshots of the others. Update the whole file instead.`,
      );
    }
    // The framework deletes the keys that are still unchecked at the end.
    if (owners.length > 0 || !picked.has(key.replace(/ \d+$/, ''))) unchecked.delete(key);
  }
  state._updateSnapshot = 'all';
};
