// Holds a program that is about to run tests in its own process, until jtr has a job for them.
// An API such as Mocha's `run` cannot wait for the event loop, so a thread talks to jtr.
const { join, sep } = require('node:path');
const { MessageChannel, receiveMessageOnPort, Worker } = require('node:worker_threads');

const { wait, load } = Atomics;
const KEPT = /^(JTR_OWNERS|JTR_HELD_PROGRAM|PATH)$/i;
let count = 0;
/** The calls that run or wait for their turn. */
let calls = 0;
/** @type {Promise<unknown>} */
let lastCall = Promise.resolve();

/**
 * @typedef {object} Job
 * @property {string} reporters the folder of jtr's files for the framework
 * @property {(name: string) => any} loadAnew loads one of them, and what it requires, for this job
 * @property {(wasCutShort: boolean) => void} end waits until jtr has taken the results
 */

/** Returns the way to undo it. @param {NodeJS.ProcessEnv} wanted */
function setVariables(wanted) {
  const { env } = process;
  const changed = Object.keys(wanted).filter((key) => wanted[key] !== env[key] && !KEPT.test(key));
  const before = changed.map((key) => /** @type {const} */ ([key, env[key]]));
  /** @param {string} key @param {string | undefined} value */
  const set = (key, value) =>
    value === undefined ? Reflect.deleteProperty(env, key) : Reflect.set(env, key, value);
  for (const key of changed) set(key, wanted[key]);
  return () => {
    for (const [key, value] of before) set(key, value);
  };
}

/** Most of jtr's modules keep the state of one job. @param {string} reporters @param {string} name */
function loadAnew(reporters, name) {
  for (const path of Object.keys(require.cache)) {
    // A debugger attaches only once.
    const isKept = path.startsWith(__dirname + sep) || path.endsWith(`${sep}debugger.cjs`);
    if (path.startsWith(join(reporters, sep)) && !isKept) delete require.cache[path];
  }
  return require(join(reporters, name));
}

/** During a job the variable is unset, but the program's next call may already be on its way. */
exports.mayHold = () => calls > 0 || Boolean(process.env.JTR_INTERCEPT);

/**
 * jtr runs one job of a script at a time, so a call that held the program during another's job
 * would wait for ever.
 * @template T @param {() => Promise<T>} call
 */
exports.inTurn = (call) => {
  calls++;
  const result = lastCall.then(call).finally(() => calls--);
  lastCall = result.catch(() => {});
  return result;
};

/**
 * @param {string[]} command Node's arguments for the framework's own command
 * @param {string[]} files absolute; all that the program is about to run
 * @param {boolean} [isRecorded] whether the program's own inputs may have been recorded from its start
 * @returns {Job | 'unpicked' | undefined} nothing if the program is to go on as without jtr
 */
exports.hold = (command, files, isRecorded = false) => {
  const { port1: port, port2 } = new MessageChannel();
  const posts = new Int32Array(new SharedArrayBuffer(4));
  const socket = `${process.env.JTR_INTERCEPT}-${process.pid}-${count++}`;
  const env = { ...process.env, JTR_HELD_PROGRAM: socket };
  const words = ['--intercept', '', process.execPath, ...command, '--', ...new Set(files)];
  new Worker(join(__dirname, 'held-thread.cjs'), {
    workerData: { port: port2, posts, socket, env, words },
    transferList: [port2],
    execArgv: [],
    env: {},
  }).unref();
  let taken = 0;
  const receive = () => {
    while (load(posts, 0) === taken) wait(posts, 0, taken);
    taken++;
    return receiveMessageOnPort(port)?.message;
  };
  const { order, status } = receive();
  if (!order) return status === 0 || status === 1 ? 'unpicked' : undefined;
  // What the tests start is theirs, and no part of the script.
  const restore = setVariables({
    ...order.env,
    JTR_INTERCEPT: undefined,
    JTR_PROGRAM: process.env.JTR_INTERCEPTOR,
    ...(!isRecorded && { JTR_RECORD: '0' }),
    NODE_V8_COVERAGE: process.env.NODE_V8_COVERAGE ?? order.profiles,
  });
  return {
    reporters: order.reporters,
    loadAnew: (name) => loadAnew(order.reporters, name),
    end(wasCutShort) {
      restore();
      if (order.profiles) require('./profile.cjs').saveProfile(order.profiles, order.reporters);
      port.postMessage(wasCutShort ? '1' : '0');
      receive();
    },
  };
};
