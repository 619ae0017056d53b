// Where all test files share one tree: which must be loaded although none of their tests is to run.
const { execFileSync } = require('node:child_process');
const { readFileSync, statSync } = require('node:fs');
const { dirname, resolve, sep } = require('node:path');
const { mayBeLater } = require('../warm/early-loads.cjs');

const HOOK = /\b((before|after)(Each|All)?|setup|teardown|suiteSetup|suiteTeardown)\s*\(/;
const HOOK_AT_MARGIN = new RegExp(`^[\\w.]*${HOOK.source}`, 'm');
const RELATIVE_IMPORT = /(?:require\s*\(|from|import)\s*['"](\.[^'"]*)['"]/g;

/**
 * What `jtr list` shows in the folders, so that listing and running cannot disagree. If jtr cannot be
 * asked that is nothing, and all files are loaded as the framework itself would load them.
 * @param {string[]} folders @returns {Map<string, any[]>} top-level tests and suites, by file
 */
function listTests(folders) {
  try {
    const listing = execFileSync(String(process.env.JTR_PROGRAM), ['list', '--json', ...folders], {
      encoding: 'utf8',
      maxBuffer: Number.POSITIVE_INFINITY,
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    const lines = listing.split('\n').filter(Boolean);
    return new Map(
      lines.map((line) => JSON.parse(line)).map(({ file, tests }) => [resolve(file), tests]),
    );
  } catch {
    return new Map();
  }
}

/** @type {{ sinceMs: number, folder: string, tests: Map<string, any[]> } | undefined} */
let earlyListing;

/** For a standby, which has the time. */
exports.listAhead = () => {
  const [sinceMs, folder] = [Date.now(), process.cwd() + sep];
  earlyListing = { sinceMs, folder, tests: listTests([folder]) };
};

/** The early listing, if it holds for all these files. @param {string[]} files */
function earlyTestsOf(files) {
  if (!earlyListing) return undefined;
  const { sinceMs, folder, tests } = earlyListing;
  /** @param {string} file */
  const holds = (file) =>
    file.startsWith(folder) &&
    !mayBeLater(statSync(file, { throwIfNoEntry: false })?.ctimeMs ?? Date.now(), sinceMs);
  return files.every(holds) ? tests : undefined;
}

/** @param {string} text @param {any[]} tests */
function hasHookOutsideSuites(text, tests) {
  /** @param {number} line */
  const isInside = (line) => tests.some((test) => test.line < line && line < test.endLine);
  return HOOK.test(text) && text.split('\n').some((line, n) => HOOK.test(line) && !isInside(n + 1));
}

/** @type {Map<string, boolean>} by module */
const declaresHook = new Map();

/** @param {string} file @param {string} text @param {string[]} folders @returns {boolean} */
function importsHook(file, text, folders) {
  return [...text.matchAll(RELATIVE_IMPORT)].some(([, name]) => {
    const target = resolve(dirname(file), name);
    if (declaresHook.has(target)) return declaresHook.get(target);
    declaresHook.set(target, false);
    try {
      const path = require.resolve(target);
      const source = readFileSync(path, 'utf8');
      // The imports of the code under test are not followed, as that would read the whole project.
      const isHelper = folders.some((folder) => path.startsWith(folder));
      const has = HOOK_AT_MARGIN.test(source) || (isHelper && importsHook(path, source, folders));
      declaresHook.set(target, has);
      return has;
    } catch {
      return false;
    }
  });
}

/**
 * Those that may declare a root hook, and those without tests, which are there to set things up.
 * @param {string[]} files real paths @returns {Set<string>}
 */
function setUpFiles(files) {
  if (files.length === 0) return new Set();
  // Folders keep the command short.
  const all = [...new Set(files.map((file) => dirname(file) + sep))];
  const folders = all.filter((one) => !all.some((other) => other !== one && one.startsWith(other)));
  const listed = earlyTestsOf(files) ?? listTests(folders);
  return new Set(
    files.filter((file) => {
      const tests = listed.get(file) ?? [];
      if (tests.every((test) => test.conditional)) return true;
      const text = readFileSync(file, 'utf8');
      return hasHookOutsideSuites(text, tests) || importsHook(file, text, folders);
    }),
  );
}

/**
 * The wanted files and those that set things up for them, in the framework's order.
 * @param {string[]} all real paths @param {string[]} wanted
 */
exports.withSetUpFiles = (all, wanted) => {
  const isWanted = new Set(wanted);
  const setUp = setUpFiles(all.filter((path) => !isWanted.has(path)));
  return [...new Set([...all.filter((path) => isWanted.has(path) || setUp.has(path)), ...wanted])];
};
