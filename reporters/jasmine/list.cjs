// Names the files that Jasmine has found, and ends it before it loads them.
const { answer } = require('../shared/answer.cjs');
const { specFilesOf } = require('../shared/jasmine-runners.cjs');

/** @param {any} runner @param {string[]} [files] */
exports.takeOver = (runner, files) => {
  answer(specFilesOf(runner, files));
  process.exit(0);
};
