// Takes over the run of Jasmine's own command.
const { awaitFinishing } = require('../shared/finishing.cjs');
const { isCollecting, mustFindFiles } = require('../shared/request.cjs');
const { Run } = require('./run.cjs');

/** It gets past the global set-up and the project's reporters. @param {any} runner */
async function collect(runner) {
  await runner.loadRequires();
  await runner.loadHelpers();
  await runner.loadSpecs();
  runner.env.execute();
}

/** @param {any} runner @param {string[] | undefined} files @param {() => unknown} execute */
exports.takeOver = (runner, files, execute) => {
  const run = new Run(runner, files, () =>
    isCollecting() ? process.exit(0) : awaitFinishing('Jasmine'),
  );
  if (run.files.all.length === 0 && mustFindFiles()) {
    console.error('No specs found');
    process.exit(2);
  }
  if (run.files.chosen.length === 0) process.exit(0);
  runner.configureDefaultReporter({ print() {} });
  return run.follow(isCollecting() ? () => collect(runner) : execute);
};
