// Starts `bun test` and listens to its inspector, as Bun has no reporter API. It runs in jtr's own
// folder, out of reach of the project's bunfig.toml and .env.
const { spawn } = require('node:child_process');
const { cwd, argv, isMeasured } = require('./command.cjs');
const { SOCKET } = require('./signals.cjs');

/** @param {string} url the inspector's */
function start(url) {
  const [runtime, ...own] = argv.map((word) =>
    word === '--inspect-wait=jtr' ? `--inspect-wait=${url}` : word,
  );
  const args = isMeasured
    ? require('./bunfig.cjs').redirectCoverage(own, cwd, require('./coverage.cjs').output)
    : own;
  const env = { ...process.env, PWD: cwd };
  const child = spawn(runtime, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
  // Only now, so that it loads while Bun starts.
  const session = require('./session.cjs');
  session.follow(child);
  return { attach: session.attach, ...require('./framing.cjs') };
}

// A URL can name no socket on a drive, and Bun does not decode one that needs escapes.
if (/^[\w/.+-]+$/.test(SOCKET)) {
  const { attach, openWebSocket, webSocket } = start(`ws+unix://${SOCKET}`);
  openWebSocket(SOCKET, (socket) => attach(socket, webSocket));
} else {
  const server = require('node:net').createServer();
  server.listen({ host: '127.0.0.1', port: 0 }, () => {
    const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
    const { attach, plain } = start(`tcp://127.0.0.1:${port}`);
    server.on('connection', (socket) => attach(socket, plain));
  });
}
