// Coverage, from Jest's main process. Jest's own reporter makes every report, so that source maps
// and V8's ranges are read as Jest reads them.
const { existsSync } = require('node:fs');
const { join } = require('node:path');
const { send } = require('../shared/channel.cjs');
const { deliver, folder, request, saveIstanbul } = require('../shared/coverage.cjs');
const hooks = require('./hooks.cjs');

const directory = join(folder, 'coverage');

/** For Jest's global config. */
const settings = request && {
  collectCoverage: true,
  coverageDirectory: directory,
  coverageReporters: ['json'],
};

/** The one that this Jest has loaded, wherever the package manager keeps it. */
function findCoverageReporter() {
  const isIt = (/** @type {string} */ path) =>
    /@jest[\\/]reporters[\\/]build[\\/]index\.js$/.test(path);
  return require.cache[Object.keys(require.cache).find(isIt) ?? '']?.exports.CoverageReporter;
}

/** @param {import('../shared/channel.cjs').FilePlace} file @param {any} config @param {any} result */
async function reportFile(file, config, { coverage, v8Coverage }) {
  if (!request) return;
  const Reporter = findCoverageReporter();
  if (!hooks.coverage.check(Reporter?.prototype._getCoverageResult)) return;
  await deliver(file, async () => {
    const reporter = new Reporter(config, {});
    // Merging changes V8's ranges in place, and the run's own reporter has yet to see them.
    reporter.onTestResult(undefined, { coverage, v8Coverage: structuredClone(v8Coverage) });
    return saveIstanbul((await reporter._getCoverageResult()).map);
  });
}

/** Jest writes it after every other reporter is done. */
function reportAll() {
  const report = join(directory, 'coverage-final.json');
  if (request && existsSync(report)) send({ type: 'coverage', format: 'istanbul', report });
}

function reportAllAtExit() {
  if (request) process.once('exit', reportAll);
}

module.exports = { reportAll, reportAllAtExit, reportFile, settings };
