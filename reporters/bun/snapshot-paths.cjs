// The files that an update of one test file's snapshots involves.
const { basename, dirname, join } = require('node:path');
const { paths } = require('../shared/request.cjs');
const { FOLDER } = require('./signals.cjs');

/**
 * `stored` is the project's file, and `fresh` is the private one that Bun writes in its place.
 * @param {string} file
 */
exports.snapshotPathsOf = (file) => ({
  stored: join(dirname(file), '__snapshots__', `${basename(file)}.snap`),
  fresh: join(FOLDER, `${paths.indexOf(file)}.snap`),
});
