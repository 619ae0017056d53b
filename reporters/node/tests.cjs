// Selects and reports node:test's own Test objects. Its public events will not do: they name no
// parent, wait for earlier tests and files, and are lost when the process exits.
const { dirname, relative, resolve } = require('node:path');
const { send } = require('../shared/channel.cjs');
const { describeError, lineInStack } = require('../shared/errors.cjs');
const {
  bailsAt,
  FileSelection,
  isCollecting,
  isRequested,
  placeOf,
} = require('../shared/request.cjs');
const { sourceOf } = require('./compiled.cjs');
const hooks = require('./hooks.cjs');
const { sharesProcess } = require('./isolation.cjs');
const { stopIfThrows } = require('./stop.cjs');

/**
 * @typedef {object} Progress
 * @property {InstanceType<typeof FileSelection>} selection
 * @property {import('../shared/request.cjs').Declared} declared
 * @property {import('../shared/channel.cjs').TestPlace} place
 * @property {boolean} isWanted it is picked, leads to a subtest that is, or is a stand-in
 * @property {boolean} isStandIn see ../shared/snapshot-merge.cjs
 * @property {boolean} [hasStarted]
 * @property {string} [status] once it has ended
 */

/** @type {WeakMap<object, Progress>} */
const tests = new WeakMap();
/** @type {Map<string, InstanceType<typeof FileSelection>>} */
const selections = new Map();
const entryFile = sourceOf(process.argv[1] ?? '');
const workingFolder = process.cwd();
const counts = { declaredAtTop: 0, open: 0, started: 0 };
const privateFolder = dirname(String(process.env.JTR_REQUEST));
const hasUpdateFlag = process.execArgv.some((flag) =>
  /^--test[-_]update[-_]snapshots\b/.test(flag),
);
/** @type {import('./snapshots.cjs').Outcome} */
const outcome = { isWhole: true, failedStandIns: [] };

const isMeasured = !sharesProcess && require('../shared/coverage.cjs').request;
const calls = isMeasured ? require('./calls.cjs').followCalls(entryFile) : undefined;

// A test has all of these from its start.
let failures = 0;
const FIELDS = 'name parent root subtests fn passed skipped isTodo cancelled error'.split(' ');
if (Number.parseInt(process.versions.node, 10) >= 22) FIELDS.push('filtered');

/** @type {{ declarations: number, isOpenEnded?: boolean } | undefined} */
let listed;
/** What jtr expects of the file. A standby learns that only when its run begins. */
function listing() {
  listed ??= new FileSelection(entryFile).request ?? { declarations: 0 };
  return listed;
}
const hasDeclaredAll = () => counts.declaredAtTop >= listing().declarations;

/** A config file can ask for it too. @param {any} test @returns {boolean} */
const isUpdate = (test) => hasUpdateFlag || Boolean(test.root.harness?.config?.updateSnapshots);

/** @param {any} test */
function guardUpdate(test) {
  if (!isUpdate(test)) return;
  require('./snapshots.cjs').guardSnapshots(test.root.harness, privateFolder, () => ({
    ...outcome,
    isWhole: outcome.isWhole && counts.open === 0 && hasDeclaredAll(),
  }));
}

/**
 * Whether a test may number its snapshots in one series with a picked one.
 * @param {InstanceType<typeof FileSelection>} selection @param {string[]} titles
 */
function sharesNameWithPick(selection, titles) {
  const name = `${titles.join(' > ')} > `;
  return (selection.request?.picks ?? []).some((pick) => {
    const picked = `${pick.titles.map((pieces) => pieces.join('\0')).join(' > ')} > `;
    return name.startsWith(picked) || picked.startsWith(name);
  });
}

/** @param {any} test */
const isSuite = (test) => test.reportedType === 'suite';
/** Hooks and the root are Tests too, but have no parent. @param {any} test */
const isDeclared = (test) => Boolean(test?.parent);

