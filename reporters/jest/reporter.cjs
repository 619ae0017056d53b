// Reports the beginning and the end of each file, from Jest's main process.
const { send, sendOutput } = require('../shared/channel.cjs');
const { describeError } = require('../shared/errors.cjs');
const { isNarrowedUpdate } = require('../shared/request.cjs');
const { reportAllAtExit, reportFile } = require('./coverage.cjs');
const hooks = require('./hooks.cjs');

/** @type {Record<string, string>} */
const STATUSES = { passed: 'passed', failed: 'failed', todo: 'todo' };

/** @param {any} test */
const fileOf = (test) => ({ file: test.path, project: test.context.config.jtr?.project });

/** For a file that test-runner.cjs could not follow. @param {object} file @param {any} result */
function sendTests(file, result) {
  if (isNarrowedUpdate() && result.testResults.length > 0) hooks.tree.report(false);
  for (const test of result.testResults) {
    send({
      type: 'result',
      ...file,
      titles: [...test.ancestorTitles, test.title],
      status: STATUSES[test.status] ?? 'skipped',
      durationMs: test.duration,
      errors: test.failureMessages.map((/** @type {string} */ stack) => ({ stack })),
    });
  }
}

module.exports = class JtrReporter {
  #config;

  /** @param {{ bail: number }} config */
  constructor(config) {
    this.#config = config;
    reportAllAtExit();
  }

  /** @param {any} test */
  onTestStart(test) {
    send({ type: 'file', ...fileOf(test) });
  }

  /** @param {any} test @param {any} result */
  async onTestResult(test, result) {
    const file = fileOf(test);
    const { hasTests, hasOutput } = result.jtrHasReported ?? {};
    const unsent = hasOutput === true ? [] : (result.console ?? []);
    if (unsent.length > 0 && hasOutput === false) hooks.console.report(false);
    for (const { message } of unsent) sendOutput(file, `${message}\n`);
    if (!hasTests) sendTests(file, result);
    if (result.testExecError)
      send({ type: 'error', ...file, error: describeError(result.testExecError) });
    await reportFile(file, this.#config, result);
    send({ type: 'fileEnd', ...file });
  }

  /** @param {unknown} _ @param {{ numFailedTests: number, snapshot: any }} results */
  onRunComplete(_, { numFailedTests, snapshot }) {
    // Jest does not know of this update, and would fail it for snapshot files that it did not touch.
    if (isNarrowedUpdate()) snapshot.failure = false;
    if (snapshot.failure && numFailedTests === 0 && !snapshot.unmatched) {
      const message =
        'Jest fails a run that finds obsolete snapshots. To remove them, update their whole files.';
      send({ type: 'error', error: { message } });
    }
    const { bail } = this.#config;
    const hasBailed = bail > 0 && numFailedTests >= bail;
    send({
      type: 'end',
      cause: hasBailed ? 'Jest stopped early, as its bail option asks.' : undefined,
    });
  }

  getLastError() {}
};
