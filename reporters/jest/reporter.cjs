// Reports the beginning and the end of each file, from Jest's main process.
const { relative } = require('node:path');
const { send, sendOutput } = require('../shared/channel.cjs');
const { describeError } = require('../shared/errors.cjs');
const { isCollecting, isNarrowedUpdate } = require('../shared/request.cjs');
const { reportAllAtExit, reportFile } = require('./coverage.cjs');
const hooks = require('./hooks.cjs');
const inputs = require('./inputs.cjs');

/** @type {Record<string, string>} */
const STATUSES = { passed: 'passed', failed: 'failed', todo: 'todo' };

/** @param {any} test */
const fileOf = (test) => ({ file: test.path, project: test.context.config.jtr?.project });

/** For a file that test-runner.cjs could not follow. @param {object} file @param {any} result */
function sendTests(file, result) {
  if (isNarrowedUpdate() && result.testResults.length > 0) hooks.tree.report(false);
  for (const test of result.testResults) {
    const messages = test.failureMessages?.length ? test.failureMessages : [result.failureMessage];
    send({
      type: isCollecting() ? 'declared' : 'result',
      ...file,
      titles: [...(test.ancestorTitles ?? []), test.title || test.fullName || 'test'],
      status: STATUSES[test.status] ?? 'skipped',
      durationMs: test.duration,
      errors:
        test.status === 'failed' ? messages.map((/** @type {string} */ stack) => ({ stack })) : [],
    });
  }
}

/** @param {any} snapshot Jest's summary */
function describeObsolete({ filesRemovedList = [], uncheckedKeysByFile = [] }) {
  /** @param {string} path */
  const shown = (path) => relative('', path);
  return [
    'Jest fails a run that finds obsolete snapshots. To remove them, update their whole files.',
    ...filesRemovedList.map((/** @type {string} */ path) => `  ${shown(path)} has no test file`),
    ...uncheckedKeysByFile.map(
      (/** @type {any} */ { filePath, keys }) => `  ${shown(filePath)}: ${keys.join(', ')}`,
    ),
  ].join('\n');
}

/** The classes that `showVerdictOf` has patched; a warm runner keeps them. */
const followed = new WeakSet();

/** Jest fails a run for a reporter's error, and never prints it. @param {string} path */
function showVerdictOf(path) {
  const exported = require.cache[path]?.exports;
  const prototype = (exported?.default ?? exported)?.prototype;
  const original = prototype?.getLastError;
  if (!original || followed.has(prototype)) return;
  followed.add(prototype);
  prototype.getLastError = function () {
    const thrown = original.call(this);
    const message = `The reporter ${relative('', path)} fails the run: ${thrown?.message ?? thrown}`;
    if (thrown) send({ type: 'error', error: { message } });
    return thrown;
  };
}

module.exports = class JtrReporter {
  #config;

  /** @param {{ bail: number, testNamePattern?: string, reporters: [string][] }} config */
  constructor(config) {
    this.#config = config;
    if (config.testNamePattern) send({ type: 'filter' });
    reportAllAtExit();
  }

  /** @param {any} test */
  onTestStart(test) {
    send({ type: 'file', ...fileOf(test) });
  }

  /** @param {any} test @param {any} result */
  async onTestResult(test, result) {
    const file = fileOf(test);
    inputs.endFile(file);
    const { hasTests, hasOutput } = result.jtrHasReported ?? {};
    const unsent = hasOutput === true ? [] : (result.console ?? []);
    if (unsent.length > 0 && hasOutput === false) hooks.console.report(false);
    for (const { message } of unsent) sendOutput(file, `${message}\n`);
    if (!hasTests) sendTests(file, result);
    if (result.testExecError)
      send({ type: 'error', ...file, error: describeError(result.testExecError) });
    const narrowed = Boolean(this.#config.testNamePattern) && result.numPendingTests > 0;
    if (narrowed) send({ type: 'inputs', ...file, incomplete: 'had a name filter' });
    await inputs.unrecorded(() => reportFile(file, this.#config, result));
    const unlisted = !hasTests && !test.context.config.jtr?.hasUsualRunner;
    send({ type: 'fileEnd', ...file, unlisted, narrowed });
  }

  /** @param {Set<unknown>} projects @param {{ numFailedTests: number, snapshot: any }} results */
  onRunComplete(projects, { numFailedTests, snapshot }) {
    inputs.pause(); // the report on coverage follows
    // Jest does not know of this update, and would fail it for snapshot files that it did not touch.
    if (isNarrowedUpdate() || isCollecting()) snapshot.failure = false;
    if (snapshot.failure && numFailedTests === 0 && !snapshot.unmatched)
      send({ type: 'error', error: { message: describeObsolete(snapshot) } });
    if (numFailedTests === 0) for (const [path] of this.#config.reporters) showVerdictOf(path);
    const { bail } = this.#config;
    const hasBailed = bail > 0 && numFailedTests >= bail;
    // A file may then have run in only some of its projects.
    if (hasBailed && projects.size > 1) send({ type: 'inputs', incomplete: 'stopped early' });
    send({
      type: 'end',
      cause: hasBailed ? 'Jest stopped early, as its bail option asks.' : undefined,
    });
  }

  getLastError() {}
};
