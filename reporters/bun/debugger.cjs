// Bun has one inspector socket, and jtr needs it for the verdicts. This shares it with a debugger.
const { randomUUID } = require('node:crypto');
const { send } = require('../shared/channel.cjs');

/**
 * Returns the server's URL.
 * @param {InstanceType<typeof import('./inspector.cjs').Inspector>} inspector @param {number} port
 */
function listen(inspector, port) {
  const path = `/${randomUUID()}`;
  const server = Reflect.get(globalThis, 'Bun').serve({
    hostname: '127.0.0.1',
    port,
    /** @param {Request} request @param {any} self */
    fetch(request, self) {
      const isAdmitted = new URL(request.url).pathname === path && !inspector.guest;
      return isAdmitted && self.upgrade(request) ? undefined : new Response('', { status: 404 });
    },
    websocket: {
      idleTimeout: 0,
      /** @param {any} socket */
      open(socket) {
        inspector.guest = (text) => socket.send(text);
      },
      /** @param {unknown} _socket @param {unknown} text */
      message: (_socket, text) => inspector.write(String(text)),
      close() {
        inspector.guest = undefined;
        inspector.callWithoutDeadline('Debugger.disable'); // which also ends a pause
      },
    },
  });
  return `ws://127.0.0.1:${server.port}${path}`;
}

/**
 * Bun starts the tests when the debugger says that it is ready.
 * @type {(...args: Parameters<typeof listen>) => void}
 */
exports.shareWithDebugger = (inspector, port) => {
  try {
    send({ type: 'debugger', url: listen(inspector, port) });
  } catch {
    console.error(`Port ${port} is in use. Choose another with --port.`);
    process.exit(1);
  }
};
