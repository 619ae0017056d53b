// Starts `bun test` and listens to its inspector, as Bun has no reporter API. It runs in jtr's own
// folder, out of reach of the project's bunfig.toml and .env.
const { spawn } = require('node:child_process');
const { createServer } = require('node:net');
const { cwd, argv, isMeasured } = require('./command.cjs');
const { SOCKET } = require('./signals.cjs');

function start() {
  const address = server.address();
  const url =
    typeof address === 'string' ? `unix://${address}` : `tcp://127.0.0.1:${address?.port}`;
  const [runtime, ...own] = argv.map((word) =>
    word === '--inspect-wait=jtr' ? `--inspect-wait=${url}` : word,
  );
  const args = isMeasured
    ? require('./bunfig.cjs').redirectCoverage(own, cwd, require('./coverage.cjs').output)
    : own;
  const env = { ...process.env, PWD: cwd };
  const child = spawn(runtime, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
  // Only now, so that it loads while Bun starts.
  const { attach, follow } = require('./session.cjs');
  server.on('connection', attach);
  follow(child);
}

// A URL cannot name a socket on a drive.
const place = process.platform === 'win32' ? { host: '127.0.0.1', port: 0 } : { path: SOCKET };
const server = createServer().listen(place, start);
