// deno-coverage-ignore-file
// Deno asks for the read permission to load CommonJS or a file, and tests must get none that the
// project does not grant. So the generated preload holds the modules of ../shared as strings,
// which Deno passes over faster than code, and imports the request.
import * as path from 'node:path';
import * as url from 'node:url';
import * as util from 'node:util';

/**
 * @typedef {object} Setup what the generated preload passes
 * @property {Record<string, string>} sources by the name that the modules require
 * @property {object} request
 * @property {string} mark starts each message on stdout
 * @property {number} testedMajor the newest major version of Deno that jtr was tested with
 * @property {boolean} showsHooks
 */

/** @param {Setup} setup @param {(frame: any) => void} send @returns {Require} */
export function createRequire({ sources, request, showsHooks }, send) {
  /** @type {Record<string, any>} */
  const modules = {
    'node:fs': { readFileSync: () => JSON.stringify(request), existsSync: () => false },
    'node:path': path,
    'node:url': url,
    'node:util': util,
    'node:worker_threads': {},
    './channel.cjs': { send },
    './snapshots.cjs': { snapshotFinder: () => () => false }, // it may not read them
  };
  const env = { JTR_REQUEST: '.', JTR_SHOW_HOOKS: showsHooks };
  const process = { env, cwd: () => '/' }; // every path is absolute
  /** @param {string} name */
  function require(name) {
    if (name in modules) return modules[name];
    const module = { exports: {} };
    new Function('module', 'require', 'process', sources[name])(module, require, process);
    modules[name] = module.exports;
    return module.exports;
  }
  return require;
}

/**
 * @typedef {{
 *   './errors.cjs': typeof import('../shared/errors.cjs'),
 *   './hooks.cjs': typeof import('../shared/hooks.cjs'),
 *   './request.cjs': typeof import('../shared/request.cjs'),
 *   './snapshot-merge.cjs': typeof import('../shared/snapshot-merge.cjs'),
 * }} Modules
 * @typedef {<Name extends keyof Modules>(name: Name) => Modules[Name]} Require
 */
