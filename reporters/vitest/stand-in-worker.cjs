// Stands in for the pool's first worker, until it is known whether the head start can serve.

/** @typedef {InstanceType<typeof import('./head-start.cjs').HeadStart>} HeadStart */

const STARTED = { type: 'started', __vitest_worker_response__: true };

class StandInWorker {
  /** @type {[string, (value?: any) => void][]} */
  #listeners = [];
  /** Messages are dealt with one after the other. */
  #queue = Promise.resolve();
  /** The worker that serves. @type {any} */
  #target;
  /** The message that was answered in a worker's name. @type {any} */
  #start;
  #headStart;
  #worker;

  /** @param {any} worker serves if the head start cannot @param {HeadStart} headStart */
  constructor(worker, headStart) {
    this.#worker = worker;
    this.#headStart = headStart;
  }

  /** @param {string} event @param {() => void} listener */
  on(event, listener) {
    if (this.#target) this.#target.on(event, listener);
    else this.#listeners.push([event, listener]);
  }

  /** @param {string} event @param {() => void} listener */
  off(event, listener) {
    this.#target?.off(event, listener);
    this.#listeners = this.#listeners.filter((one) => one[0] !== event || one[1] !== listener);
  }

  /** @param {any} message */
  send(message) {
    this.#queue = this.#queue
      .then(() => (this.#target ? this.#target.send(message) : this.#decide(message)))
      .catch((error) => this.#emit('error', error));
  }

  async stop() {
    await this.#queue;
    if (this.#target) await this.#target.stop();
    else this.#headStart.discard();
  }

  /** @param {string} event @param {unknown} value */
  #emit(event, value) {
    for (const [name, listener] of this.#listeners) if (name === event) listener(value);
  }

  /** @param {any} target */
  #connect(target) {
    this.#target = target;
    for (const [event, listener] of this.#listeners) target.on(event, listener);
  }

  /** @param {any} message */
  async #decide(message) {
    if (!this.#start && this.#headStart.hasStartedWith(message)) {
      this.#start = message;
      this.#emit('message', STARTED);
      return;
    }
    const objection = await this.#headStart.objection(message);
    if (!objection) {
      const { worker, messages } = this.#headStart.adopt();
      this.#connect(worker);
      for (const one of messages) this.#emit('message', one);
      return;
    }
    this.#headStart.discard(objection);
    await this.#worker.start();
    const failure = this.#start && (await startWith(this.#worker, this.#start));
    this.#connect(this.#worker);
    if (failure) throw failure;
    this.#worker.send(message);
  }
}

/** Returns an error if the worker does not start. @param {any} worker @param {unknown} message */
async function startWith(worker, message) {
  const events = ['message', 'exit', 'error'];
  /** @type {(value: any) => void} */
  let listener = () => {};
  const reply = await new Promise((resolve) => {
    listener = resolve;
    for (const event of events) worker.on(event, listener);
    worker.send(message);
  });
  for (const event of events) worker.off(event, listener);
  if (reply?.type === 'started' && !reply.error) return undefined;
  return new Error('The worker did not start.', { cause: reply?.error ?? reply });
}

module.exports = { StandInWorker };