/** @param {any} test @param {string} [stack] of its declaration @returns {Progress} */
function progressOf(test, stack) {
  const known = tests.get(test);
  if (known) return known;
  stopIfThrows(() =>
    hooks.testFields.check(
      FIELDS.every((field) => field in test) &&
        isSuite(test) === (test.constructor.name === 'Suite'),
    ),
  );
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
  // An update must not rewrite such a twin's snapshots, so it runs as a stand-in instead.
  if (declared.isEarlierTwin && isUpdate(test)) declared.isInPick = declared.isPicked = false;
  const leadsToPick = selection.leadsToPick(declared);
  const isStandIn =
    isUpdate(test) &&
    !declared.isPicked &&
    !isSuite(test) &&
    (leadsToPick || (!declared.isInPick && sharesNameWithPick(selection, declared.titles)));
  const isWanted = declared.isPicked || leadsToPick || isStandIn;
  const progress = { selection, declared, place: placeOf({ file }, declared), isWanted, isStandIn };
  tests.set(test, progress);
  if (!parent) counts.declaredAtTop++;
  counts.open++;
  return progress;
}

/** @param {any} test @returns {boolean} */
const isNeeded = (test) =>
  progressOf(test).declared.isPicked ||
  (isSuite(test) ? test.subtests.some(isNeeded) : progressOf(test).isWanted);

/** The callback of such a suite still runs, but what it throws concerns no picked test. @param {any} suite */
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
  calls?.end(test);
  outcome.isWhole &&= progress.status === 'passed' && !progress.isStandIn;
  if (progress.isStandIn && progress.status === 'failed')
    outcome.failedStandIns.push(place.titles.join(' > '));
  guardUpdate(test);
  if (test.filtered && progress.isWanted) send({ type: 'filter' });
  if (isSuite(test)) {
    send({ type: 'suite', ...place, status: progress.status });
  } else if (test.loc?.line === 1 && test.loc.column === 1 && isRequested(test.name)) {
    // Where files share a process, this stands for one that declared nothing.
    if (test.error) send({ type: 'error', file: place.file, error: describeFailure(test) });
  } else if (progress.isWanted) {
    if (progress.status === 'failed' && hasOwnError(test)) failures++;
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
  guardUpdate(test);
  if ((!progress.isWanted && !isNeeded(test)) || bailsAt(failures)) {
    Object.assign(test, { fn() {}, skipped: true, expectedAssertions: undefined });
  } else if (!test.skipped && !isRequested(test.name)) {
    progress.hasStarted = true;
    if (!isSuite(test)) calls?.begin(test, progress.place);
    if (progress.isStandIn) test.fn = require('./snapshots.cjs').asStandIn(test.fn);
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
 * @param {any} prototype @param {keyof typeof hooks} name of the method and of its hook
 * @param {(test: any, proceed: () => any, args: any[]) => unknown} around
 */
function wrap(prototype, name, around) {
  /** @param {Function} original */
  const replace = (original) =>
    /** @this {any} @param {any[]} args */
    function (...args) {
      return around(this, () => Reflect.apply(original, this, args), args);
    };
  stopIfThrows(() => hooks[name].wrap(prototype, name, replace));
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
    else if (isCollecting()) test.fn = () => {};
    else if (calls) return calls.aroundHook(test, proceed);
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
  // Node calls this once the verdict is final, and before the next test starts; but not for filtered tests.
  wrap(prototype, 'getReportDetails', (test, proceed) => {
    reportEnd(test);
    return proceed();
  });
  wrap(prototype, 'postRun', (test, proceed) => {
    if (test === test.root) guardUpdate(test);
    proceed();
    if (isDeclared(test)) reportEnd(test);
    if (test === test.root) calls?.finish();
  });
  wrap(prototype, 'diagnostic', (test, proceed, [message]) => {
    if (test === test.root && /generated asynchronous activity/.test(message)) onLateError(message);
    return proceed();
  });
}

/** Node counts a file that declares no test as one, and judges it by its exit code. */
function reportPassedScript() {
  const title = relative(workingFolder, entryFile).replaceAll('\\', '/');
  const declared = new FileSelection(entryFile).declare({ title, isSuite: false });
  const place = placeOf({ file: entryFile }, declared);
  if (declared.isPicked)
    send({ type: 'result', ...place, status: 'passed', durationMs: process.uptime() * 1000 });
}

/** Where output from inside a Test belongs. @param {any} test @returns {Partial<import('../shared/channel.cjs').TestPlace>} */
const placeOfOutput = (test) =>
  tests.get(test)?.place ?? { file: isRequested(entryFile) ? entryFile : undefined };

module.exports = {
  counts,
  entryFile,
  hasDeclaredAll,
  instrument,
  listing,
  placeOfOutput,
  reportPassedScript,
};
