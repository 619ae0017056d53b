// Keeps which functions each test of one file executed, and sends the `calls` frames.
const { sendCalls } = require('./coverage.cjs');
const { watchOtherCode } = require('./other-code.cjs');

/**
 * @typedef {import('./channel.cjs').TestPlace} TestPlace
 * @typedef {import('./positions.cjs').Position} Position
 * @typedef {object} Meter reads the counters of one way to measure coverage
 * @property {() => object[] | undefined} take the functions that ran since the last call, each as
 *   the same object every time; nothing if the counters cannot be read
 * @property {(called: any) => Position[] | undefined} locate nothing if its source is unknown
 */

class Calls {
  /** @type {Map<TestPlace | undefined, Set<object>>} `undefined` stands for outside any test */
  #called = new Map([[undefined, new Set()]]);
  /** @type {TestPlace[]} */
  #running = [];
  #isUnsure = false;
  #hasFinished = false;
  #stopWatching = watchOtherCode(() => this.giveUp());
  #file;
  #meter;

  /** @param {import('./channel.cjs').FilePlace} file @param {Meter} meter */
  constructor(file, meter) {
    this.#file = file;
    this.#meter = meter;
  }

  /** For a file whose calls cannot be tied to its tests. */
  giveUp() {
    this.#isUnsure = true;
  }

  #take() {
    const taken = this.#isUnsure ? undefined : this.#meter.take();
    if (!taken) return this.giveUp();
    for (const owner of this.#running.length > 0 ? this.#running : [undefined]) {
      const called = this.#called.get(owner) ?? new Set();
      for (const one of taken) called.add(one);
      this.#called.set(owner, called);
    }
  }

  /**
   * What runs from now on counts for these tests. Reading the counters takes time, so a test may
   * stay the owner until other code than the framework's is about to run.
   * @param {TestPlace[]} tests a test and its parents, or none
   */
  switchTo(tests) {
    const isSame =
      tests.length === this.#running.length && tests.every((test, n) => test === this.#running[n]);
    if (isSame || this.#hasFinished) return;
    this.#take();
    this.#running = tests;
  }

  /** @returns {import('./coverage.cjs').CallsOf[] | undefined} */
  #located() {
    /** @type {Map<object, Position[] | undefined>} */
    const located = new Map();
    const owners = [];
    for (const [test, called] of this.#called) {
      const positions = [];
      for (const one of called) {
        const found = located.get(one) ?? this.#meter.locate(one);
        if (!found) return undefined;
        located.set(one, found);
        positions.push(...found);
      }
      owners.push({ test, positions });
    }
    // The frame for the file comes last, so that it shows that the others have arrived.
    return owners.reverse();
  }

  /** Hands over the calls. Returns false if it has done so before. */
  finish(deliver = sendCalls) {
    if (this.#hasFinished) return false;
    this.#hasFinished = true;
    this.#stopWatching();
    this.#take();
    deliver(this.#file, this.#isUnsure ? undefined : this.#located());
    return true;
  }
}

module.exports = { Calls };
