// Gives a worker the messages that began the last run, while a warm Vitest waits. The worker sets up
// its environment, and stops where it first asks for a module of the project. It serves the next run
// if that begins with the same messages.
const { join } = require('node:path');
const { isDeepStrictEqual } = require('node:util');
const { log } = require('../warm/log.cjs');
const { startEarly } = require('../warm/workers.cjs');
const { StandInWorker } = require('./stand-in-worker.cjs');

const ENVIRONMENTS = ['node', 'jsdom', 'happy-dom', 'edge-runtime'];
const FLAG = `--require=${join(__dirname, 'head-start-worker.cjs')}`;

/**
 * @typedef {{ worker: any, start?: any, run?: any }} Beginning a pool's worker, and its first messages
 * @typedef {(project: string, environment: string, file: string) => Promise<string[]>} PackagesOf
 */

/** @type {Beginning | undefined} */
let last;
/** @type {HeadStart | undefined} */
let waiting;
let isFirstWorker = false;
let isSequel = false;
/** Vitest's. */
let version = 0;
/** Packages that must not be loaded early. @type {Set<string>} */
const unfit = new Set();

/** @param {any} worker */
const launchOf = ({ name, execArgv, env }) => [name, execArgv, { ...env, JTR_CHANNEL: undefined }];

/** Vitest 5 draws a seed for each run, whether or not it is asked to shuffle. @param {any} start */
function withoutSeed(start) {
  const { context } = start;
  if (context.config.sequence.shuffle) return start;
  const sequence = { ...context.config.sequence, seed: undefined };
  return { ...start, context: { ...context, config: { ...context.config, sequence } } };
}

/** A worker of the same pool and settings, which has not started. @param {any} worker */
function copyOf(worker) {
  const { execArgv, env, entrypoint, stdout, stderr } = worker;
  const project = { vitest: { logger: { outputStream: stdout, errorStream: stderr } } };
  return new worker.constructor({ execArgv, env, project, distPath: join(entrypoint, '../..') });
}

class HeadStart {
  /** What the worker has sent since it started. @type {unknown[]} */
  #messages = [];
  /** @type {string[]} */
  #packages = [];
  /** Vite's, once the worker has asked for a module. @type {string | undefined} */
  #environment;
  #isQueued = false;
  #isStarted = false;
  #isOver = false;
  #mayLoad = false;
  #beginning;
  #worker;
  #packagesOf;
  #changedLoad;

