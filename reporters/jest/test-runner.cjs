// Wraps jest-circus, in the process that runs a file but outside the tests' sandbox. It leaves out
// the tests that were not picked, and reports the others as they run.
const { send, sendOutput } = require('../shared/channel.cjs');
const { describeError, describeExit, lineInStack } = require('../shared/errors.cjs');
const {
  bailsAt,
  FileSelection,
  noteFilter,
  noteUpdate,
  placeOf,
} = require('../shared/request.cjs');
const { spareUnpickedSnapshots, updatePickedSnapshots } = require('../shared/update.cjs');
const hooks = require('./hooks.cjs');
const inputs = require('./inputs.cjs');

const followCalls = require('../shared/coverage.cjs').request && require('./calls.cjs').followCalls;

/**
 * @typedef {import('../shared/channel.cjs').FilePlace} FilePlace
 * @typedef {object} Progress
 * @property {import('../shared/channel.cjs').TestPlace} place
 * @property {unknown[]} thrown its errors as they were before Jest reworded them
 * @property {boolean} hasFailed in any attempt
 * @property {string} [status] once it has been reported
 */

/** Jest pairs an error with one made at the test's declaration. @param {any} entry */
function describeEntry(entry) {
  const [error, declaration] = Array.isArray(entry) ? entry : [entry];
  const compared = error?.matcherResult ?? error;
  let report = describeError(
    error ?? (declaration?.message ? declaration : `thrown: ${error}`),
    compared,
  );
  // Only Jest's own message shows these well.
  const isNewSnapshot = /Snapshot$/.test(compared?.name) && compared.expected === undefined;
  if (isNewSnapshot || report.expected?.includes('jest.asymmetricMatcher'))
    report = describeError(error, null);
  return {
    ...report,
    stack: `${report.stack ?? ''}\n${lacksFrames(report) ? (declaration?.stack ?? '') : ''}`,
  };
}

/** @param {{ stack?: string }} report */
const lacksFrames = ({ stack = '' }) =>
  !/^\s+at (?!.*(node_modules|node:|<anonymous>\)))/m.test(stack);

/** Whether a block of jest-circus has the parts that are used here. @param {any} block @returns {boolean} */
const isKnownBlock = (block) =>
  Array.isArray(block?.children) &&
  block.children.every((/** @type {any} */ child) =>
    child.type === 'test'
      ? Array.isArray(child.errors)
      : child.type === 'describeBlock' && isKnownBlock(child),
  );

class FileRun {
  /** Whether it reports the file's tests. If not, reporter.cjs does at the end of the file. */
  hasTests = false;
  #failures = 0;
  /** @type {Map<any, import('../shared/request.cjs').Declared>} every test and suite */
  #declared = new Map();
  /** @type {Map<any, Progress>} the picked tests */
  #tests = new Map();
  /** @type {Set<any>} */
  #running = new Set();
  #file;
  #sandbox;
  #updatesPicks;

  /** @param {FilePlace} file @param {any} sandbox the tests' global object @param {boolean} updatesPicks */
  constructor(file, sandbox, updatesPicks) {
    this.#updatesPicks = updatesPicks;
    this.#file = file;
    this.#sandbox = sandbox;
  }

