// The debugger's end of Bun's inspector. Its messages are JSON.

// Far above the ids that a guest uses.
const FIRST_ID = 2 ** 30;
const PATIENCE_SECONDS = 60;

/**
 * Rejects if the promise takes too long. It counts ticks, so time in which the run is suspended is free.
 * @template T @param {Promise<T>} promise @param {string} subject @returns {Promise<T>}
 */
function withDeadline(promise, subject) {
  return new Promise((resolve, reject) => {
    let seconds = 0;
    const timer = setInterval(() => {
      if (++seconds < PATIENCE_SECONDS) return;
      clearInterval(timer);
      reject(new Error(`Bun's inspector did not answer ${subject} within ${seconds} seconds.`));
    }, 1000);
    promise.then(resolve, reject).finally(() => clearInterval(timer));
  });
}

class Inspector {
  /** @type {((text: string) => void) | undefined} gets the events, and the answers to `write` */
  guest;
  /** @type {Map<number, (result: any) => void>} */
  #calls = new Map();
  #count = FIRST_ID;
  #client;
  #mayPause;

  /**
   * @param {InstanceType<typeof import('./websocket.cjs').WebSocketClient>} client
   * @param {(method: string, params: any) => void} onEvent
   * @param {boolean} mayPause a debugger can hold Bun for any length of time
   */
  constructor(client, onEvent, mayPause) {
    this.#client = client;
    this.#mayPause = mayPause;
    this.closed = client.closed;
    client.onMessage = (text) => {
      const { id, method, params, result } = JSON.parse(text);
      if (!this.#calls.has(id)) this.guest?.(text);
      if (method) onEvent(method, params);
      this.#calls.get(id)?.(result);
      this.#calls.delete(id);
    };
  }

  /**
   * Resolves with the result, which comes after every earlier event; or with nothing, if Bun refuses.
   * @param {string} method @param {object} [params] @returns {Promise<any>}
   */
  callWithoutDeadline(method, params) {
    const id = ++this.#count;
    const answer = new Promise((resolve) => this.#calls.set(id, resolve));
    this.write(JSON.stringify({ id, method, params }));
    return answer;
  }

  /** For a call while Bun runs no test. @param {string} method @param {object} [params] */
  call(method, params) {
    const answer = this.callWithoutDeadline(method, params);
    return this.#mayPause ? answer : withDeadline(answer, method);
  }

  /** @param {string} text a message */
  write(text) {
    this.#client.send(text);
  }
}

module.exports = { Inspector, withDeadline };
