// Offers a held program's command to jtr. Posts the order of the job's stand-in, if one comes, and
// then jtr's answer.
const { spawn } = require('node:child_process');
const { createServer } = require('node:net');
const { createInterface } = require('node:readline');
const { port, posts, socket, env, words } = require('node:worker_threads').workerData;

/** @param {{ order?: object, status?: number | null }} message */
function post(message) {
  port.postMessage(message);
  Atomics.add(posts, 0, 1);
  Atomics.notify(posts, 0);
}

const server = createServer((link) => {
  server.close();
  createInterface({ input: link })
    .on('error', () => {})
    .once('line', (line) => post({ order: JSON.parse(line) }));
  link.on('error', () => {});
  port.once('message', (/** @type {string} */ exitCode) => link.end(exitCode));
});

server.maxConnections = 1;
server.listen(socket, () => {
  spawn(env.JTR_INTERCEPTOR, words, { env, stdio: 'ignore' }).on('exit', (status) => {
    server.close();
    post({ status });
  });
});

// The program must not wait for ever, as it would for a command line that is too long.
process.on('uncaughtException', () => {
  post({});
  process.exit();
});
