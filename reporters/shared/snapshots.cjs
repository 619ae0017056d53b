// Looks into the snapshots of a test file, where frameworks keep them unless told otherwise.
const { existsSync, readFileSync } = require('node:fs');
const { basename, dirname, join } = require('node:path');

/** @param {string} file */
function readSnapshots(file) {
  const places = [
    join(dirname(file), '__snapshots__', `${basename(file)}.snap`),
    `${file}.snapshot`,
  ];
  const path = places.find((place) => existsSync(place));
  return path ? readFileSync(path, 'utf8') : '';
}

/**
 * @param {string | undefined} file
 * @returns {(titles: string[]) => boolean} whether a test with these titles has a snapshot
 */
exports.snapshotFinder = (file) => {
  const names = new Set();
  for (const [, name] of (file ? readSnapshots(file) : '').matchAll(/^exports\[`(.*) 1`\] = /gm))
    names.add(name.replace(/\\(.)/g, '$1'));
  return (titles) => names.has(titles.join(' ')) || names.has(titles.join(' > '));
};
