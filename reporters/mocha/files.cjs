// Which files Mocha loads, and loading them so that one that fails does not stop the others.
const { readFileSync, realpathSync } = require('node:fs');
const { resolve } = require('node:path');
const { isRequested, paths } = require('../shared/request.cjs');

const DECLARATION = /(?<![\w$.])x?(describe|context|suite|it|specify|test)(\.\w+)?\s*\(\s*['"`\w]/;
const COMMENT = /^\s*(\/\/|\/?\*).*/gm;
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

/** A spec file without tests is there for its root hooks or its globals. @param {string} path */
function isHelper(path) {
  try {
    return !DECLARATION.test(readFileSync(path, 'utf8').replace(COMMENT, ''));
  } catch {
    return false;
  }
}

/**
 * The requested files and what the project loads around them, in Mocha's order.
 * @param {string[]} found @param {any} options
 * @param {string} placeholder was named so that Mocha would find something
 */
function chooseFiles(found, options, placeholder) {
  const first = new Set(options.file?.map((/** @type {string} */ path) => realPath(resolve(path))));
  const hasHelpers = options.ui !== 'exports';
  const kept = found
    .map(realPath)
    .filter((path) => path !== placeholder)
    .filter((path) => isRequested(path) || first.has(path) || (hasHelpers && isHelper(path)));
  return [...new Set([...kept, ...paths])];
}

/** Returns a function that takes back what was declared since. @param {any} mocha */
function checkpoint(mocha) {
  const root = mocha.suite;
  const lengths = new Map(ROOT_LISTS.split(' ').map((name) => [name, root[name].length]));
  return () => {
    // A suite whose callback threw stays open in the interface, and would adopt the next file.
    if (root.suites.length !== lengths.get('suites')) mocha.ui(mocha.options.ui);
    for (const [name, length] of lengths) root[name].length = length;
  };
}

/**
 * @param {any} mocha @param {InstanceType<typeof import('./progress.cjs').Progress>} progress
 * @param {() => Promise<void> | void} load loads `mocha.files`; nothing waits if it does not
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
      takeBack();
      progress.failLoading(file, error);
    }
  }
  mocha.files = files;
}

module.exports = { chooseFiles, loadEach };
