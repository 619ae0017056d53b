// What adapters/frameworks/bun/command.c tells the preload and the host. It uses none of Node's
// modules, each of which would add a third or more to Bun's start.

/**
 * @typedef {object} Command
 * @property {string} folder private to this run of Bun
 * @property {string} mark begins each signal
 * @property {string} cwd
 * @property {string[]} argv of `bun test`
 * @property {string} config the path of the project's own bunfig.toml, which may not exist
 * @property {string[]} oddFiles the files to run that are not named like test files
 * @property {string[]} [folders] in a search, only the files in these may run
 * @property {string[]} [leftOut] in a search, the files and folders that must not run
 * @property {string | null} [agent] the value that jtr has replaced in the variable AGENT
 * @property {boolean} namesTests the name filter is made of titles, and may fit others than the picked tests
 * @property {boolean} isCollection
 * @property {boolean} isMeasured
 * @property {boolean} isUpdate
 * @property {number} testedMajor
 */

/** @type {Command} */
module.exports = require(String(process.env.JTR_REQUEST).replace(/[^/\\]*$/, 'command.json'));
