// Keeps a framework's process for further runs, for as long as it is as good as a new one.
// After a run it says `done CODE`. jtr sends an order; it answers `ready` and waits for `go`.
// If it may no longer be as good, it exits, and jtr starts another process.
const { once } = require('node:events');
const { connect } = require('node:net');
const { totalmem } = require('node:os');
const { join } = require('node:path');
const { redirect } = require('../shared/channel.cjs');
const { missingInternal } = require('../shared/hooks.cjs');
const { keepRequestAt, loadRequest, paths } = require('../shared/request.cjs');
const { changedAnswer, watchChildren } = require('./children.cjs');
const hooks = require('./hooks.cjs');
const { changedInput, recordInputs, seesImports } = require('./inputs.cjs');
const { watchLeftovers } = require('./leftovers.cjs');
const { log } = require('./log.cjs');
const { hasPreload } = require('./node-flags.cjs');
const { unfitPreload } = require('./preloads.cjs');
const { State } = require('./state.cjs');
const { watchWorkers } = require('./workers.cjs');

const { JTR_WARM_SOCKET, JTR_WARM_FOLDER, JTR_WARM_MEGABYTES } = process.env;
const MOST_BYTES = Number(JTR_WARM_MEGABYTES) * 2 ** 20 || Math.min(2 ** 31, totalmem() / 8);
const exit = process.exit.bind(process);

/**
 * @typedef {object} Framework
 * @property {RegExp} packages its own, whose children and timers are no leaks
 * @property {Parameters<typeof recordInputs>[0]} matters whether it remembers what it reads here
 * @property {() => boolean} [isSettingUp] whether a preload, a config or a transformer is at work whose
 *   results it keeps
 * @property {Parameters<typeof watchWorkers>[1]} [spareFlags]
 */

class Resident {
  /** Workers that start early need a path that stays the same. */
  #request = join(String(JTR_WARM_FOLDER), 'request.json');
  #state = new State();
  /** @type {import('node:net').Socket | undefined} */
  #link;
  /** @type {string | undefined} */
  #retirement;
  /** @type {Promise<string> | undefined} */
  #order;
  #code = 0;
  #parentOfChild;
  #leftover;
  #spares;

  /** @param {Framework} framework */
  constructor({ packages, matters, isSettingUp, spareFlags }) {
    keepRequestAt(this.#request);
    process.env.JTR_REQUEST = this.#request;
    this.#parentOfChild = watchChildren(packages, packages, isSettingUp);
    this.#spares = watchWorkers(packages, spareFlags);
    this.#leftover = watchLeftovers(packages, isSettingUp);
    recordInputs(matters);
  }

  /** Makes this run the last. @param {string} reason */
  retire(reason) {
    this.#retirement ??= reason;
  }

  /** What the process is like now is how each run must leave it. */
  beginTests() {
    this.#state.take();
  }

  async #reasonToEnd() {
    if (this.#retirement) return this.#retirement;
    const parent = this.#parentOfChild();
    if (parent) return `${parent} started a process or a thread`;
    const leftover = this.#leftover();
    if (leftover) return `the run left ${leftover}`;
    if (process.memoryUsage.rss() > MOST_BYTES) return 'it uses too much memory';
    hooks.imports.check(await seesImports());
    return missingInternal() && `jtr cannot hook into ${missingInternal()}`;
  }

  /** @param {string | undefined} reason */
  #endFor(reason) {
    if (!reason) return;
    log(`ends: ${reason}`);
    exit(this.#code); // jtr may learn of the exit before it has read `done`
  }

  /**
   * Call it when a cold process would exit. If it returns false, let the process do so.
   * @param {number} code
   */
  async finishRun(code) {
    const reason = await this.#reasonToEnd();
    if (reason) {
      log(`ends: ${reason}`);
      return false;
    }
    this.#link ??= connect(String(JTR_WARM_SOCKET))
      .setEncoding('utf8')
      .on('error', () => exit(this.#code))
      .on('end', () => exit(this.#code));
    this.#code = code;
    const link = this.#link;
    await new Promise((resolve) => link.write(`done ${code & 255}\n`, resolve));
    link.unref();
    redirect(undefined);
    process.exitCode = undefined;
    const change = this.#state.change();
    this.#endFor(change && `the run changed ${change}`);
    this.#spares.renew();
    return true;
  }

  /** @param {import('node:net').Socket} link */
  static async #readLine(link) {
    for (let line = ''; ; await once(link, 'readable')) {
      line += link.read() ?? '';
      if (line.endsWith('\n')) return line;
    }
  }

  /** @param {import('node:net').Socket} link @returns {Promise<string>} the run's channel */
  async #readOrder(link) {
    const order = JSON.parse(await Resident.#readLine(link.ref()));
    // jtr answers a search beside its own file, so that one is loaded, and not the copy.
    loadRequest(order.request);
    const changed = changedAnswer() ?? changedInput(paths.length === 1 ? paths[0] : undefined);
    this.#endFor(changed && `${changed} changed`);
    return order.channel;
  }

  /** Waits until jtr asks for a run, and loads its request. Until `nextRun`, `retire` declines it. */
  async nextOrder() {
    if (!this.#link) return undefined;
    this.#endFor(this.#retirement);
    this.#order ??= this.#readOrder(this.#link);
    return this.#order;
  }

  /** Waits until the next run may begin. For the first, that is at once. */
  async nextRun() {
    const link = this.#link;
    if (!link) return;
    const channel = await this.nextOrder();
    this.#order = undefined;
    link.write('ready\n');
    await Resident.#readLine(link);
    link.unref();
    process.env.JTR_CHANNEL = channel;
    redirect(channel);
    log('runs again');
  }
}

/**
 * Returns nothing if this process has to be a cold one.
 * @param {string} script the caller, which jtr gave to Node as a flag @param {Framework} framework
 */
function becomeResident(script, framework) {
  delete process.env.JTR_WARM_SOCKET;
  delete process.env.JTR_WARM_FOLDER;
  process.execArgv.shift();
  const ownPreload = `--require ${JSON.stringify(join(script, '../preload.cjs').replaceAll('\\', '/'))}`;
  const options = (process.env.NODE_OPTIONS ?? '').replace(ownPreload, '').split(/[\s"]+/);
  const preload = unfitPreload(process.execArgv, options);
  const isSeen = framework.isSettingUp?.() || !hasPreload([...process.execArgv, ...options]);
  if (!preload && isSeen) return new Resident(framework);
  log(`ends: jtr cannot follow what ${preload ?? 'a preload'} does`);
  return undefined;
}

module.exports = { becomeResident };
