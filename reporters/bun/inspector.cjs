// Lets `bun test` put questions to its own inspector, which the host has it open.
const { randomUUID } = require('node:crypto');
const { folder } = require('./command.cjs');
const { openWebSocket } = require('./websocket.cjs');

const { parse, stringify } = JSON;
const SOCKET = `${folder}/bun`;

/** For the host. */
exports.inspectorFlag = () => {
  // A URL can name no socket on a drive, and Bun does not decode one that needs escapes.
  let url = `ws+unix://${SOCKET}`;
  if (!/^[\w/.+-]+$/.test(SOCKET)) {
    const free = { hostname: '127.0.0.1', port: 0, socket: { data() {} } };
    const server = Reflect.get(globalThis, 'Bun').listen(free);
    url = `ws://127.0.0.1:${server.port}/${randomUUID()}`;
    server.stop(true);
  }
  process.env.JTR_INSPECTOR = url;
  return `--inspect=${url}`;
};

/** Resolves with the result, or with nothing if Bun refuses. @typedef {(method: string, params?: object) => Promise<any>} Call */

/** @param {string} url @param {(method: string, params: any) => void} onEvent @returns {Promise<Call>} */
exports.connect = async (url, onEvent) => {
  const [, port, route = '/'] = /^ws:.*:(\d+)(.*)/.exec(url) ?? [];
  const place = port ? { host: '127.0.0.1', port: Number(port), noDelay: true } : { path: SOCKET };
  /** @type {InstanceType<typeof import('./websocket.cjs').WebSocketClient>} */
  const client = await new Promise((resolve) => openWebSocket(place, route, resolve));
  /** @type {((result: unknown) => void)[]} by id */
  const calls = [];
  client.onMessage = (text) => {
    const { id, method, params, result } = parse(text);
    if (method) onEvent(method, params);
    else calls[id]?.(result);
  };
  return (method, params) =>
    new Promise((resolve) =>
      client.send(stringify({ id: calls.push(resolve) - 1, method, params })),
    );
};
