// Deno asks for the read permission to load CommonJS or a file, and tests must get none that the
// project does not grant. So the generated preload holds the modules of ../shared as functions,
// and imports the request.
import * as path from 'node:path';
import * as url from 'node:url';
import * as util from 'node:util';

/**
 * @typedef {(module: { exports: any }, require: Function, process: object) => void} Factory
 * @typedef {typeof import('../shared/errors.cjs') & typeof import('../shared/request.cjs')} Shared
 */

/** @param {Factory[]} factories @param {object} request @returns {Shared} */
export function loadShared(factories, request) {
  /** @type {Record<string, object>} */
  const modules = {
    'node:fs': { readFileSync: () => JSON.stringify(request) },
    'node:path': path,
    'node:url': url,
    'node:util': util,
    './snapshots.cjs': { snapshotFinder: () => () => false }, // it may not read them
  };
  const process = { env: { JTR_REQUEST: '.' }, cwd: () => '/' }; // every path is absolute
  const loaded = factories.map((factory) => {
    const module = { exports: {} };
    factory(module, (/** @type {string} */ name) => modules[name], process);
    return module.exports;
  });
  return Object.assign({}, ...loaded);
}
