// What Jest and its packages use for their own ends, and is no input of any test.
const { join } = require('node:path');
const { packageOf } = require('../record/calls.cjs');

/**
 * @typedef {import('../record/owners.cjs').Caller} Caller
 * @typedef {InstanceType<typeof import('./import-inputs.cjs').Imports>} Imports
 */

// Their children and connections are no inputs. A test may use jest-worker and the crawler too, so those
// are Jest's own only between files.
const IN_FILES =
  /^(jest-(circus|environment-(node|jsdom)|message-util|resolve|runner|runtime|snapshot|util)|@jest\/transform|babel-jest|@swc\/jest|esbuild-jest|@babel\/code-frame)$/;
const BETWEEN_FILES = new RegExp(
  `${IN_FILES.source}|^(jest(-cli|-config|-haste-map|-validate|-worker)?|@jest/.*|import-local)$`,
);
// Jest uses these, which look for the ids of CI jobs and for the home folder.
const INQUISITIVE = /^(ci-info|resolve)$/;
// These read variables only to choose how the report looks.
const PRINTING = /^(@jest\/(core|reporters)|jest-cli|yargs.*|y18n)$/;
const GLOBBING = /^(glob|path-scurry)$/;
// Native packages read this to choose their build, and it differs between machines.
const C_LIBRARY_PROBE = '/usr/bin/ldd';

/** How the paths in Jest's caches of transformed modules begin. @type {Set<string>} */
const caches = new Set();

/** @param {{ cacheDirectory: string }} config */
const noteCache = (config) => caches.add(join(config.cacheDirectory, 'jest-transform-cache-'));

/** @param {string} name @param {Caller} caller @param {Imports} [imports] */
function isVariableOfJest(name, caller, imports) {
  const reader = packageOf(caller.file);
  const isOfJest = INQUISITIVE.test(reader)
    ? !imports?.hasPackage(reader)
    : !imports && PRINTING.test(reader);
  return isOfJest && name !== 'CI';
}

/** When an import fails, Jest lists its folder for a hint. @param {Caller} caller */
function isForHint({ file, files }) {
  if (!GLOBBING.test(packageOf(file))) return false;
  const users = files.slice(files.indexOf(file)).map(packageOf);
  return users.find((name) => !GLOBBING.test(name)) === 'jest-runtime';
}

/**
 * @param {Imports | undefined} imports of the test file that is running, if one is
 * @param {() => boolean} hasConfig whether Jest has read its config in this process
 * @returns {import('../record/owners.cjs').Options}
 */
const optionsFor = (imports, hasConfig) => ({
  packages: imports ? IN_FILES : BETWEEN_FILES,
  ignores(list, name, caller) {
    // This process is a wrapper, and the Jest that it starts has the preload too.
    if (list === 'incomplete') return name === 'started jest' && !imports && !hasConfig();
    if (list === 'variables') return isVariableOfJest(name, caller, imports);
    if (name === C_LIBRARY_PROBE || [...caches].some((start) => name.startsWith(start)))
      return true;
    // The runner reads a test file just before that begins.
    if (!imports) return list === 'read' && packageOf(caller.file) === 'jest-runner';
    return list === 'listed' && isForHint(caller);
  },
});

module.exports = { noteCache, optionsFor };
