// Which files Mocha loads, and loading them so that one that fails does not stop the others.
const { resolve } = require('node:path');
const { pathToFileURL } = require('node:url');
const { during } = require('../record/owners.cjs');
const { chooseAmong, realPath } = require('../shared/found-files.cjs');
const { isRequested, mustFindFiles } = require('../shared/request.cjs');
const rootHooks = require('../shared/root-hooks.cjs');
const hooks = require('./hooks.cjs');

const TEST_LISTS = 'suites tests _onlySuites _onlyTests'.split(' ');
const HOOK_LISTS = ['_beforeAll', '_beforeEach', '_afterAll', '_afterEach'];
const ROOT_LISTS = [...TEST_LISTS, ...HOOK_LISTS];

/** Those of `--file`. @param {{ file?: string[] }} options */
const filesFirst = (options) => options.file?.map((path) => realPath(resolve(path))) ?? [];

/**
 * Has jtr choose among the files that Mocha found.
 * @param {string[]} found @param {string} [placeholder] was named so that Mocha would find something
 * @returns {{ all: string[], chosen: string[] }}
 */
const findFiles = (found, placeholder) =>
  chooseAmong(found.filter((path) => realPath(path) !== placeholder));

/** The same, but ends the process if none is to run. @param {string[]} found @param {string} placeholder */
function askForFiles(found, placeholder) {
  const { all, chosen } = findFiles(found, placeholder);
  if (all.length === 0 && mustFindFiles()) {
    console.error('Error: No test files found');
    process.exit(1);
  }
  if (chosen.length === 0) process.exit(0);
  return { all, chosen };
}

/**
 * The chosen files and what the project loads around them, in Mocha's order.
 * @param {{ all: string[], chosen: string[] }} files @param {any} options
 */
const withSetUpFiles = ({ all, chosen }, options) =>
  // No test depends on the modules that jtr resolves to find those.
  during(undefined, () =>
    rootHooks.withSetUpFiles(all, [
      ...filesFirst(options).filter((path) => all.includes(path)),
      ...chosen,
    ]),
  );

/** @param {any} root @param {string[]} lists */
const countIn = (root, lists) => lists.reduce((sum, name) => sum + root[name]?.length, 0);

/**
 * Returns a function that takes back what was declared since.
 * @param {any} mocha @param {(node: any) => boolean} stays it belongs to an imported test file
 */
function checkpoint(mocha, stays) {
  const root = mocha.suite;
  // Early versions keep `only` elsewhere.
  const isEarly = !mocha.loadFilesAsync;
  const known = ROOT_LISTS.filter((name) => !isEarly || root[name] || !name.startsWith('_only'));
  const lengths = new Map(known.map((name) => [name, root[name]?.length]));
  return (lists = ROOT_LISTS) => {
    hooks.rootLists.check([...lengths.values()].every(Number.isInteger));
    // A suite whose callback threw stays open in the interface, and would adopt the next file.
    if (lists === ROOT_LISTS && root.suites.length !== lengths.get('suites'))
      mocha.ui(mocha.options.ui);
    for (const name of lists.filter((list) => lengths.has(list)))
      root[name].push(...root[name].splice(lengths.get(name)).filter(stays));
  };
}

/** Mocha throws a copy of an ES module's syntax error, which lacks its place. @param {any} error */
const isCopiedSyntaxError = (error) =>
  /^SyntaxError\[ @.*\n +at .*\(node:internal\/modules\/esm\//.test(error?.stack);

/** No code runs again, as the import fails before that. @param {string} file @param {unknown} copy */
const originalError = (file, copy) =>
  import(pathToFileURL(file).href).then(
    () => copy,
    (error) => error,
  );

/**
 * @param {any} mocha @param {InstanceType<typeof import('./progress.cjs').Progress>} progress
 * @param {() => Promise<void> | void} load loads `mocha.files`. If it is synchronous, so is this.
 */
async function loadEach(mocha, progress, load) {
  const { files } = mocha;
  mocha.lazyLoadFiles?.(true);
  for (const file of files) {
    const takeBack = checkpoint(
      mocha,
      (node) => (progress.tree.entryOf(node)?.file ?? file) !== file,
    );
    const [hooksBefore, testsBefore] = [HOOK_LISTS, TEST_LISTS].map((lists) =>
      countIn(mocha.suite, lists),
    );
    mocha.files = [file];
    progress.beginLoading(file, Boolean(mocha.isWorker));
    try {
      const loading = load();
      if (loading) await loading;
      const setsUp =
        countIn(mocha.suite, HOOK_LISTS) !== hooksBefore ||
        countIn(mocha.suite, TEST_LISTS) === testsBefore ||
        filesFirst(mocha.options).includes(file);
      progress.endLoading(setsUp && !mocha.isWorker);
      // Such a file is loaded for its root hooks. An `only` in it must not shut out the picked tests.
      if (!isRequested(file)) takeBack(TEST_LISTS);
    } catch (error) {
      progress.failLoading(
        file,
        isCopiedSyntaxError(error) ? await originalError(file, error) : error,
        !isRequested(file) && !filesFirst(mocha.options).includes(file),
      );
      takeBack();
    }
  }
  mocha.files = files;
}

module.exports = { askForFiles, findFiles, loadEach, withSetUpFiles };
