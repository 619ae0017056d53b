// Which installed packages a worker imports before it runs any statement of the project's own.
const { isBuiltin } = require('node:module');
const { isAbsolute, resolve } = require('node:path');
const { pathToFileURL } = require('node:url');
const { isOwnFile } = require('../record/calls.cjs');

// Vite moves a module's imports and exports to its top. A mock comes before them, and so ends them.
const PREAMBLE = new RegExp(
  [
    /[\s;]+|\/\/.*|\/\*[\s\S]*?\*\//,
    /const __vite_ssr_import_\d+__ = await __vite_ssr_import__\(("[^"\\]*")(?:, ?\{"importedNames":\[[^\]]*\]\})?\)/,
    /__vite_ssr_exportAll__\(__vite_ssr_import_\d+__\)/,
    /__vite_ssr_exportName__\("[^"]*", \(\) => \{ try \{ return [^{}]* \} catch \{\} \}\)/,
    /Object\.defineProperty\(__vite_ssr_exports__, "[^"]*", \{ enumerable: true, configurable: true, get\(\)\{ return [^{}]* \}\}\)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gy',
);
const BROWSER_EXTERNAL = /^\/@id\/__vite-browser-external:/;
// Looking further would cost each run more than it is likely to gain.
const MOST_MODULES = 30;

/**
 * @param {any} project @param {string} file the test file
 * @param {(url: string) => Promise<{ externalize?: string, code?: string } | undefined>} fetch
 */
async function leadingPackages({ config }, file, fetch) {
  /** @type {string[]} */
  const urls = [];
  const seen = new Set();
  /** Whether the module runs no statement of the project's. @param {string} url */
  async function visit(url) {
    if (seen.has(url) || isBuiltin(url.replace(BROWSER_EXTERNAL, ''))) return true;
    if (seen.add(url).size > MOST_MODULES) return false;
    const { externalize, code } = (await fetch(url)) ?? {};
    if (externalize?.includes('/node_modules/')) {
      urls.push(isAbsolute(externalize) ? pathToFileURL(externalize).href : externalize);
      return true;
    }
    if (code === undefined) return false;
    let end = 0;
    for (const [text, specifier] of code.matchAll(PREAMBLE)) {
      if (specifier && !(await visit(JSON.parse(specifier)))) return false;
      end += text.length;
    }
    return end === code.length;
  }
  const setups = config.setupFiles.filter(
    (/** @type {string} */ path) => !isOwnFile(resolve(path)),
  );
  if (setups.length > 1 && config.sequence.setupFiles !== 'list') return [];
  for (const path of [...setups, file]) if (!(await visit(path))) break;
  return urls;
}

module.exports = { leadingPackages };
