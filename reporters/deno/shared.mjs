// Deno asks for the read permission to load CommonJS or a file, and tests must get none that the
// project does not grant. So the generated preload holds the modules of ../shared as strings,
// which Deno passes over faster than code, and imports the request.
import * as path from 'node:path';
import * as url from 'node:url';
import * as util from 'node:util';

/** @typedef {typeof import('../shared/errors.cjs') & typeof import('../shared/request.cjs')} Shared */

/** @param {string[]} sources @param {object} request @returns {Shared} */
export function loadShared(sources, request) {
  /** @type {Record<string, object>} */
  const modules = {
    'node:fs': { readFileSync: () => JSON.stringify(request) },
    'node:path': path,
    'node:url': url,
    'node:util': util,
    './snapshots.cjs': { snapshotFinder: () => () => false }, // it may not read them
  };
  const process = { env: { JTR_REQUEST: '.' }, cwd: () => '/' }; // every path is absolute
  const loaded = sources.map((source) => {
    const factory = new Function('module', 'require', 'process', source);
    const module = { exports: {} };
    factory(module, (/** @type {string} */ name) => modules[name], process);
    return module.exports;
  });
  return Object.assign({}, ...loaded);
}
