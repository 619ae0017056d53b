// The debugger's end of Bun's inspector socket. A message is its length in four bytes, then JSON.

// Far above the ids that a guest uses.
const FIRST_ID = 2 ** 30;

class Inspector {
  /** @type {((text: string) => void) | undefined} gets the events, and the answers to `write` */
  guest;
  /** @type {Map<number, (result: any) => void>} */
  #calls = new Map();
  #count = FIRST_ID;
  #unread = Buffer.alloc(0);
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
    this.#unread = Buffer.concat([this.#unread, bytes]);
    while (this.#unread.length >= 4) {
      const end = 4 + this.#unread.readUInt32BE(0);
      if (this.#unread.length < end) return;
      const text = this.#unread.toString('utf8', 4, end);
      const { id, method, params, result } = JSON.parse(text);
      if (!this.#calls.has(id)) this.guest?.(text);
      this.#unread = this.#unread.subarray(end);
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
    const json = Buffer.from(text);
    const length = Buffer.alloc(4);
    length.writeUInt32BE(json.length);
    this.#socket.write(Buffer.concat([length, json]));
  }

  /** @param {string} expression */
  evaluate(expression) {
    return this.call('Runtime.evaluate', { expression });
  }
}

module.exports = { Inspector };
