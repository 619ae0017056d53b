// Has a Vitest that waits for its run search for test files, which it then keeps in two lists.
const { resolve } = require('node:path');
const { paths, searches } = require('../shared/request.cjs');

const LISTS = ['testFilesList', 'typecheckFilesList'];

/**
 * Returns a function to call before the run. It keeps the lists only for a run of files that are in
 * them, and says whether it has.
 * @param {any} vitest
 */
async function searchEarly(vitest) {
  /** @type {any[]} */
  const projects = vitest.projects;
  // With `includeSource`, a file's text decides whether it is a test.
  const canKeep = projects.every(
    (project) => LISTS.every((name) => name in project) && !project.config.includeSource?.length,
  );
  if (!canKeep) return () => false;
  /** @type {any[]} */
  const specifications = await vitest.globTestSpecifications().catch(() => []);
  const found = new Set(specifications.map(({ moduleId }) => resolve(moduleId)));
  return () => {
    if (!searches() && paths.every((path) => found.has(path))) return true;
    for (const project of projects) for (const name of LISTS) project[name] = null;
    return false;
  };
}

module.exports = { searchEarly };