  /**
   * @param {any} block @param {InstanceType<typeof FileSelection>} selection
   * @param {import('../shared/request.cjs').Declared} [parent]
   */
  #select(block, selection, parent) {
    for (const child of block.children) {
      const isSuite = child.type === 'describeBlock';
      const line = isSuite ? undefined : lineInStack(child.asyncError?.stack, this.#file.file);
      const declared = selection.declare({ parent, title: child.name, isSuite, line });
      this.#declared.set(child, declared);
      if (isSuite) this.#select(child, selection, declared);
      else if (!declared.isPicked) child.mode = 'skip';
      else
        this.#tests.set(child, {
          place: placeOf(this.#file, declared),
          thrown: [],
          hasFailed: false,
        });
    }
  }

  #matcherState() {
    return this.#sandbox[Symbol.for('$$jest-matchers-object')]?.state;
  }

  /** @param {any} root the file's block */
  #begin(root) {
    if (!hooks.tree.check(isKnownBlock(root))) return;
    this.hasTests = true;
    this.#select(root, new FileSelection(this.#file.file, this.#file.project));
    hooks.matchers.check(this.#matcherState());
    const guard = this.#updatesPicks ? updatePickedSnapshots : spareUnpickedSnapshots;
    const declared = [...this.#declared.values()];
    guard(this.#matcherState()?.snapshotState, declared, ' ', hooks.snapshots);
  }

  /** @param {any} test @param {Progress} progress @param {string} status */
  #report(test, progress, status) {
    progress.status = status;
    if (status === 'failed') this.#failures++;
    /** @type {unknown[]} */
    const errors = test.errors;
    send({
      type: 'result',
      ...progress.place,
      status,
      durationMs: test.duration ?? 0,
      flaky: progress.hasFailed,
      errors:
        status === 'failed'
          ? errors.map((error, n) => describeEntry(progress.thrown[n] ?? error))
          : [],
    });
  }

  /** @param {any} test @param {any} state */
  #mayRunAgain(test, state) {
    for (let block = test.parent; block; block = block.parent) {
      if (state.describeRetryOptions?.has(block)) return true;
    }
    return (
      test.errors.length > 0 && test.invocations <= Number(this.#sandbox[Symbol.for('RETRY_TIMES')])
    );
  }

  /** Reports the tests that waited for a retry, and errors that came after a verdict. */
  #finish() {
    for (const [test, progress] of this.#tests) {
      const hasErrors = test.errors.length > 0;
      if (!progress.status && test.status === 'done') {
        this.#report(test, progress, hasErrors ? 'failed' : 'passed');
      } else if (progress.status === 'passed' && hasErrors) {
        const { titles } = progress.place;
        const error = describeEntry(test.errors[0]);
        error.message = `The test "${test.name}" failed after it had finished: ${error.message}`;
        send({ type: 'error', ...this.#file, titles, error });
      }
    }
  }

  /** @param {{ name: string, test?: any }} event @param {any} state */
  handle({ name, test }, state) {
    if (name === 'run_start') this.#begin(state.rootDescribeBlock);
    if (name === 'run_finish') this.#finish();
    const progress = this.#tests.get(test);
    if (!progress) {
      const isDecided = name === 'test_skip' || name === 'test_fn_start';
      if (isDecided && this.#declared.has(test)) hooks.skipping.check(name === 'test_skip');
      return;
    }
    if (name === 'test_done') {
      this.#running.delete(test);
      const hasFailed = test.errors.length > 0;
      if (progress.hasFailed || progress.status) hooks.retries.report(!progress.status);
      progress.hasFailed ||= hasFailed;
      if (!this.#mayRunAgain(test, state))
        this.#report(test, progress, hasFailed ? 'failed' : 'passed');
      return;
    }
    progress.thrown = [...test.errors];
    // Jest's own bail waits for the end of the file.
    if (name === 'test_start' && bailsAt(this.#failures)) test.mode = 'skip';
    if (name === 'test_skip') this.#report(test, progress, 'skipped');
    if (name === 'test_todo') this.#report(test, progress, 'todo');
    const isStart = name === 'test_started' || name === 'test_fn_start'; // the first came in 29.6
    if (isStart && !this.#running.has(test)) {
      this.#running.add(test);
      send({ type: 'start', ...progress.place });
    }
  }

  /** @param {any} test */
  placeOf = (test) => this.#tests.get(test)?.place;

  /** Concurrent tests are told apart by the name that Jest keeps for their snapshots. */
  #speaker() {
    const [only, another] = this.#running;
    if (only && !another && !only.concurrent) return this.#tests.get(only)?.place;
    const name = this.#matcherState()?.currentConcurrentTestName?.();
    const tests = name === undefined ? [] : [...this.#tests.values()];
    const named = tests.filter(({ place, status }) => !status && place.titles.join(' ') === name);
    const place = named.length === 1 ? named[0].place : undefined;
    // Jest 29 calls concurrent tests before it announces them.
    if (place) send({ type: 'start', ...place });
    return place;
  }

  /** Returns whether it can. @param {any} console the one that Jest made for this file */
  captureOutput(console) {
    // The project may have put in its own console, so only reporter.cjs can tell that output is lost.
    if (!console?._log) return false;
    for (const method of ['_log', '_logError']) {
      const original = console?.[method];
      if (!original) continue;
      const keepsBuffer = Array.isArray(console.getBuffer?.());
      /** @param {string} type @param {string} message */
      const value = (type, message) => {
        sendOutput(this.#speaker() ?? this.#file, `${message}\n`);
        if (keepsBuffer) original.call(console, type, message); // for the project's reporters
      };
      Object.defineProperty(console, method, { value, writable: true, configurable: true });
    }
    return hooks.console.report(true);
  }
}

/** @param {any} globalConfig @param {any} config @param {any} environment @param {any} runtime @param {string} path @param {unknown[]} rest */
module.exports = async function runFile(globalConfig, config, environment, runtime, path, ...rest) {
  const file = { file: path, project: config.jtr.project };
  inputs.beginTests(environment, runtime);
  if (config.jtr.updatesPicks) {
    // A worker's request lacks what the main process has learnt from the config.
    noteUpdate();
    noteFilter();
  }
  const run = new FileRun(file, environment.global, config.jtr.updatesPicks);
  const hasOutput = run.captureOutput(environment.global.console);
  const calls = followCalls?.(file, globalConfig, environment.global, runtime, run.placeOf);

  // The environment's own handler comes first, since it may skip a test or fail it.
  const own = environment.handleTestEvent?.bind(environment);
  /** @param {any} event @param {any} state */
  environment.handleTestEvent = (event, state) => {
    calls?.handle(event, state);
    const pending = own?.(event, state);
    return pending?.then ? pending.then(() => run.handle(event, state)) : run.handle(event, state);
  };

  /** @param {number} code */
  const onExit = (code) => send({ type: 'error', ...file, error: describeExit(code) });
  process.prependListener('exit', onExit);
  try {
    const circus = require(config.jtr.testRunner);
    const result = await (circus.default ?? circus)(
      globalConfig,
      config,
      environment,
      runtime,
      path,
      ...rest,
    );
    const { hasTests } = run;
    if (result.testResults.length > 0) hooks.tree.report(hasTests);
    return Object.assign(result, { jtrHasReported: { hasTests, hasOutput } });
  } finally {
    process.off('exit', onExit);
    calls?.finish(run.hasTests);
  }
};
