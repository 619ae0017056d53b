// A standby's side of the exchange with jtr. The main thread must not turn its event loop while it
// waits, so a thread of its own holds the socket.
const { isMainThread, Worker, workerData } = require('node:worker_threads');

const [CONNECTING, WAITING, ASKED, READY, BEGUN, CLOSED] = [0, 1, 2, 3, 4, 5];

/** @param {Int32Array} step @param {number} next */
function moveTo(step, next) {
  Atomics.store(step, 0, next);
  Atomics.notify(step, 0);
}

class Link {
  #step = new Int32Array(new SharedArrayBuffer(4));

  /** @param {string} socket */
  constructor(socket) {
    const data = { socket, step: this.#step };
    new Worker(__filename, { workerData: data, execArgv: [], env: {} }).unref();
  }

  get isAsked() {
    return Atomics.load(this.#step, 0) > WAITING;
  }

  awaitConnection() {
    Atomics.wait(this.#step, 0, CONNECTING);
  }

  /** Returns false if jtr has gone. */
  awaitOrder() {
    Atomics.wait(this.#step, 0, WAITING);
    return Atomics.load(this.#step, 0) === ASKED;
  }

  /** Takes the order, and waits until jtr listens. Returns false if it has gone. */
  begin() {
    moveTo(this.#step, READY);
    Atomics.wait(this.#step, 0, READY);
    return Atomics.load(this.#step, 0) === BEGUN;
  }
}

/** @param {{ socket: string, step: Int32Array }} shared */
function talk({ socket, step }) {
  const link = require('node:net').connect(socket);
  link.write('waits\n', () => Atomics.load(step, 0) === CONNECTING && moveTo(step, WAITING));
  link.on('data', (bytes) => {
    if (!bytes.includes('\n')) return;
    if (Atomics.load(step, 0) === READY) {
      moveTo(step, BEGUN);
      link.destroy();
      return;
    }
    moveTo(step, ASKED);
    Atomics.wait(step, 0, ASKED);
    link.write('ready\n');
  });
  for (const event of ['error', 'end']) link.on(event, () => moveTo(step, CLOSED));
}

if (!isMainThread) talk(workerData);

module.exports = { Link };
