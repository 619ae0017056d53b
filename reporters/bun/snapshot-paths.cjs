// The files that an update of one test file's snapshots involves.
const { basename, dirname, join, resolve } = require('node:path');
const { folder } = require('./command.cjs');

const { hash } = Reflect.get(globalThis, 'Bun');

/**
 * `stored` is the project's file, `fresh` is the private one that Bun writes in its place, and
 * `before` is a copy of the stored text for when Bun gets to write that itself.
 * @param {string} file
 */
exports.snapshotPathsOf = (file) => {
  const fresh = join(folder, `${hash(resolve(file))}.snap`);
  const stored = join(dirname(file), '__snapshots__', `${basename(file)}.snap`);
  return { stored, fresh, before: `${fresh}.before` };
};
