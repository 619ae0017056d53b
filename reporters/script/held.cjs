// Holds a program that is about to run tests in its own process, until jtr has a job for them.
// An API such as Mocha's `run` cannot wait for the event loop, so a thread talks to jtr.
const { join } = require('node:path');
const { MessageChannel, receiveMessageOnPort, Worker } = require('node:worker_threads');

const { wait, load } = Atomics;
const KEPT = /^(JTR_OWNERS|JTR_HELD_PROGRAM|PATH)$/i;
let count = 0;

/**
 * @typedef {object} Job
 * @property {string} reporters the folder of jtr's files for the framework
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

/**
 * @param {string[]} args Node's arguments for a command that would run the same files
 * @returns {Job | 'unpicked' | undefined} nothing if the program is to go on as without jtr
 */
exports.hold = (args) => {
  const { port1: port, port2 } = new MessageChannel();
  const posts = new Int32Array(new SharedArrayBuffer(4));
  const socket = `${process.env.JTR_INTERCEPT}-${process.pid}-${count++}`;
  const env = { ...process.env, JTR_HELD_PROGRAM: socket };
  const words = ['--intercept', '', process.execPath, ...args];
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
    NODE_V8_COVERAGE: process.env.NODE_V8_COVERAGE ?? order.profiles,
  });
  return {
    reporters: order.reporters,
    end(wasCutShort) {
      restore();
      if (order.profiles) require('./profile.cjs').saveProfile(order.profiles, order.reporters);
      port.postMessage(wasCutShort ? '1' : '0');
      receive();
    },
  };
};
