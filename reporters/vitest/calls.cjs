// Follows which functions each test executes, in the worker that runs a file with coverage.
const { Session } = require('node:inspector');
const { Calls } = require('../shared/calls.cjs');
const { sendCalls } = require('../shared/coverage.cjs');
const { istanbulMeter } = require('../shared/istanbul-meter.cjs');
const { interceptSessions } = require('../shared/lent-session.cjs');
const { isProjectFile, pathOf } = require('../shared/positions.cjs');
const { placeOf } = require('../shared/request.cjs');
const { ask, openSession, V8Meter } = require('../shared/v8-meter.cjs');
const { readSettings, sendOrLeave } = require('./calls-exchange.cjs');
const hooks = require('./hooks.cjs');
const { declareTasks } = require('./tasks.cjs');

const settings = readSettings();
/** In a `vm` pool each file loads this module anew, and only Node's own modules are shared. */
const SESSION = Symbol.for('jtr.session');

/** Whether V8 has counted a call in the project's code. */
function hasMeasured() {
  const session = new Session();
  session.connect();
  /** @type {import('../shared/profile-sum.cjs').Script[] | undefined} */
  const scripts = ask(session, 'Profiler.getBestEffortCoverage')?.result;
  session.disconnect();
  return scripts?.some(({ url }) => isProjectFile(pathOf(url))) ?? true;
}

/** None if opening a session would cost the report what has run so far. */
function v8Meter() {
  if (!(SESSION in Session) && !hasMeasured()) Reflect.set(Session, SESSION, openSession());
  /** @type {any} */
  const session = Reflect.get(Session, SESSION);
  return session ? new V8Meter(session) : undefined;
}

/** @param {any} task @returns {boolean} */
const isConcurrent = (task) => Boolean(task && (task.concurrent || isConcurrent(task.suite)));

/**
 * Vitest sets `current` to each test before its hooks, to its suite after them, and to a suite
 * before and after that suite's hooks.
 * @param {any} worker @param {import('../shared/channel.cjs').FilePlace} file
 * @param {InstanceType<typeof Calls>} calls @param {() => void} onEnd
 */
function followTasks(worker, file, calls, onEnd) {
  const root = worker.current;
  let current = root;
  /** @type {ReturnType<typeof declareTasks> | undefined} */
  let tasks;
  /** @type {Map<any, number>} by suite, how many of its own tests have yet to begin */
  const waiting = new Map();

  /** @param {any} test */
  function begin(test) {
    tasks ??= declareTasks(root, file.project);
    const declared = tasks.get(test);
    if (!declared || isConcurrent(test)) return calls.giveUp();
    const suite = test.suite ?? root;
    const runs = (/** @type {any} */ task) => task.type !== 'suite' && task.mode === 'run';
    waiting.set(suite, (waiting.get(suite) ?? suite.tasks.filter(runs).length) - 1);
    calls.switchTo([placeOf(file, declared)]);
  }

  /** @param {any} task */
  function set(task) {
    const isBetweenTests =
      current?.type !== 'suite' &&
      task === (current?.suite ?? root) &&
      Number(waiting.get(task)) > 0;
    current = task;
    if (!task || (task === root && root.result?.duration !== undefined)) {
      Object.defineProperty(worker, 'current', { value: task, writable: true });
      onEnd();
    } else if (task.type !== 'suite') begin(task);
    else if (!isBetweenTests) calls.switchTo([]);
  }
  Object.defineProperty(worker, 'current', {
    configurable: true,
    enumerable: true,
    get: () => current,
    set,
  });
}

/** @param {any} worker Vitest's state */
exports.followCalls = (worker) => {
  const root = worker?.current;
  if (!hooks.current.report(root?.filepath)) return;
  const file = { file: root.filepath, project: (settings.namesProjects && root.projectName) || '' };
  if (settings.provider !== 'v8') {
    const counters = () => Reflect.get(globalThis, '__VITEST_COVERAGE__');
    const calls = new Calls(file, istanbulMeter(counters, true));
    return followTasks(worker, file, calls, () => calls.finish(sendOrLeave));
  }
  const meter = v8Meter();
  if (!meter) return sendCalls(file);
  const calls = new Calls(file, meter);
  followTasks(worker, file, calls, () => calls.finish(sendOrLeave));
  // The provider reads V8's counters once, after the file.
  const stop = interceptSessions((_, method) => {
    if (method !== 'Profiler.takePreciseCoverage') return undefined;
    calls.giveUp();
    if (root.result?.state === 'run' && worker.current) return undefined;
    stop();
    calls.finish();
    meter.take();
    const sourceOf = (/** @type {string} */ id) => meter.sourceOf(id);
    return { result: meter.sum.reading(settings.rangesAreBranches ? sourceOf : undefined) };
  });
};
