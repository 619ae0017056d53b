// For a framework that always searches for its files, also when the user has named some.
const { realpathSync } = require('node:fs');
const { chooseFiles, paths, searches } = require('./request.cjs');

/** @param {string} path */
function realPath(path) {
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}

/**
 * Has jtr choose among the files that were found. A named file runs even if it is not among them.
 * @param {string[]} found @returns {{ all: string[], chosen: string[] }} real paths
 */
function chooseAmong(found) {
  const all = [...new Set(found.map(realPath))];
  return { all, chosen: chooseFiles(searches() ? all : [...paths]) };
}

module.exports = { chooseAmong, realPath };
