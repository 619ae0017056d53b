// What each run tells the next standby: the installed modules that the project asked for, and those
// that must not be loaded early. jtr carries the file from one process to the next.
const { existsSync, readFileSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { isOwnFile, packageOf, unobserved } = require('../record/calls.cjs');
const { LOADERS } = require('../record/owners.cjs');
const { INSTALLED } = require('./standby-inputs.cjs');

// Taken now, before a test can mock them.
const { parse, stringify } = JSON;
const { cache } = require;
const MOST_PACKAGES = 100;

const MAY_BE_SECRET = /KEY|SECRET|TOKEN|PASS|AUTH|CREDENTIAL|UR[IL]|DSN/i;

/**
 * @typedef {object} Notes
 * @property {string[]} used
 * @property {string[]} refused
 * @property {Record<string, string | null>} variables as the tests set them before they load packages
 */

/** @type {Notes['variables']} */
const setVariables = {};

/** The next standby will load its packages with this variable as it is now. @param {string} name */
function noteVariable(name) {
  if (!MAY_BE_SECRET.test(name) && !(name in setVariables))
    setVariables[name] = unobserved(() => process.env[name]) ?? null;
}

/** @param {string} folder @returns {Notes} */
function readNotes(folder) {
  const path = join(folder, 'notes');
  return existsSync(path)
    ? parse(readFileSync(path, 'utf8'))
    : { used: [], refused: [], variables: {} };
}

/** @param {string} folder @param {Notes} notes */
const writeNotes = (folder, notes) => writeFileSync(join(folder, 'notes'), stringify(notes));

/** Longer notes make jtr start another standby. @param {string} folder @param {Map<string, string>} refusals */
function refusePackages(folder, refusals) {
  const notes = readNotes(folder);
  writeNotes(folder, { ...notes, refused: [...notes.refused, ...refusals.keys()] });
}

/** @param {string} path */
const isLoaderFile = (path) => LOADERS.test(packageOf(path));

/** The modules that the project or a loader has asked a package for. @param {Set<string>} earlier */
function askedModules(earlier) {
  const asked = new Set();
  for (const [path, module] of Object.entries(cache)) {
    // Node's loader for imports names no parent.
    if (module?.loaded && !module.parent) asked.add(path);
    if (isOwnFile(path) || (INSTALLED.test(path) && !isLoaderFile(path))) continue;
    for (const child of module?.children ?? []) asked.add(child.filename);
  }
  return [...asked].filter(
    (path) => INSTALLED.test(path) && !earlier.has(path) && !isLoaderFile(path),
  );
}

/** @param {string} folder */
function notePackagesAtExit(folder) {
  const earlier = new Set(Object.keys(cache));
  const { used, refused, variables } = readNotes(folder);
  process.on('exit', () => {
    try {
      const all = [...new Set([...askedModules(earlier), ...used])].slice(0, MOST_PACKAGES);
      const notes = { used: all, refused, variables: { ...variables, ...setVariables } };
      unobserved(() => writeNotes(folder, notes));
    } catch {
      // Whatever a test has done to the process, notes are no reason to fail its run.
    }
  });
}

module.exports = { isLoaderFile, notePackagesAtExit, noteVariable, readNotes, refusePackages };
