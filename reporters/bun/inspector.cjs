// The debugger's end of Bun's inspector socket. Its messages are JSON.
const { makeFrame, measureFrame } = require('./websocket.cjs');

// Far above the ids that a guest uses.
const FIRST_ID = 2 ** 30;

class Inspector {
  /** @type {((text: string) => void) | undefined} gets the events, and the answers to `write` */
  guest;
  /** @type {Map<number, (result: any) => void>} */
  #calls = new Map();
  #count = FIRST_ID;
  /** @type {Buffer[]} joined only when a message is whole, as one may come in thousands of parts */
  #unread = [];
  #missingBytes = 0;
  #socket;
  #onEvent;

  /**
   * @param {import('node:net').Socket} socket
   * @param {(method: string, params: any) => void} onEvent
   */
  constructor(socket, onEvent) {
    this.#socket = socket;
    this.#onEvent = onEvent;
    socket.on('data', (bytes) => this.#read(Buffer.from(bytes)));
    socket.on('error', () => {}); // the process is gone, which its exit will tell
    this.closed = new Promise((resolve) => socket.on('close', resolve));
  }

  /** @param {Buffer} bytes */
  #read(bytes) {
    this.#unread.push(bytes);
    this.#missingBytes -= bytes.length;
    if (this.#missingBytes > 0) return;
    for (let rest = Buffer.concat(this.#unread); ; ) {
      const frame = measureFrame(rest);
      this.#unread = [rest];
      this.#missingBytes = frame ? frame.end - rest.length : 0;
      if (!frame || this.#missingBytes > 0) return;
      const text = rest.toString('utf8', frame.start, frame.end);
      rest = rest.subarray(frame.end);
      if (!frame.isText) continue;
      const { id, method, params, result } = JSON.parse(text);
      if (!this.#calls.has(id)) this.guest?.(text);
      if (method) this.#onEvent(method, params);
      this.#calls.get(id)?.(result);
      this.#calls.delete(id);
    }
  }

  /**
   * Resolves with the answer, which comes after every earlier event.
   * @param {string} method @param {object} [params] @returns {Promise<any>}
   */
  call(method, params) {
    const id = ++this.#count;
    this.write(JSON.stringify({ id, method, params }));
    return new Promise((resolve) => this.#calls.set(id, resolve));
  }

  /** @param {string} text a message */
  write(text) {
    this.#socket.write(makeFrame(text));
  }

  /** @param {string} expression */
  evaluate(expression) {
    return this.call('Runtime.evaluate', { expression });
  }
}

module.exports = { Inspector };
