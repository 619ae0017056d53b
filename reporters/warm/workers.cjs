// The workers of a warm runner's framework. No worker serves two runs, but one can start early.
const childProcess = require('node:child_process');
const { syncBuiltinESMExports } = require('node:module');
const { join } = require('node:path');
const threads = require('node:worker_threads');
const { Caller } = require('../record/calls.cjs');
const { changedLoad } = require('./early-loads.cjs');
const { log } = require('./log.cjs');

const { fork } = childProcess;
const MOST_SPARES = 2;
// About how long a worker needs to load.
const RIPE_MS = 1000;
const PRELOAD = `--require=${join(__dirname, 'worker.cjs')}`;
const WAITING = `--require=${join(__dirname, 'waiting.cjs')}`;

/** Whether these flags make Node load or read something before its entry. @param {string[]} flags */
const hasPreload = (flags) =>
  flags.some((flag) => /^(-r$|--(require|import|(experimental-)?loader|env-file))/.test(flag));

/** @param {any} options @param {string[]} [flags] */
const withPreload = (options, flags = []) => ({
  ...options,
  execArgv: [PRELOAD, ...flags, ...(options?.execArgv ?? process.execArgv)],
});

/** @param {any} child @param {'ref' | 'unref'} method */
function hold(child, method) {
  for (const part of [child, child.channel, ...child.stdio]) part?.[method]?.();
}

/** @typedef {import('node:child_process').ChildProcess} Child */
/** @typedef {(flags: string[]) => Child} Start */

/** Keeps a process ready for each of the first that the last run forked. */
class Spares {
  /** @type {Map<string, { child: Child, startMs: number }>} */
  #ready = new Map();
  /** @type {Map<string, Start>} */
  #wanted = new Map();
  #renewedMs = 0;

  /** @param {string} key */
  #prepare(key) {
    const startMs = Date.now();
    const child = this.#wanted.get(key)?.([WAITING]);
    if (!child) return;
    const forget = () => this.#ready.get(key)?.child === child && this.#ready.delete(key);
    this.#ready.set(key, { child: child.once('error', forget).once('exit', forget), startMs });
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
    const { child, startMs } = spare;
    this.#ready.delete(key);
    const changed = changedLoad(child.pid, startMs);
    if (changed) {
      log(`replaces a worker: ${changed} changed`);
      child.kill('SIGKILL');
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
    for (const [key, { child }] of this.#ready) if (!keys.includes(key)) child.kill('SIGKILL');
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
  /** @param {string} entry @param {any} args @param {any} options */
  function forkWorker(entry, args, options) {
    if (!new Caller(forkWorker).isIn(packages)) return fork(entry, args, options);
    const flags = spareFlags?.(String(entry), options?.execArgv ?? []);
    const copy = { ...withPreload(options, flags), env: { ...(options?.env ?? process.env) } };
    if (!flags) return fork(entry, args, copy);
    copy.env.JTR_CHANNEL = undefined; // it would be that of an earlier run
    const key = JSON.stringify([entry, args, copy.execArgv, copy.env, process.cwd()]);
    return spares.take(key, (first) =>
      fork(entry, args, { ...copy, execArgv: [...first, ...copy.execArgv] }),
    );
  }
  /** @param {any} target @param {any[]} args @param {any} subclass */
  function construct(target, [entry, options], subclass) {
    const isWorker = new Caller(construct).isIn(packages) && options?.execArgv;
    return Reflect.construct(target, [entry, isWorker ? withPreload(options) : options], subclass);
  }
  Object.assign(childProcess, { fork: forkWorker });
  Object.assign(threads, { Worker: new Proxy(threads.Worker, { construct }) });
  syncBuiltinESMExports();
  return spares;
}

module.exports = { hasPreload, watchWorkers };
