// Asks jtr which of Mocha's spec files declare tests, so that listing and running cannot disagree.
const { execFileSync } = require('node:child_process');
const { dirname, resolve, sep } = require('node:path');

/**
 * Those of the files that `jtr list` shows with a test or suite that is sure to be declared. If jtr
 * cannot be asked there are none, and all are loaded as Mocha itself would load them.
 * @param {string[]} files real paths @returns {Set<string>}
 */
exports.filesWithTests = (files) => {
  if (files.length === 0) return new Set();
  // Folders keep the command short.
  const folders = [...new Set(files.map((file) => dirname(file) + sep))];
  const outermost = folders.filter(
    (folder) => !folders.some((other) => other !== folder && folder.startsWith(other)),
  );
  try {
    const listing = execFileSync(
      String(process.env.JTR_PROGRAM),
      ['list', '--json', ...outermost],
      {
        encoding: 'utf8',
        maxBuffer: Number.POSITIVE_INFINITY,
        stdio: ['ignore', 'pipe', 'ignore'],
      },
    );
    const listed = listing
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
    return new Set(
      listed
        .filter(({ tests }) => tests.some((/** @type {any} */ test) => !test.conditional))
        .map(({ file }) => resolve(file)),
    );
  } catch {
    return new Set();
  }
};
