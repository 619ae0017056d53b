// Runs inside `bun test -u`. At a file's first snapshot Bun empties the stored ones, and it writes
// the new ones through the same descriptor when the file has ended. This has it open a private file
// instead, so that neither a crash nor a cancel can lose anything. snapshots.cjs merges that file.
const { expect } = require(String('bun:test'));
const { existsSync, linkSync, renameSync, rmSync, statSync, symlinkSync } = require('node:fs');
const { copyFileSync, writeFileSync } = require('node:fs');
const { INLINE_PLACEHOLDER, PLACEHOLDER } = require('../shared/snapshot-merge.cjs');
const { testedMajor } = require('./command.cjs');
const { beforeFile, currentFile } = require('./files.cjs');
const hooks = require('./hooks.cjs');
const { snapshotPathsOf } = require('./snapshot-paths.cjs');

// jtr cannot tell Bun's version without starting it, so its rule for untested ones is applied here.
const isTested = Number.parseInt(String(process.versions.bun), 10) <= testedMajor;

const matchers = Object.getPrototypeOf(expect(0));
const { toMatchSnapshot } = matchers;
/** @type {Map<string, boolean>} by test file: whether its stored snapshots are out of Bun's reach */
const guarded = new Map();
/** @type {Record<string, Function>} those that are replaced while a stand-in runs */
const originals = {};
/** @type {Map<string, boolean>} by test file, once it has declared a test */
const hasStandIns = new Map();

/** Outside a test the matcher throws, but only after it has opened the file. */
function openSnapshotFile() {
  try {
    toMatchSnapshot.call(expect(0));
  } catch {}
}

/** Returns whether Bun opened the private file. @param {string} file */
function divert(file) {
  const { stored, fresh, before } = snapshotPathsOf(file);
  const aside = `${stored}.kept`;
  const putBack = () => {
    // Windows does not rename over a file that is open.
    if (process.platform === 'win32') rmSync(stored, { force: true });
    renameSync(aside, stored);
  };
  if (existsSync(aside) && !existsSync(stored)) putBack(); // a run was killed in the lines below
  if (!existsSync(stored)) return true;
  copyFileSync(stored, before);
  writeFileSync(fresh, 'Bun empties this.');
  renameSync(stored, aside);
  try {
    (process.platform === 'win32' ? linkSync : symlinkSync)(fresh, stored);
    openSnapshotFile();
  } finally {
    putBack();
  }
  if (statSync(fresh).size === 0) return true;
  rmSync(fresh);
  return false;
}

beforeFile((path) => {
  if (guarded.has(path)) return;
  guarded.set(path, false);
  guarded.set(path, divert(path) && isTested);
  hooks.snapshotFile.check(guarded.get(path));
});

/** @param {string} value @returns {(...args: unknown[]) => void} */
const record =
  (value) =>
  (...args) => {
    const hint = value === PLACEHOLDER ? args.filter((arg) => typeof arg === 'string') : [];
    toMatchSnapshot.apply(expect(value), hint);
  };

const STAND_IN_MATCHERS = {
  toMatchSnapshot: record(PLACEHOLDER),
  toThrowErrorMatchingSnapshot: record(PLACEHOLDER),
  toMatchInlineSnapshot: record(INLINE_PLACEHOLDER),
  toThrowErrorMatchingInlineSnapshot: record(INLINE_PLACEHOLDER),
};

/** Throws if the matchers cannot be replaced. @param {boolean} isStandIn */
function setStandIn(isStandIn) {
  Object.assign(matchers, originals);
  for (const [name, matcher] of isStandIn ? Object.entries(STAND_IN_MATCHERS) : []) {
    hooks.matchers.wrap(matchers, name, (original) => {
      originals[name] = original;
      return matcher;
    });
  }
}

module.exports = {
  setStandIn,
  /** @param {boolean} mayStandIn */
  noteTest(mayStandIn) {
    hasStandIns.set(currentFile(), hasStandIns.get(currentFile()) || mayStandIn);
  },
  /** @param {Record<'beforeEach' | 'afterEach', (hook: () => void) => void>} api */
  guardTests({ beforeEach, afterEach }) {
    beforeEach(() => {
      hooks.snapshotFile.check(guarded.get(currentFile()));
      hooks.declarations.check(hasStandIns.has(currentFile()));
      // Until its body begins, the test could be any of the file's.
      setStandIn(Boolean(hasStandIns.get(currentFile())));
    });
    afterEach(() => setStandIn(false));
  },
};
