// Watches a process that runs node:test files: its tests, its output, and how it ends.
const { AsyncResource, createHook, executionAsyncResource } = require('node:async_hooks');
const { Buffer } = require('node:buffer');
const { readFileSync } = require('node:fs');
const { StringDecoder } = require('node:string_decoder');
const { send, sendOutput } = require('../shared/channel.cjs');
const { awaitEnding } = require('../shared/ending.cjs');
const { describeError, describeExit } = require('../shared/errors.cjs');
const { isCollecting } = require('../shared/request.cjs');
const hooks = require('./hooks.cjs');
const { sharesProcess } = require('./isolation.cjs');
const { stopIfThrows } = require('./stop.cjs');
const {
  counts,
  entryFile,
  hasDeclaredAll,
  instrument,
  listing,
  placeOfOutput,
  reportPassedScript,
} = require('./tests.cjs');

const CHECK_MS = 100;
// How long a file with no test or hook running may be waiting to declare the rest of its tests.
const IDLE_MS_BEFORE_LAST_TEST = 300_000;

const { nextTick } = process;
const file = sharesProcess ? undefined : entryFile;
/** @type {WeakMap<object, any>} for each promise, timer and socket, the Test that made it */
const owners = new WeakMap();
/** @type {Set<any>} the `before` and `after` hooks of the tests */
const testHooks = new Set();
let isInstrumented = false;
/** @type {{ error: unknown, isReported: boolean } | undefined} */
let uncaught;

/** @param {string} message */
function reportLateError(message) {
  const { error, isReported } = uncaught ?? {};
  if (!isReported)
    send({ type: 'error', file, error: { message, stack: describeError(error).stack } });
  uncaught = undefined;
}

/** A Test is an async resource, which is how its class can be reached. */
function followTests() {
  createHook({
    init(_id, type, _trigger, resource) {
      if (type !== 'Test' || !('createSubtest' in resource || 'postRun' in resource)) {
        const owner = owners.get(executionAsyncResource());
        if (owner) owners.set(resource, owner);
        return;
      }
      owners.set(resource, resource);
      if (resource.constructor.name === 'TestHook') testHooks.add(resource);
      if (isInstrumented) return;
      isInstrumented = true;
      hooks.testClass.check(true);
      // It may be a suite or a hook, whose classes extend Test.
      let prototype = resource;
      while (Object.getPrototypeOf(prototype) !== AsyncResource.prototype)
        prototype = Object.getPrototypeOf(prototype);
      instrument(prototype, reportLateError);
    },
  }).enable();
}

/** node:test sends its own events through stdout, serialized by V8. @param {unknown} chunk */
const isSerialized = (chunk) => Buffer.isBuffer(chunk) && chunk[0] === 0xff && chunk[1] < 0x20;

/** @param {NodeJS.WriteStream} stream */
function captureOutput(stream) {
  const original = stream.write;
  const decoder = new StringDecoder();
  /** @param {any} chunk @param {any[]} rest */
  function write(chunk, ...rest) {
    const isText = typeof chunk === 'string';
    // The first event comes before the first test's result, and long before snapshots are written.
    if (isSerialized(chunk) && listing().declarations > 0)
      stopIfThrows(() => hooks.testClass.check(isInstrumented));
    if (isSerialized(chunk) || !(isText || chunk instanceof Uint8Array)) {
      return Reflect.apply(original, stream, [chunk, ...rest]);
    }
    const owner = owners.get(executionAsyncResource());
    sendOutput(placeOfOutput(owner?.parentTest ?? owner), isText ? chunk : decoder.write(chunk));
    if (typeof rest.at(-1) === 'function') nextTick(rest.at(-1));
    return true;
  }
  Object.defineProperty(stream, 'write', { value: write, writable: true, configurable: true });
}

/** jtr lists a test in such a file only once it has passed as a script. */
const isPlainScript = () =>
  listing().declarations === 0 || !readFileSync(entryFile).includes('node:test');

function reportFatalEnds() {
  process.on('uncaughtExceptionMonitor', (error) => {
    // Once tests are running, node:test catches the error and blames one of them.
    const isReported = counts.started === 0 || process.listenerCount('uncaughtException') === 0;
    if (isReported) send({ type: 'error', file, error: describeError(error) });
    uncaught = { error, isReported };
  });
  process.on('exit', (code) => {
    const report = describeExit(code);
    const wasCalled = /\bat process\.exit /.test(report.stack ?? '');
    if (wasCalled && (counts.open > 0 || (!hasDeclaredAll() && !isPlainScript())))
      send({ type: 'error', file, error: report });
    else if (file && code === 0 && !isInstrumented && isPlainScript()) reportPassedScript();
  });
}

/** `node --test` would wait for ever for a file that leaves a server or an interval running. */
function watchForEnding() {
  let idleMs = 0;
  let started = 0;
  /** @type {(() => void) | undefined} */
  let stopWaiting;
  setInterval(() => {
    const isHookRunning = [...testHooks].some(
      (hook) => hook.startTime && !hook.passed && !hook.error,
    );
    const isBusy = counts.open > 0 || counts.started !== started || started === 0 || isHookRunning;
    started = counts.started;
    idleMs = isBusy ? 0 : idleMs + CHECK_MS;
    const mayDeclareMore = listing().isOpenEnded || !hasDeclaredAll();
    if (isBusy) {
      stopWaiting?.();
      stopWaiting = undefined;
    } else if (!mayDeclareMore || idleMs >= IDLE_MS_BEFORE_LAST_TEST) {
      stopWaiting ??= awaitEnding({ framework: 'its process', file });
    }
  }, CHECK_MS).unref();
}

exports.observe = () => {
  followTests();
  captureOutput(process.stdout);
  captureOutput(process.stderr);
  reportFatalEnds();
  if (sharesProcess) return;
  send({ type: 'file', file });
  // All of a plain script is a test's body.
  if (isCollecting() && listing().declarations === 0 && !listing().isOpenEnded) {
    if (!require('./declaring.cjs').mayDeclareTests(entryFile)) process.exit(0);
  }
  watchForEnding();
};
