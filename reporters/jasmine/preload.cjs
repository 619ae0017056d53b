// Loaded through NODE_OPTIONS, so wrappers and package managers load it too. No option of Jasmine's
// reaches the main process of a parallel run, or comes between its search and its run.
const { isMainThread } = require('node:worker_threads');
const { onModuleLoad } = require('../shared/module-loads.cjs');
const { leaveNodeOptions } = require('../shared/node-options.cjs');
const { isRunner } = require('../shared/jasmine-runners.cjs');

let hasExecuted = false;

/** @param {any} Runner @param {() => void} stopWatching */
function amend(Runner, stopWatching) {
  const { execute } = Runner.prototype;
  /** @param {string[]} [files] @param {unknown} [filter] */
  Runner.prototype.execute = function (files, filter) {
    // A spec may run a Jasmine of its own.
    if (hasExecuted) return execute.call(this, files, filter);
    hasExecuted = true;
    stopWatching();
    leaveNodeOptions(__filename);
    const { takeOver } = require(process.env.JTR_ANSWER ? './list.cjs' : './command.cjs');
    return takeOver(this, files, () => execute.call(this, [], filter));
  };
}

if (isMainThread) {
  const stopWatching = onModuleLoad(({ exports }, path) => {
    if (isRunner(exports, path)) amend(exports, stopWatching);
  });
}