  /** @param {Beginning} beginning @param {PackagesOf} packagesOf */
  constructor(beginning, packagesOf) {
    this.#beginning = beginning;
    this.#packagesOf = packagesOf;
    this.#worker = copyOf(beginning.worker);
    this.#changedLoad = startEarly(() => this.#worker.start(), FLAG);
    for (const [event, listener] of this.#listeners) this.#worker.on(event, listener);
    this.#worker.send(beginning.start);
  }

  /** @type {[string, (message: any) => void][]} */
  #listeners = [
    ['message', (message) => this.#receive(message)],
    ['error', () => this.discard()],
    ['exit', () => (this.#isOver = true)],
  ];

  /** @param {any} message */
  #receive(message) {
    if (this.#isOver) return;
    if (message?.jtr === 'unfit') {
      unfit.add(message.url);
      this.discard(`${message.url} cannot be loaded early`);
    } else if (message?.jtr === 'prepared') {
      log(`has a worker ready with ${this.#packages.length} packages`);
    } else if (!this.#isStarted) {
      this.#isStarted = message?.type === 'started' && !message.error;
      if (this.#isStarted) this.#worker.send(this.#beginning.run);
      else this.discard();
    } else {
      this.#messages.push(message);
      this.#isQueued ||= message?.m === 'onQueued';
      if (!this.#isQueued || message?.m !== 'resolve' || this.#environment) return;
      this.#environment = message.a[2];
      if (this.#mayLoad) this.load().catch(() => this.discard());
    }
  }

  #leadingPackages() {
    const { start, run } = this.#beginning;
    const project = start.context.config.name ?? '';
    return this.#packagesOf(project, String(this.#environment), run.context.files[0].filepath);
  }

  /** Call it once the modules are transformed. */
  async load() {
    this.#mayLoad = true;
    if (!this.#environment) return;
    const urls = await this.#leadingPackages();
    if (this.#isOver || waiting !== this) return;
    const end = urls.findIndex((url) => unfit.has(url));
    this.#packages = end < 0 ? urls : urls.slice(0, end);
    this.#worker.send({ jtr: 'prepare', urls: this.#packages, version });
  }

  /** @param {any} worker one that the pool is about to start */
  mayReplace(worker) {
    return (
      this.#isStarted &&
      !this.#isOver &&
      isDeepStrictEqual(launchOf(worker), launchOf(this.#worker))
    );
  }

  /** @param {any} message */
  hasStartedWith(message) {
    const { start } = this.#beginning;
    return message.type === 'start' && isDeepStrictEqual(withoutSeed(message), withoutSeed(start));
  }

  /** Why it cannot serve a run that goes on with this message, if it cannot. @param {unknown} run */
  async objection(run) {
    if (!isDeepStrictEqual(run, this.#beginning.run)) return 'the run begins differently';
    const urls = this.#packages.length > 0 ? await this.#leadingPackages() : [];
    if (this.#packages.some((url, n) => url !== urls[n])) return 'the imports have changed';
    const changed = this.#changedLoad();
    return (changed && `${changed} changed`) || (this.#isOver && 'it has ended');
  }

  /** Hands over the worker, and what it has sent so far. */
  adopt() {
    this.#isOver = true;
    for (const [event, listener] of this.#listeners) this.#worker.off(event, listener);
    this.#worker.send({ jtr: 'adopted' });
    log('has a head start');
    return { worker: this.#worker, messages: this.#messages };
  }

  /** @param {string} [reason] */
  discard(reason) {
    if (reason) log(`replaces a worker: ${reason}`);
    if (this.#isOver) return;
    this.#isOver = true;
    this.#changedLoad();
    this.#worker.stop().catch(() => {});
  }
}

/** The next run is expected to begin like this worker's. @param {any} worker */
function noteBeginning(worker) {
  /** @type {Beginning} */
  const beginning = { worker };
  last = beginning;
  const send = worker.send.bind(worker);
  /** @param {any} message */
  worker.send = (message) => {
    if (message.type === 'start') beginning.start ??= message;
    if (message.type === 'run') beginning.run ??= message;
    if (message.type === 'stop') send({ jtr: 'leave' });
    send(message);
  };
}

/** Returns whether the worker need not start. @param {any} worker the first of a run, which the pool is about to start */
function takeOver(worker) {
  const headStart = waiting;
  waiting = undefined;
  const standIn = headStart?.mayReplace(worker)
    ? new StandInWorker(copyOf(worker), headStart)
    : undefined;
  if (standIn) {
    for (const name of /** @type {const} */ (['on', 'off', 'send', 'stop']))
      worker[name] = standIn[name].bind(standIn);
  } else headStart?.discard();
  if (!isSequel || !last) noteBeginning(worker);
  return Boolean(standIn);
}

/** @param {any} api Vitest's, for Node */
function followPools({ ForksPoolWorker, ThreadsPoolWorker }) {
  for (const { prototype } of [ForksPoolWorker, ThreadsPoolWorker].filter(Boolean)) {
    const { start } = prototype;
    prototype.start = async function () {
      // The vm pools inherit from these.
      const isFirst = isFirstWorker && Object.getPrototypeOf(this) === prototype;
      isFirstWorker = false;
      if (!isFirst || !takeOver(this)) await start.call(this);
    };
  }
}

/**
 * Returns a function to call once the modules are transformed.
 * @param {any} vitest @param {PackagesOf} packagesOf
 * @param {(execArgv: string[]) => boolean} mayStartEarly
 */
function giveHeadStart(vitest, packagesOf, mayStartEarly) {
  const isUsual =
    last?.run &&
    ENVIRONMENTS.includes(last.start?.context?.environment?.name) &&
    mayStartEarly(last.worker.execArgv);
  const headStart = last && isUsual ? new HeadStart(last, packagesOf) : undefined;
  waiting = headStart;
  version = Number.parseInt(vitest.version, 10);
  vitest.onClose(() => headStart?.discard());
  return () => headStart?.load();
}

module.exports = {
  /** Call it when a run begins. @param {boolean} followsAtOnce whether it only continues the last */
  expectWorker(followsAtOnce) {
    isSequel = followsAtOnce;
    isFirstWorker = true;
  },
  followPools,
  giveHeadStart,
  HeadStart,
};
