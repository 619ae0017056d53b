// One project's run of one file.
const { send } = require('../shared/channel.cjs');
const { placeOf } = require('../shared/request.cjs');
const { describeTestError } = require('./errors.cjs');
const { attachmentsOf, failingStep } = require('./evidence.cjs');
const hooks = require('./hooks.cjs');

/**
 * @typedef {import('../shared/request.cjs').Declared} Declared
 * @typedef {import('../shared/errors.cjs').ErrorReport} ErrorReport
 */

/** @param {any} suite @returns {boolean} */
const isSerial = (suite) =>
  Boolean(suite) && (suite._parallelMode === 'serial' || isSerial(suite.parent));

/** @param {any} test @param {any} result */
const didNotRun = (test, result) =>
  !result ||
  result.status === 'interrupted' ||
  (result.status === 'skipped' && test.expectedStatus !== 'skipped');

/** Whether no retry can follow. A serial suite is retried as a whole. @param {any} test @param {any} result */
function isFinal(test, result) {
  if (result.retry >= test.retries) return result.status !== 'interrupted';
  const mayBeSerial = !hooks.serial.check(test.parent._parallelMode) || isSerial(test.parent);
  return result.status === test.expectedStatus && !mayBeSerial;
}

/** @param {any} test @param {any} result @returns {ErrorReport[]} */
function errorsOf(test, result) {
  /** @param {any} error */
  const describe = (error) => ({ ...describeTestError(error), step: failingStep(result, error) });
  if (result.errors.length > 0) return result.errors.map(describe);
  const message = `The test ${result.status}, but was expected to have ${test.expectedStatus}.`;
  return [describeTestError({ message, location: test.location })];
}

class FileRun {
  /** @type {Map<any, Declared>} the tests that have no result yet */
  waiting = new Map();
  /** @type {ErrorReport | undefined} */
  lastFailure;
  /** @type {Declared[]} picked, but left to other projects by this one's own filter */
  omitted = [];
  /** @type {Declared[]} picked, but run by no project */
  shutOut = [];
  #hasEnded = false;

  /** @param {import('../shared/channel.cjs').FilePlace} file */
  constructor(file) {
    this.file = file;
  }

  /** @param {any} test */
  placeOf(test) {
    const declared = this.waiting.get(test);
    return declared ? placeOf(this.file, declared) : this.file;
  }

  /** @param {any} test */
  start(test) {
    if (test.expectedStatus !== 'skipped') send({ type: 'start', ...this.placeOf(test) });
  }

  /** @param {any} test @param {any} result */
  attemptEnded(test, result) {
    if (result.status !== test.expectedStatus && !didNotRun(test, result)) {
      [this.lastFailure] = errorsOf(test, result);
    }
    if (!isFinal(test, result)) return;
    this.#report(test, this.lastFailure);
    if (this.waiting.size === 0) this.end();
  }

  /** @param {any} test @param {ErrorReport | undefined} obstacle why it may not have run */
  #report(test, obstacle) {
    const place = this.placeOf(test);
    if (!this.waiting.delete(test)) return;
    const result = test.results.findLast((/** @type {any} */ one) => !didNotRun(test, one));
    const frame = {
      type: 'result',
      ...place,
      durationMs: result?.duration,
      attachments: attachmentsOf(test),
      serial: isSerial(test.parent) && test.expectedStatus !== 'skipped',
    };
    const outcome = test.outcome();
    if (!result) {
      hooks.serial.check(test.parent._parallelMode);
      // Leaving out the rest of a serial suite after a failure is what that mode is for.
      const isMeant =
        test.expectedStatus === 'skipped' || (isSerial(test.parent) && this.lastFailure);
      const message = `Playwright did not run this test${obstacle ? ` after a failure: ${obstacle.message}` : '.'}`;
      const errors = [{ message, stack: obstacle?.stack }];
      send(isMeant ? { ...frame, status: 'skipped' } : { ...frame, status: 'errored', errors });
    } else if (result.status === 'skipped' && outcome !== 'unexpected') {
      send({ ...frame, status: 'skipped' });
    } else if (result.status === test.expectedStatus && outcome !== 'unexpected') {
      send({ ...frame, status: 'passed', flaky: outcome === 'flaky' });
    } else {
      send({ ...frame, status: 'failed', errors: errorsOf(test, result) });
    }
  }

  /** @param {ErrorReport} [obstacle] a failure elsewhere in the run */
  end(obstacle) {
    if (this.#hasEnded) return;
    this.#hasEnded = true;
    for (const test of this.waiting.keys()) this.#report(test, this.lastFailure ?? obstacle);
    for (const test of this.omitted) send({ type: 'omit', ...placeOf(this.file, test) });
    for (const test of this.shutOut) {
      send({ type: 'result', ...placeOf(this.file, test), status: 'skipped' });
    }
    send({ type: 'fileEnd', ...this.file });
  }
}

module.exports = { FileRun };
