// Follows which functions each test executes, in the process that runs a file with coverage.
const { isMainThread } = require('node:worker_threads');
const { Calls } = require('../shared/calls.cjs');
const { sendCalls } = require('../shared/coverage.cjs');
const { istanbulMeter } = require('../shared/istanbul-meter.cjs');
const { interceptSessions } = require('../shared/lent-session.cjs');
const { allowOptimizing, V8Meter } = require('../shared/v8-meter.cjs');

/** @type {import('node:inspector').Session | undefined} with which Jest measures the present file */
let session;
/** @type {InstanceType<typeof V8Meter> | undefined} */
let v8Meter;
let isInFile = false;

// Jest loads this module before it starts V8's coverage, and reads that after the file.
interceptSessions((sender, method) => {
  if (method === 'Profiler.startPreciseCoverage' && !isInFile) {
    session = sender;
    allowOptimizing(false);
  }
  if (method !== 'Profiler.takePreciseCoverage' || sender !== session) return undefined;
  const meter = v8Meter;
  session = v8Meter = undefined;
  if (isMainThread) allowOptimizing(true);
  if (!meter?.hasRead) return undefined;
  meter.take();
  return { result: meter.sum.reading((id) => meter.sourceOf(id)) };
});

/** Jest 29 starts such tests before it announces them. @param {any} block @returns {boolean} */
const hasConcurrentTests = (block) =>
  (block.children ?? []).some((/** @type {any} */ child) =>
    child.type === 'test' ? child.concurrent && child.mode !== 'skip' : hasConcurrentTests(child),
  );

/**
 * @param {import('../shared/channel.cjs').FilePlace} file @param {any} globalConfig
 * @param {any} sandbox the tests' global object @param {any} runtime
 * @param {(test: any) => import('../shared/channel.cjs').TestPlace | undefined} placeOf
 */
exports.followCalls = (file, globalConfig, sandbox, runtime, placeOf) => {
  if (globalConfig.coverageProvider === 'v8' && !session) {
    sendCalls(file);
    return undefined;
  }
  isInFile = true;
  v8Meter = session && new V8Meter(session, (path) => runtime.getSourceMaps?.().get(path));
  const calls = new Calls(file, v8Meter ?? istanbulMeter(() => sandbox.__coverage__));
  return {
    /** @param {{ name: string, test?: any, hook?: any }} event @param {any} state */
    handle({ name, test, hook }, state) {
      if (name === 'run_start' && hasConcurrentTests(state.rootDescribeBlock)) calls.giveUp();
      const isOfTest =
        name === 'test_fn_start' || (name === 'hook_start' && /Each$/.test(hook.type));
      const place = isOfTest ? placeOf(test ?? state.currentlyRunningTest) : undefined;
      if (isOfTest && !place) calls.giveUp();
      if (place) calls.switchTo([place]);
      else if (name === 'hook_start' || name === 'run_finish') calls.switchTo([]);
    },
    /** @param {boolean} hasTests whether the events of jest-circus were understood */
    finish(hasTests) {
      isInFile = false;
      if (!hasTests) calls.giveUp();
      calls.finish();
    },
  };
};
