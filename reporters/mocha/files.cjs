// Which files Mocha loads, and loading them so that one that fails does not stop the others.
const { realpathSync } = require('node:fs');
const { resolve } = require('node:path');
const { isRequested, paths } = require('../shared/request.cjs');
const hooks = require('./hooks.cjs');
const { filesWithTests } = require('./test-files.cjs');

const ROOT_LISTS =
  'suites tests _onlySuites _onlyTests _beforeAll _beforeEach _afterAll _afterEach';

/** @param {string} path */
function realPath(path) {
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}

/**
 * The requested files and what the project loads around them, in Mocha's order. A spec file without
 * tests is there for its root hooks or its globals.
 * @param {string[]} found @param {any} options
 * @param {string} placeholder was named so that Mocha would find something
 */
function chooseFiles(found, options, placeholder) {
  const first = new Set(options.file?.map((/** @type {string} */ path) => realPath(resolve(path))));
  const all = found.map(realPath).filter((path) => path !== placeholder);
  const isWanted = (/** @type {string} */ path) => isRequested(path) || first.has(path);
  const withTests = filesWithTests(all.filter((path) => !isWanted(path)));
  return [...new Set([...all.filter((path) => isWanted(path) || !withTests.has(path)), ...paths])];
}

/** Returns a function that takes back what was declared since. @param {any} mocha */
function checkpoint(mocha) {
  const root = mocha.suite;
  const lengths = new Map(ROOT_LISTS.split(' ').map((name) => [name, root[name]?.length]));
  return () => {
    hooks.rootLists.check([...lengths.values()].every(Number.isInteger));
    // A suite whose callback threw stays open in the interface, and would adopt the next file.
    if (root.suites.length !== lengths.get('suites')) mocha.ui(mocha.options.ui);
    for (const [name, length] of lengths) root[name].length = length;
  };
}

/**
 * @param {any} mocha @param {InstanceType<typeof import('./progress.cjs').Progress>} progress
 * @param {() => Promise<void> | void} load loads `mocha.files`. If it is synchronous, so is this.
 */
async function loadEach(mocha, progress, load) {
  const { files } = mocha;
  mocha.lazyLoadFiles?.(true);
  for (const file of files) {
    const takeBack = checkpoint(mocha);
    mocha.files = [file];
    progress.beginLoading(file, Boolean(mocha.isWorker));
    try {
      const loading = load();
      if (loading) await loading;
      progress.endLoading();
    } catch (error) {
      progress.failLoading(file, error);
      takeBack();
    }
  }
  mocha.files = files;
}

module.exports = { chooseFiles, loadEach };
