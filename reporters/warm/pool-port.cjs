// A worker's connection to its pool, be it a process or a thread.
const { parentPort, threadId } = require('node:worker_threads');

const port = /** @type {NodeJS.EventEmitter} */ (parentPort ?? process);

/**
 * Calls back just before the pool's entry listens. An earlier listener would take its messages.
 * @param {() => void} callback
 */
function beforeListening(callback) {
  const { on } = port;
  let hasCalled = false;
  /** @param {string | symbol} event */
  const onListener = (event) => {
    if (event !== 'message' || hasCalled) return;
    hasCalled = true;
    process.off('newListener', onListener);
    callback();
  };
  if (!parentPort) return void process.on('newListener', onListener);
  port.on = (event, listener) => {
    onListener(event);
    return on.call(port, event, listener);
  };
}

module.exports = {
  beforeListening,
  /** @type {(message: object) => void} */
  post: parentPort?.postMessage.bind(parentPort) ?? process.send?.bind(process) ?? (() => {}),
  port,
  /** As the pool knows it. */
  workerId: parentPort ? `${process.pid}.${threadId}` : process.pid,
};
