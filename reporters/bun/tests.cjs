// Makes frames of the inspector's events. They do not say which file is running, so they wait in
// a queue until the preload has.
const { send } = require('../shared/channel.cjs');
const { FileSelection, isRequested, placeOf } = require('../shared/request.cjs');
const { argv } = require('./command.cjs');
const { describeBunError, lineOfError } = require('./errors.cjs');
const { messageOf } = require('./report.cjs');

/**
 * @typedef {import('./errors.cjs').BunError} BunError
 * @typedef {{ file?: string }} Batch what one file declared
 * @typedef {object} Found
 * @property {Batch} batch
 * @property {Found} [parent]
 * @property {string} url
 * @property {number} line
 * @property {string} title
 * @property {boolean} isSuite
 * @property {number} attempts
 * @property {boolean} [hasThrown]
 * @property {boolean} [isLeftOut]
 * @property {boolean} [isStandIn]
 * @property {string} [status] Bun's, once it has ended
 * @property {import('../shared/request.cjs').Declared} [declared]
 * @typedef {{ kind: string, test: Found, status?: string, elapsed?: number, errors?: BunError[] }} Step
 * @typedef {{ isWhole: boolean, failedStandIns: string[] }} Outcome of a file, for its snapshots
 */

/** @type {Record<string, string>} */
const STATUSES = {
  pass: 'passed',
  fail: 'failed',
  timeout: 'failed',
  skip: 'skipped',
  skipped_because_label: 'skipped',
  todo: 'todo',
};

// With this flag, Bun says nothing about the tests that it leaves out.
const unlisted = argv.includes('--only');

/** @param {Found} test */
const placeOfTest = ({ batch, declared }) =>
  batch.file && declared ? placeOf({ file: batch.file }, declared) : undefined;

/** Bun names a test's snapshots after this. @param {Found} test */
const fullNameOf = ({ declared }) => (declared?.titles ?? []).filter(Boolean).join(' ');

class Tests {
  /** @type {Map<number, Found>} */
  #found = new Map();
  /** @type {Step[]} */
  #queue = [];
  /** @type {Set<Found>} */
  #running = new Set();
  /** @type {Found[]} started, but not yet let through by `admit` */
  #arrivals = [];
  /** @type {BunError[]} */
  #errors = [];
  /** @type {Map<string, InstanceType<typeof FileSelection>>} the files that have begun */
  #selections = new Map();
  /** @type {Set<string>} */
  #openFiles = new Set();
  /** @type {Set<string | undefined>} those with an error outside their tests */
  #faultyFiles = new Set();
  /** @type {Batch | undefined} */
  #batch;
  #report;
  #isUpdate;
  leftOutCount = 0;
  hasFailure = false;

  /** @param {InstanceType<typeof import('./report.cjs').Report>} report @param {boolean} isUpdate */
  constructor(report, isUpdate) {
    this.#isUpdate = isUpdate;
    this.#report = report;
  }

  get hasArrival() {
    return this.#arrivals.length > 0;
  }

  get runningCount() {
    return this.#running.size;
  }

