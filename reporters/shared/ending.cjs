// The end of a process whose tests are over. It is left to end by itself, as it would without jtr,
// unless all that keeps it alive is of a kind that never ends. Load this before the tests.
const { createHook } = require('node:async_hooks');
const { subscribe } = require('node:diagnostics_channel');
const timers = require('node:timers');
const { send } = require('./channel.cjs');

// Taken now, before a test can mock them.
const { setInterval } = timers;
const activeResources = process.getActiveResourcesInfo?.bind(process) ?? (() => []);
const exit = process.exit.bind(process);

const CHECK_MS = 100;
const NOTICE_AFTER_MS = 1000;

/**
 * How long each kind of resource is waited for. A server or an interval only gets the time to be
 * closed. A connection or a child may be busy or may be forgotten, and nothing shows which.
 * @type {[RegExp, string, number][]}
 */
const KINDS = [
  [/^Timeout$/, 'a timer', Infinity],
  [/^Interval$/, 'an interval', 3000],
  [/^Request$/, 'a request', Infinity],
  [/^(TCPServer|UDP)/, 'a listening server', 1000],
  [/^(FSEvent|StatWatcher)/, 'a file watcher', 1000],
  [/^(TCPSocket|TCPWrap|TLS|Connect)/, 'an open connection', 5000],
  [/^(Process|MessagePort|Worker)/, 'a child process or thread', 15000],
  [/^(Immediate|FSReq|CloseReq|Get\w+Req|Write|SimpleWrite)/, 'input or output', Infinity],
];
const ENDLESS = new Set(['an interval', 'a listening server', 'a file watcher']);
/** For what no kind explains, such as a server on a Unix socket. */
const UNKNOWN_MS = 3000;
/** Beside something that never ends, the framework would hang, so the rest gets only this long. */
const BESIDE_ENDLESS_MS = 10000;
/** A timer that is set this late is taken for one of an endless series, such as a heartbeat. */
const LAST_TIMER_MS = 30000;

/** Node's list of resources does not tell intervals from timers. @type {Set<any>} */
const intervals = new Set();
/** HTTP requests that are not over. @type {Set<unknown>} */
const requests = new Set();

function forgetEndedIntervals() {
  for (const interval of intervals) if (interval._destroyed) intervals.delete(interval);
}

globalThis.setInterval = timers.setInterval = new Proxy(timers.setInterval, {
  apply(original, self, args) {
    const interval = Reflect.apply(original, self, args);
    if (intervals.add(interval).size % 1000 === 0) forgetEndedIntervals();
    return interval;
  },
});

subscribe('http.client.request.start', (/** @type {any} */ { request }) => {
  requests.add(request);
  request.once('close', () => requests.delete(request));
});
subscribe('undici:request:create', (/** @type {any} */ { request }) => requests.add(request));
for (const name of ['undici:request:trailers', 'undici:request:error'])
  subscribe(name, (/** @type {any} */ { request }) => requests.delete(request));

function openKinds() {
  forgetEndedIntervals();
  let repeating = [...intervals].filter((interval) => interval.hasRef()).length;
  const names = activeResources().map((name) =>
    name === 'Timeout' && repeating-- > 0 ? 'Interval' : name,
  );
  if (requests.size > 0) names.push('Request');
  return KINDS.filter(([pattern]) => names.some((name) => pattern.test(name)));
}

/**
 * Call it when the framework is done and would now wait for its event loop to drain.
 * @param {object} options
 * @param {string} options.framework as people write it
 * @param {string} [options.advice] a sentence on how to find what was left open
 * @param {string} [options.file] the test file, where it has a process of its own
 * @param {number} [options.waitedMs] how long the process has already been waiting
 * @param {() => void} [options.end] in place of `process.exit()`, which keeps the exit code
 * @returns {() => void} stops the watching, for when more tests turn up
 */
function awaitEnding({ framework, advice = '', file, waitedMs = 0, end = exit }) {
  let elapsedMs = waitedMs;
  /** When work that ends by itself was last seen. What it was to close gets its time from then. */
  let busyMs = 0;
  let hasSaid = false;
  /** @type {any[]} */
  const lateTimers = [];
  const timerHook = createHook({
    init(_id, type, _cause, resource) {
      if (type === 'Timeout') lateTimers.push(resource);
    },
  });
  /** @param {string} text */
  const say = (text) => send({ type: 'notice', text: text.trim(), file, late: true });

  function check() {
    elapsedMs += CHECK_MS;
    const kinds = openKinds();
    const names = kinds.map(([, name]) => name).join(' and ') || 'something';
    const limits = kinds.map(([, , ms]) => ms).filter(Number.isFinite);
    const isBusy = limits.length < kinds.length;
    if (isBusy) busyMs = elapsedMs;
    if (elapsedMs >= LAST_TIMER_MS) timerHook.enable();
    const repeats = lateTimers.splice(0).some((late) => late.hasRef() && !late._destroyed);
    const hasEndless = kinds.some(([, name]) => ENDLESS.has(name));
    const isStuck = isBusy
      ? (repeats && requests.size === 0) || (hasEndless && elapsedMs >= BESIDE_ENDLESS_MS)
      : elapsedMs - busyMs >= (limits.length > 0 ? Math.max(...limits) : UNKNOWN_MS);
    if (isStuck) {
      say(`A test left ${names} open that kept ${framework} alive, so jtr ended it. ${advice}`);
      stop();
      end();
      return;
    }
    if (elapsedMs >= NOTICE_AFTER_MS && !hasSaid && kinds.some(([, name]) => !ENDLESS.has(name))) {
      hasSaid = true;
      say(`The tests are over, and ${framework} is waiting for ${names}.`);
    }
    // jtr stops a process that stays silent for long after its last test.
    if (elapsedMs % 5000 < CHECK_MS) send({ type: 'alive' });
  }

  function stop() {
    timer.close();
    timerHook.disable();
  }

  const timer = setInterval(check, CHECK_MS).unref();
  return stop;
}

module.exports = { awaitEnding };
