// Tells, without running it, whether a file may declare tests: some module must import node:test.
const { readFileSync, statSync } = require('node:fs');
const { createRequire, isBuiltin } = require('node:module');
const { dirname, join, resolve } = require('node:path');
const { fileURLToPath } = require('node:url');
const { preloadsIn } = require('../warm/node-flags.cjs');

const MOST_MODULES = 3000;
const IMPORT =
  /(?:\b(?:require|import|getBuiltinModule)\s*\(|\bfrom|\bimport)\s*(['"`])([^'"`$\s]+)\1/g;
const COMPUTED_IMPORT = /\b(?:require|import)\s*\((?!\s*(['"`])[^'"`$]+\1\s*[,)])/;
const MOCK_IMPORT = /\{\s*mock\s*\}\s*(?:from|=\s*require\s*\()\s*['"]node:test['"]/g;
const COMMENT_LINE = /^\s*(?:\/\/|\* ).*/gm;
const ASSERTIONS = /['"](node:)?assert\b/;
const ENDINGS = ['.ts', '.tsx', '.mts', '.cts', '.jsx', '.mjs', '.cjs', '/index.ts'];

/** @param {string} path */
const isInstalled = (path) => /[\\/]node_modules[\\/]/.test(path);

/**
 * Gives nothing for a package that another does without, and throws for what else it cannot find.
 * @param {string} name @param {string} importer @returns {string | undefined}
 */
function locate(name, importer) {
  try {
    return createRequire(importer).resolve(name.startsWith('file:') ? fileURLToPath(name) : name);
  } catch (error) {
    const stem = resolve(dirname(importer), name.replace(/\.[cm]?jsx?$/, ''));
    const source = ENDINGS.map((ending) => stem + ending).find((path) =>
      statSync(path, { throwIfNoEntry: false }),
    );
    if (source) return source;
    if (isInstalled(importer) && Object(error).code === 'MODULE_NOT_FOUND') return undefined;
    throw error;
  }
}

/**
 * @param {string[]} names @param {string} importer
 * @returns {'yes' | 'no' | 'unknown'} whether these modules, or their imports, import node:test
 */
function leadToTests(names, importer) {
  const pending = names.map((name) => [name, importer]);
  const seen = new Set();
  let isSure = true;
  for (const [name, from] of pending) {
    if (name === 'node:test') return 'yes';
    if (isBuiltin(name)) continue;
    if (seen.size > MOST_MODULES) return 'unknown';
    try {
      const path = locate(name, from);
      if (!path || seen.has(path) || /\.(json|node)$/.test(path)) continue;
      seen.add(path);
      const text = readFileSync(path, 'utf8').replace(COMMENT_LINE, '').replace(MOCK_IMPORT, '');
      if (!isInstalled(path) && COMPUTED_IMPORT.test(text)) isSure = false;
      for (const match of text.matchAll(IMPORT)) pending.push([match[2], path]);
    } catch {
      isSure = false;
    }
  }
  return isSure ? 'no' : 'unknown';
}

/** A preload may make globals of node:test's functions. */
function preloadMayGiveTests() {
  const options = (process.env.NODE_OPTIONS ?? '').replaceAll('"', '').split(/\s+/);
  const names = preloadsIn([...process.execArgv, ...options])
    .filter(
      ([flag, name]) => !flag.startsWith('--env-file') && !name.startsWith(dirname(__dirname)),
    )
    .map(([, name]) => name);
  return leadToTests(names, join(process.cwd(), 'package.json')) !== 'no';
}

/** Where the imports leave a doubt, bare assertions are the sign of a script. @param {string} file */
exports.mayDeclareTests = (file) => {
  const answer = leadToTests([file], file);
  if (answer === 'yes') return true;
  return (
    (answer === 'unknown' || preloadMayGiveTests()) && !ASSERTIONS.test(readFileSync(file, 'utf8'))
  );
};