  /** @param {any} event */
  #onFound({ id, parentId, url, line, name = '', type }) {
    const parent = this.#found.get(parentId);
    const batch = parent?.batch ?? this.#batch ?? {};
    if (!parent) this.#batch = batch;
    if (url && isRequested(url)) batch.file ??= url;
    const test = { batch, parent, url, line, title: name, isSuite: type !== 'test', attempts: 0 };
    this.#found.set(id, test);
    this.#queue.push({ kind: 'found', test });
  }

  /** An error names no test: among concurrent ones it goes to the nearest above. @param {Found} test */
  #takeErrors(test) {
    /** @param {BunError} error */
    const isAnothers = (error) => {
      const line = lineOfError(error, test.url);
      return [...this.#running].some(
        (other) => other.line <= line && (other.line > test.line || test.line > line),
      );
    };
    const own = this.#errors.filter((error) => !isAnothers(error));
    this.#errors = this.#errors.filter(isAnothers);
    test.hasThrown ||= own.length > 0;
    return own;
  }

  /** @param {Found} test */
  #onStart(test) {
    if (test.attempts++ > 0) this.#takeErrors(test);
    this.#running.add(test);
    this.#arrivals = [...this.#arrivals.filter((other) => other !== test), test];
    this.#queue.push({ kind: 'start', test });
  }

  /** @param {Found} test @param {{ status: string, elapsed: number }} event */
  #onEnd(test, { status, elapsed }) {
    const errors = this.#running.delete(test) && status !== 'pass' ? this.#takeErrors(test) : [];
    test.status = status;
    if (this.#running.size === 0) this.#errors = [];
    this.#arrivals = this.#arrivals.filter((other) => other !== test);
    this.#queue.push({ kind: 'end', test, status, elapsed, errors });
  }

  /** @param {string} method @param {any} event */
  add(method, event) {
    if (method === 'TestReporter.found') return this.#onFound(event);
    this.#batch = undefined;
    const test = this.#found.get(event?.id);
    if (test && method === 'TestReporter.start') this.#onStart(test);
    if (test && method === 'TestReporter.end') this.#onEnd(test, event);
    if (method === 'LifecycleReporter.error' && this.#running.size > 0) this.#errors.push(event);
  }

  /** @param {string} file */
  #begin(file) {
    const selection = this.#selections.get(file) ?? new FileSelection(file);
    if (!this.#selections.has(file)) {
      this.#selections.set(file, selection);
      this.#openFiles.add(file);
      send({ type: 'file', file });
    }
    return selection;
  }

  /** @param {Step} step @param {import('../shared/channel.cjs').TestPlace} place */
  #sendResult({ test, status = '', elapsed = 0, errors = [] }, place) {
    const { message, wasRetried } = this.#report.about(place.titles);
    const hasFailed = STATUSES[status] === 'failed';
    const fallback = status === 'timeout' ? 'The test timed out.' : '';
    const reports = errors.filter((error) => error.message).map(describeBunError);
    if (reports.length === 0) reports.push({ message: message || fallback });
    // A timeout has no frames, and nor has an assertion in tail position.
    for (const report of place.line ? reports : [])
      report.stack ||= `    at ${place.file}:${place.line}`;
    this.hasFailure ||= hasFailed;
    send({
      type: 'result',
      ...place,
      status: STATUSES[status],
      durationMs: elapsed / 1e6,
      flaky: test.attempts > 1 && (test.hasThrown || wasRetried),
      errors: hasFailed ? reports : [],
    });
  }

  /** @param {Step} step */
  #take(step) {
    const { test } = step;
    const { file } = test.batch;
    if (!file || test.isLeftOut) return;
    if (step.status?.startsWith('skip') && !test.declared?.isPicked) return;
    if (step.kind === 'found') {
      const line = test.url === file ? test.line : undefined;
      test.declared = this.#begin(file).declare({ ...test, parent: test.parent?.declared, line });
      // An update must not rewrite such a twin's snapshots, so it runs as a stand-in instead.
      if (this.#isUpdate && test.declared.isEarlierTwin) test.declared.isPicked = false;
    }
    const place = placeOfTest(test);
    if (!place || test.isSuite) return;
    if (step.kind === 'start') send({ type: 'start', ...place });
    if (step.kind === 'end') this.#sendResult(step, place);
  }

  /** Sends the results that need nothing from the printed report. */
  sendReady() {
    /** @param {Step} step */
    const isReady = ({ kind, test, status, errors }) =>
      kind === 'end' &&
      test.declared &&
      test.attempts <= 1 &&
      (STATUSES[String(status)] !== 'failed' || errors?.some((error) => error.message));
    const count = this.#queue.findIndex((step) => !isReady(step));
    for (const step of this.#queue.splice(0, count < 0 ? this.#queue.length : count))
      this.#take(step);
  }

  /** @param {import('./report.cjs').Fault} fault */
  #sendFault({ file, suite, lines }) {
    const titles = [...this.#found.values()].find(
      ({ batch, isSuite, declared }) =>
        isSuite && batch.file === file && declared?.titles.join(' > ') === suite,
    )?.declared?.titles;
    this.hasFailure = true;
    this.#faultyFiles.add(file);
    send({ type: 'error', file, titles, error: { message: messageOf(lines) } });
  }

  /**
   * Sends all that is known, and ends every file but the running one.
   * @param {string} [current] the running file; by default the last that began
   */
  catchUp(current) {
    for (const test of current ? this.#running : []) test.batch.file = current;
    for (const file of this.#report.files.splice(0)) this.#begin(file);
    for (const step of this.#queue.splice(0)) this.#take(step);
    for (const fault of this.#report.faults.splice(0)) this.#sendFault(fault);
    this.#report.forgetTests();
    if (current) this.#begin(current);
    const kept = current ?? [...this.#openFiles].at(-1);
    this.endFiles([...this.#openFiles].filter((file) => file !== kept));
  }

  /** @param {string[]} files */
  endFiles(files) {
    for (const file of files) {
      this.#begin(file);
      if (this.#openFiles.delete(file)) send({ type: 'fileEnd', file, unlisted });
    }
  }

  /** Decides on the test that is about to run. `place` is whose the output is from now on. */
  admit() {
    const test = this.#arrivals.shift();
    if (test?.declared && !test.declared.isPicked && !test.isLeftOut) {
      test.isStandIn = this.#isUpdate && this.#sharesNameWithPick(test);
      test.isLeftOut = !test.isStandIn;
      if (test.isLeftOut) this.leftOutCount++;
    }
    /** @type {import('./signals.cjs').Admission} */
    const admission = test?.isLeftOut ? 'leaveOut' : test?.isStandIn ? 'standIn' : 'run';
    const isAlone = test && this.#running.size === 1;
    return { admission, place: isAlone ? placeOfTest(test) : undefined };
  }

  /** @param {Found} test */
  #sharesNameWithPick(test) {
    const name = fullNameOf(test);
    return this.#testsOf(test.batch.file).some(
      (other) => other.declared?.isPicked && fullNameOf(other) === name,
    );
  }

  /** @param {string | undefined} file */
  #testsOf(file) {
    return [...this.#found.values()].filter((test) => test.batch.file === file && !test.isSuite);
  }

  /** @param {string} file @returns {Outcome} */
  outcomeOf(file) {
    const tests = this.#testsOf(file);
    const hasPassed = (/** @type {Found} */ test) => test.status === 'pass';
    return {
      isWhole:
        !this.#faultyFiles.has(file) &&
        tests.length > 0 &&
        tests.every((test) => test.declared?.isPicked && hasPassed(test)),
      failedStandIns: tests.filter((test) => test.isStandIn && !hasPassed(test)).map(fullNameOf),
    };
  }
}

module.exports = { Tests };
