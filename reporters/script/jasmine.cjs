// Attaches to a program that runs files with `new Jasmine()`. Jasmine's own command is such a
// program too where ts-node or the like loads it.
const { dirname, join, resolve } = require('node:path');
const { emptySuccess, specFilesOf } = require('../shared/jasmine-runners.cjs');
const { hold } = require('./held.cjs');

/** @param {any} Runner @param {string} path of its module */
exports.offerRunsOf = (Runner, path) => {
  const { execute } = Runner.prototype;
  const entry = join(dirname(dirname(path)), 'bin', 'jasmine.js');
  /** @param {string[]} [files] @param {unknown} [filter] */
  Runner.prototype.execute = function (files, filter) {
    const found = (process.env.JTR_INTERCEPT && specFilesOf(this, files)) || [];
    const job =
      found.length > 0
        ? hold(
            [entry],
            found.map((file) => resolve(file)),
          )
        : undefined;
    if (!job) return execute.call(this, files, filter);
    if (job === 'unpicked') return emptySuccess(this);
    const { runHeld } = job.loadAnew('jasmine/held.cjs');
    return runHeld(this, job.end, () => execute.call(this, [], filter));
  };
};
