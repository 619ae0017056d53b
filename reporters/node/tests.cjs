// Selects and reports node:test's own Test objects. Its public events will not do: they name no
// parent, wait for earlier tests and files, and are lost when the process exits.
const { resolve } = require('node:path');
const { send } = require('../shared/channel.cjs');
const { describeError, lineInStack } = require('../shared/errors.cjs');
const { FileSelection, isRequested, placeOf } = require('../shared/request.cjs');
const { keepOtherSnapshots } = require('./snapshots.cjs');

/**
 * @typedef {object} Progress
 * @property {InstanceType<typeof FileSelection>} selection
 * @property {import('../shared/request.cjs').Declared} declared
 * @property {import('../shared/channel.cjs').TestPlace} place
 * @property {boolean} isWanted it is picked, or leads to a subtest that is
 * @property {boolean} [hasStarted]
 * @property {string} [status] once it has ended
 */

/** @type {WeakMap<object, Progress>} */
const tests = new WeakMap();
/** @type {Map<string, InstanceType<typeof FileSelection>>} */
const selections = new Map();
const entryFile = resolve(process.argv[1] ?? '');
const counts = { declaredAtTop: 0, open: 0, started: 0, leftOut: 0 };

/** @param {any} test */
const isSuite = (test) => test.reportedType === 'suite';
/** Hooks and the root are Tests too, but have no parent. @param {any} test */
const isDeclared = (test) => Boolean(test?.parent);

/** @param {any} test @param {string} [stack] of its declaration @returns {Progress} */
function progressOf(test, stack) {
  const known = tests.get(test);
  if (known) return known;
  const file = isRequested(test.entryFile ?? '') ? resolve(test.entryFile) : entryFile;
  const selection = selections.get(file) ?? new FileSelection(file);
  selections.set(file, selection);
  const parent = isDeclared(test.parent) ? progressOf(test.parent).declared : undefined;
  // A loader without source maps puts the whole file on its first line.
  const line = isSuite(test) ? undefined : lineInStack(stack, file);
  const declared = selection.declare({
    parent,
    title: test.name,
    isSuite: isSuite(test),
    line: line === 1 ? undefined : line,
  });
  const isWanted = declared.isPicked || selection.leadsToPick(declared);
  const progress = { selection, declared, place: placeOf({ file }, declared), isWanted };
  tests.set(test, progress);
  if (!parent) counts.declaredAtTop++;
  counts.open++;
  return progress;
}

/** @param {any} test @returns {boolean} */
const isNeeded = (test) =>
  progressOf(test).declared.isPicked ||
  (isSuite(test) ? test.subtests.some(isNeeded) : progressOf(test).isWanted);

/** Its callback runs like any other, but what that throws concerns no picked test. @param {any} suite */
function isBesideThePicks(suite) {
  const { isWanted, declared } = progressOf(suite);
  return !isWanted && !declared.isInPick && !isNeeded(suite);
}

/** Node wraps what was thrown. @param {any} test */
function describeFailure(test) {
  const { error } = test;
  const isWrapped = error?.code === 'ERR_TEST_FAILURE';
  const thrown = isWrapped ? (error.cause ?? error.message) : error;
  const hasValues = !['fail', 'throws', 'rejects', 'match', 'doesNotMatch'].includes(
    thrown?.operator,
  );
  const report = describeError(thrown, hasValues ? thrown : null);
  if (error?.failureType === 'hookFailed') report.message = `${error.message}: ${report.message}`;
  return report;
}

/** Whether it failed for a reason other than its subtests. @param {any} test */
const hasOwnError = ({ error, passed }) =>
  Boolean(error) && !passed && error.failureType !== 'subtestsFailed';

/** The outermost suite whose failure kept a test from starting. @param {any} test */
function brokenSuiteAround(test) {
  let broken;
  for (let suite = test.parent; isSuite(suite) && hasOwnError(suite); suite = suite.parent)
    broken = suite;
  return broken;
}

/** @param {any} test */
function statusOf(test) {
  if (test.filtered || (test.skipped && (test.passed || test.cancelled))) return 'skipped';
  if (test.isTodo) return 'todo';
  return test.passed ? 'passed' : 'failed';
}

