// Gets between the builder's search for test files and its build of them.
const Module = require('node:module');
const { leaveNodeOptions } = require('../shared/node-options.cjs');

const SEARCH_MODULE = /[\\/]builders[\\/]unit-test[\\/]test-discovery\.js$/;

/**
 * Nx starts the builder in a process of its own, so a preload stays in NODE_OPTIONS until then.
 * @param {string} preload its path
 * @param {(files: string[], workspace: string) => string[]} choose among those that were found
 */
exports.interceptSearch = (preload, choose) => {
  /** @type {any} */
  const loader = Module.prototype;
  const { load } = loader;
  /** @param {string} path */
  loader.load = function (path) {
    load.call(this, path);
    const findTests = SEARCH_MODULE.test(path) && this.exports.findTests;
    if (!findTests) return;
    leaveNodeOptions(preload);
    /** @type {(...args: any[]) => Promise<string[]>} */
    const findChosen = async (...args) => choose(await findTests(...args), args[2]);
    Reflect.set(this.exports, 'findTests', findChosen);
  };
};
