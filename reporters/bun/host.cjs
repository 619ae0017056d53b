// Starts `bun test` and listens to its inspector, as Bun has no reporter API. It runs in jtr's own
// folder, out of reach of the project's bunfig.toml and .env.
const { spawn } = require('node:child_process');
const { isCollecting, isWhole, searches } = require('../shared/request.cjs');
const {
  redirectCoverage,
  withoutHooks,
  withoutReports,
  withoutThreshold,
} = require('./bunfig.cjs');
const { cwd, argv, isMeasured, isUpdate } = require('./command.cjs');
const { SOCKET } = require('./signals.cjs');

// jtr has kept these flags from this process, as they are meant for `bun test`.
if (process.env.JTR_BUN_OPTIONS) process.env.BUN_OPTIONS = process.env.JTR_BUN_OPTIONS;
delete process.env.JTR_BUN_OPTIONS;

const files = searches() ? require('./search.cjs').findFiles() : [];

// Before Bun starts, because it reads the stored snapshots.
if (isUpdate) require('./snapshots.cjs');

/** @param {string[]} args */
function adjust(args) {
  if (isCollecting()) return withoutHooks(withoutReports(args, cwd), cwd);
  if (isMeasured) return redirectCoverage(args, cwd, require('./coverage.cjs').output);
  return isWhole() ? args : withoutThreshold(args, cwd);
}

/** @param {string} url the inspector's */
function start(url) {
  const [runtime, ...own] = argv.map((word) =>
    word === '--inspect-wait=jtr' ? `--inspect-wait=${url}` : word,
  );
  const args = [...adjust(own), ...files];
  const env = { ...process.env, PWD: cwd };
  const child = spawn(runtime, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
  // The session is loaded only now, while Bun starts.
  const session = require('./session.cjs');
  session.follow(child);
  const { openWebSocket } = require('./websocket.cjs');
  /** @param {import('node:net').NetConnectOpts} place @param {string} route */
  const attach = (place, route) => openWebSocket(place, route, session.attach);
  return { attach, stderr: child.stderr };
}

/** Bun picks a port and prints it. */
function startOnLoopback() {
  const route = `/${crypto.randomUUID()}`;
  const { attach, stderr } = start(`ws://127.0.0.1:0${route}`);
  let printed = '';
  stderr.on('data', function findPort(text) {
    printed += text;
    const port = printed.match(`:(\\d+)${route}`)?.[1];
    if (!port) return;
    stderr.off('data', findPort);
    attach({ host: '127.0.0.1', port: Number(port), noDelay: true }, route);
  });
}

// A URL can name no socket on a drive, and Bun does not decode one that needs escapes.
if (/^[\w/.+-]+$/.test(SOCKET)) start(`ws+unix://${SOCKET}`).attach({ path: SOCKET }, '/');
else startOnLoopback();
