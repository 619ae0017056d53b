// Reports an Rstest run, from its main process.
const { resolve } = require('node:path');
const { send, sendOutput } = require('../shared/channel.cjs');
const { describeError } = require('../shared/errors.cjs');
const { awaitFinishing } = require('../shared/finishing.cjs');
const { debugPort, isNarrowed, placeOf } = require('../shared/request.cjs');
const { claimCounts } = require('./coverage.cjs');
const hooks = require('./hooks.cjs');
const { declareTests, wasReached } = require('./tasks.cjs');

/** @type {Record<string, string>} */
const STATUSES = { pass: 'passed', fail: 'failed', skip: 'skipped', todo: 'todo' };
const BUILD_FAILURE = /^\s*× Module (?:build|parse) failed.*\s+╰─▶\s+(?:× )?/;
const BUNDLED_MODULE = /^\s+at (?:Object\.)?(\.\.?\/.+?) \((.+)[\\/]dist[\\/]\.rstest-temp/m;

/** Frames that no source map covers point into a bundle that is not on disk. @param {any} error */
function describe(error) {
  const report = describeError(error, error?.diff ? error : null);
  const stack = report.stack?.replace(/^\s+at .*\.rstest-temp.*$/gm, '');
  if (!BUILD_FAILURE.test(report.message)) return { ...report, stack };
  // In the bundle, a module that did not compile is a function that has its path for a name.
  const [, name, root] = BUNDLED_MODULE.exec(report.stack ?? '') ?? [];
  const source = name && resolve(root, name);
  return { message: report.message.replace(BUILD_FAILURE, ''), stack, source };
}

/** One project's run of one file. */
class FileRun {
  /** @type {Map<string, import('../shared/request.cjs').Declared>} by test id */
  #declared = new Map();
  /** @type {Set<string>} the tests that are meant to run */
  #expected = new Set();
  /** @type {Set<string>} */
  #started = new Set();
  /** @type {Set<string>} */
  #suiteMessages = new Set();

  /** @param {import('../shared/channel.cjs').FilePlace} file */
  constructor(file) {
    this.file = file;
    send({ type: 'file', ...file });
  }

  /** @param {any[]} tests */
  ready(tests) {
    this.#declared = declareTests(this.file.file, tests, this.file.project);
    /** @param {any} node */
    const visit = ({ testId, runMode, tests: children }) => {
      if (runMode === 'run' || runMode === 'only') this.#expected.add(testId);
      children?.forEach(visit);
    };
    tests.forEach(visit);
  }

  /** @param {string | undefined} id */
  has(id) {
    return this.#declared.has(id ?? '');
  }

  /** @param {string} id */
  placeOf(id) {
    const declared = this.#declared.get(id);
    return declared ? placeOf(this.file, declared) : this.file;
  }

  /** @param {any} test */
  start({ testId, runMode }) {
    if (runMode === 'skip' || runMode === 'todo') return;
    this.#started.add(testId);
    send({ type: 'start', ...this.placeOf(testId) });
  }

  /** @param {any} result */
  result({ testId, status, duration, errors = [], retryCount }) {
    const ran = status === 'pass' || status === 'fail';
    if (!ran && !this.#declared.get(testId)?.isPicked) return;
    // The tests under a failed beforeAll count as skipped. jtr settles them with its error.
    if (!ran && this.#expected.has(testId) && !this.#started.has(testId)) return;
    send({
      type: 'result',
      ...this.placeOf(testId),
      status: STATUSES[status],
      durationMs: duration,
      flaky: status === 'pass' && retryCount > 0,
      errors: errors.map(describe),
    });
  }

  /** @param {any} suite */
  suiteResult({ testId, errors = [] }) {
    if (errors.length === 0) return;
    const titles = this.#declared.get(testId)?.titles;
    for (const error of errors) {
      this.#suiteMessages.add(error.message);
      send({ type: 'error', ...this.file, titles, error: describe(error) });
    }
  }

  /** @param {any} result */
  end({ errors = [] }) {
    for (const error of errors) {
      if (this.#suiteMessages.has(error.message)) continue;
      send({ type: 'error', ...this.file, error: describe(error) });
    }
    send({ type: 'fileEnd', ...this.file });
  }
}

class Reporter {
  /** @type {Map<string, FileRun[]>} by path; those that have not ended */
  #runs = new Map();
  #hasProjects;

  /** @param {boolean} hasProjects */
  constructor(hasProjects) {
    this.#hasProjects = hasProjects;
  }

  /** @param {{ testPath: string, project: string }} subject */
  #runOf({ testPath: file, project: name }) {
    const project = this.#hasProjects ? name : undefined;
    const runs = this.#runs.get(file) ?? [];
    const known = runs.find((run) => run.file.project === project);
    if (known) return known;
    const run = new FileRun({ file, project });
    this.#runs.set(file, [...runs, run]);
    return run;
  }

  /** @param {any} file */
  onTestFileStart(file) {
    this.#runOf(file);
  }

  /** @param {any} file */
  onTestFileReady(file) {
    this.#runOf(file).ready(file.tests);
  }

  /** @param {any} test */
  onTestCaseStart(test) {
    this.#runOf(test).start(test);
  }

  /** @param {any} result */
  onTestCaseResult(result) {
    this.#runOf(result).result(result);
  }

  /** @param {any} result */
  onTestSuiteResult(result) {
    this.#runOf(result).suiteResult(result);
  }

  /** @param {any} result */
  onTestFileResult(result) {
    if (result.results?.length > 0) {
      if (isNarrowed()) hooks.runner.report(wasReached('runner'));
      if (debugPort !== undefined) hooks.debugger.report(wasReached('debugger'));
    }
    const run = this.#runOf(result);
    claimCounts(run.file);
    run.end(result);
    this.#runs.set(
      result.testPath,
      this.#runs.get(result.testPath)?.filter((other) => other !== run) ?? [],
    );
  }

  /** @param {{ testPath: string, taskId: string, content: string }} log */
  onUserConsoleLog({ testPath, taskId, content }) {
    const runs = this.#runs.get(testPath) ?? [];
    const run = runs.find((one) => one.has(taskId)) ?? runs[0];
    sendOutput(run?.placeOf(taskId) ?? {}, `${content}\n`);
  }

  /** @param {{ unhandledErrors?: unknown[] }} run */
  onTestRunEnd({ unhandledErrors = [] }) {
    for (const error of unhandledErrors) send({ type: 'error', error: describe(error) });
    send({ type: 'end' });
    awaitFinishing('Rstest');
  }
}

module.exports = { Reporter };
