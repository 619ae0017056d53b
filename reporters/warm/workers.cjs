// The workers of a warm runner's framework. No worker serves two runs, but one can start early.
const childProcess = require('node:child_process');
const { syncBuiltinESMExports } = require('node:module');
const { join } = require('node:path');
const threads = require('node:worker_threads');
const { Caller, unobserved } = require('../record/calls.cjs');
const { changedLoad } = require('./early-loads.cjs');
const { log } = require('./log.cjs');

const { fork } = childProcess;
const MOST_SPARES = 2;
// About how long a worker needs to load.
const RIPE_MS = 1000;
const PRELOAD = `--require=${join(__dirname, 'worker.cjs')}`;
const WAITING = `--require=${join(__dirname, 'waiting.cjs')}`;

/** @param {any} options @param {string[]} [flags] */
const withPreload = (options, flags = []) => ({
  ...options,
  execArgv: [PRELOAD, ...flags, ...(options?.execArgv ?? process.execArgv)],
});

/** @param {any} child @param {'ref' | 'unref'} method */
function hold(child, method) {
  for (const part of [child, child.channel, ...(child.stdio ?? [])]) part?.[method]?.();
}

/** @typedef {import('node:child_process').ChildProcess | import('node:worker_threads').Worker} Child */
/** @typedef {(flags: string[]) => Child} Start */

/** @param {Child} child */
const kill = (child) => ('terminate' in child ? child.terminate() : child.kill('SIGKILL'));

/**
 * Starts a worker that lists what it loads. `changed` names one of those files, if any has changed.
 * @param {Start} start @param {string[]} flags
 */
function startWaiting(start, ...flags) {
  const startMs = Date.now();
  const child = start([WAITING, ...flags]);
  const id = 'threadId' in child ? `${process.pid}.${child.threadId}` : child.pid;
  return { child, changed: () => unobserved(() => changedLoad(id, startMs)) };
}

/** Takes the next start of a worker. @type {((start: Start) => Child) | undefined} */
let interceptor;

/**
 * For a worker that the framework's script starts ahead of its run. Returns `changed`, as above.
 * @param {() => void} call starts it @param {string} flag to add
 */
function startEarly(call, flag) {
  /** @type {() => string | undefined} */
  let changed = () => 'the way to start workers';
  interceptor = (start) => {
    interceptor = undefined;
    const waiting = startWaiting(start, flag);
    ({ changed } = waiting);
    return waiting.child;
  };
  call();
  interceptor = undefined;
  return changed;
}

/** Keeps a worker ready for each of the first that the last run started. */
class Spares {
  /** @type {Map<string, ReturnType<typeof startWaiting>>} */
  #ready = new Map();
  /** @type {Map<string, Start>} */
  #wanted = new Map();
  #renewedMs = 0;

  /** @param {string} key */
  #prepare(key) {
    const start = this.#wanted.get(key);
    if (!start) return;
    const spare = startWaiting(start);
    const { child } = spare;
    const forget = () => this.#ready.get(key)?.child === child && this.#ready.delete(key);
    for (const event of ['error', 'exit']) child.once(event, forget);
    this.#ready.set(key, spare);
    hold(child, 'unref');
  }

  /** @param {string} way @param {Start} start */
  take(way, start) {
    // Vitest 3 replaces a used worker, and waits for that one too.
    const key = `${this.#wanted.size} ${way}`;
    if (this.#wanted.size >= MOST_SPARES) return start([]);
    this.#wanted.set(key, start);
    const spare = this.#ready.get(key);
    if (!spare) return start([]);
    const { child } = spare;
    this.#ready.delete(key);
    const changed = spare.changed();
    if (changed) {
      log(`replaces a worker: ${changed} changed`);
      kill(child);
      return start([]);
    }
    hold(child, 'ref');
    // When runs follow each other at once, the next spare cannot wait for the end of this one.
    if (performance.now() - this.#renewedMs < RIPE_MS) setImmediate(() => this.#prepare(key));
    return child;
  }

  /** Call it between runs. */
  renew() {
    const keys = [...this.#wanted.keys()];
    if (keys.length === 0) return;
    for (const [key, { child }] of this.#ready) if (!keys.includes(key)) kill(child);
    for (const key of keys) if (!this.#ready.has(key)) this.#prepare(key);
    this.#wanted.clear();
    this.#renewedMs = performance.now();
  }
}

/**
 * Has the workers that these packages start report their children.
 * @param {RegExp} packages
 * @param {(entry: string, flags: string[]) => string[] | undefined} [spareFlags] what to add to a
 *   worker's flags if it may start before its run; otherwise undefined
 */
function watchWorkers(packages, spareFlags) {
  const spares = new Spares();
  /** @param {unknown} entry @param {unknown} args @param {any} options @param {(options: any) => Child} create */
  function startWorker(entry, args, options, create) {
    const flags = spareFlags?.(String(entry), options?.execArgv ?? []);
    if (!flags) return create(withPreload(options));
    // The channel would be that of an earlier run.
    const { JTR_CHANNEL, ...env } = options?.env ?? process.env;
    const { execArgv } = withPreload(options, flags);
    /** @type {Start} */
    const start = (first) => create({ ...options, env, execArgv: [...first, ...execArgv] });
    const way = JSON.stringify([entry, args, options?.execArgv, env, process.cwd()]);
    return interceptor ? interceptor(start) : spares.take(way, start);
  }
  /** @param {string} entry @param {any} args @param {any} options */
  function forkWorker(entry, args, options) {
    if (!new Caller(forkWorker).isIn(packages)) return fork(entry, args, options);
    return startWorker(entry, args, options, (amended) => fork(entry, args, amended));
  }
  /** @param {any} target @param {any[]} args @param {any} subclass */
  function construct(target, [entry, options], subclass) {
    /** @param {unknown} amended */
    const create = (amended) => Reflect.construct(target, [entry, amended], subclass);
    if (!new Caller(construct).isIn(packages) || !options?.execArgv) return create(options);
    // Such a thread is tied to the run that starts it.
    if (options.workerData || options.env === threads.SHARE_ENV)
      return create(withPreload(options));
    return startWorker(entry, [], options, create);
  }
  Object.assign(childProcess, { fork: forkWorker });
  Object.assign(threads, { Worker: new Proxy(threads.Worker, { construct }) });
  syncBuiltinESMExports();
  return spares;
}

module.exports = { startEarly, watchWorkers };
