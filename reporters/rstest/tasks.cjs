// Applies the request to the tests of an Rstest file. Workers and the reporter must agree on this.
const { existsSync, writeFileSync } = require('node:fs');
const { FileSelection } = require('../shared/request.cjs');

/** @typedef {import('../shared/request.cjs').Declared} Declared */

// What holds a file's tests when it has hooks outside any suite.
const ROOT_SUITE = 'Rstest:_internal_root_suite';

/**
 * Every test and suite of a collected file, by its id.
 * @param {string} path @param {any[]} tests @param {string} [project]
 */
function declareTests(path, tests, project) {
  const selection = new FileSelection(path, project);
  /** @type {Map<string, Declared>} */
  const declared = new Map();
  /** @param {any} node @param {Declared} [parent] */
  const visit = ({ testId, name: title, type, location, tests: children = [] }, parent) => {
    const own =
      title === ROOT_SUITE
        ? undefined
        : selection.declare({ parent, title, isSuite: type === 'suite', line: location?.line });
    if (own) declared.set(testId, own);
    for (const child of children) visit(child, own);
  };
  for (const node of tests) visit(node);
  return declared;
}

// Workers tell the reporter through files that Rstest has called their patches.
const marks = String(process.env.JTR_REQUEST);
/** @param {'runner' | 'debugger'} hook */
const markReached = (hook) => writeFileSync(`${marks}.${hook}`, '');
/** @param {'runner' | 'debugger'} hook */
const wasReached = (hook) => existsSync(`${marks}.${hook}`);

module.exports = { declareTests, markReached, wasReached };