/** @param {any} test */
function reportEnd(test) {
  const progress = progressOf(test);
  if (progress.status) return;
  const { place } = progress;
  progress.status = statusOf(test);
  counts.open--;
  if (isSuite(test)) {
    send({ type: 'suite', ...place, status: progress.status });
  } else if (test.loc?.line === 1 && test.loc.column === 1 && isRequested(test.name)) {
    // Where files share a process, this stands for one that declared nothing.
    if (test.error) send({ type: 'error', file: place.file, error: describeFailure(test) });
  } else if (progress.isWanted) {
    const broken = progress.status === 'failed' && !progress.hasStarted && brokenSuiteAround(test);
    send({
      type: 'result',
      ...place,
      status: broken ? 'errored' : progress.status,
      durationMs: Number(test.endTime - test.startTime) / 1e6,
      fromSubtests: !hasOwnError(test),
      errors: test.error && progress.status !== 'skipped' ? [describeFailure(broken || test)] : [],
    });
  }
}

/** @param {any} test */
function reportStart(test) {
  const progress = progressOf(test);
  counts.started++;
  if (!progress.isWanted && !isNeeded(test)) {
    counts.leftOut++;
    Object.assign(test, { fn() {}, skipped: true, expectedAssertions: undefined });
  } else if (!test.skipped && !isRequested(test.name)) {
    progress.hasStarted = true;
    send({ type: 'start', ...progress.place });
  }
}

/** The failures that no test's result tells: of suites, of the file's hooks, and late ones. @param {any} test */
function reportStrayFailure(test) {
  if (test.hookType || !hasOwnError(test) || test.isTodo) return;
  const progress = isDeclared(test) ? progressOf(test) : undefined;
  if (progress && (isSuite(test) ? brokenSuiteAround(test) : progress.status !== 'passed')) return;
  const { file = entryFile, titles = [] } = progress?.place ?? {};
  send({ type: 'error', file, titles, error: describeFailure(test) });
}

/**
 * @param {any} prototype @param {string} name
 * @param {(test: any, proceed: () => any, args: any[]) => unknown} around
 */
function wrap(prototype, name, around) {
  const original = prototype[name];
  if (!original) return;
  /** @this {any} @param {any[]} args */
  prototype[name] = function (...args) {
    return around(this, () => Reflect.apply(original, this, args), args);
  };
}

/** @param {any} prototype that of node:test's Test @param {(message: string) => void} onLateError */
function instrument(prototype, onLateError) {
  wrap(prototype, 'createSubtest', (_, proceed) => {
    const test = proceed();
    progressOf(test, new Error().stack);
    return test;
  });
  wrap(prototype, 'run', (test, proceed) => {
    if (isDeclared(test)) reportStart(test);
    return proceed();
  });
  wrap(prototype, 'runHook', (test, proceed) =>
    isSuite(test) && !isNeeded(test) ? Promise.resolve() : proceed(),
  );
  wrap(prototype, 'fail', (test, proceed) => {
    if (isSuite(test) && isBesideThePicks(test)) return;
    const isFirst = !test.error;
    proceed();
    if (isFirst) reportStrayFailure(test);
  });
  // Called once the verdict is final, and before the next test starts; but not for filtered tests.
  wrap(prototype, 'getReportDetails', (test, proceed) => {
    reportEnd(test);
    return proceed();
  });
  wrap(prototype, 'postRun', (test, proceed) => {
    if (test === test.root && counts.leftOut > 0) keepOtherSnapshots(test.harness?.snapshotManager);
    proceed();
    if (isDeclared(test)) reportEnd(test);
  });
  wrap(prototype, 'diagnostic', (test, proceed, [message]) => {
    if (test === test.root && /generated asynchronous activity/.test(message)) onLateError(message);
    return proceed();
  });
}

/** Where output from inside a Test belongs. @param {any} test @returns {Partial<import('../shared/channel.cjs').TestPlace>} */
const placeOfOutput = (test) =>
  tests.get(test)?.place ?? { file: isRequested(entryFile) ? entryFile : undefined };

module.exports = { counts, entryFile, instrument, placeOfOutput };
