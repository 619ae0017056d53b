// Has Node search for the test files, and then starts `node --test` with those that jtr wants. Nothing
// can come between the search and the run of one process.
const { spawn } = require('node:child_process');
const { readFileSync } = require('node:fs');
const { sep } = require('node:path');
const { run } = require('node:test');
const { chooseFiles, mustFindFiles } = require('../shared/request.cjs');

/** @type {{ argv: string[], patterns: string[], shard: string }} */
const { argv, patterns, shard } = JSON.parse(readFileSync(process.argv[2], 'utf8'));

/** Node announces all files before it starts the first. @returns {Promise<string[]>} */
async function search() {
  const { execPath } = process;
  const [index, total] = shard.split('/').map(Number);
  const stop = new AbortController();
  process.execPath = ''; // no file can get a process
  process.argv.splice(1, Number.POSITIVE_INFINITY, ...patterns); // before 22.6, `run` reads them here
  const events = run({
    globPatterns: patterns,
    signal: stop.signal,
    ...(shard && { shard: { index, total } }),
  });
  /** @type {string[]} */
  const found = [];
  events.once('test:enqueue', () => queueMicrotask(() => stop.abort()));
  for await (const { type, data } of events) if (type === 'test:enqueue') found.push(data.name);
  process.execPath = execPath;
  return found;
}

/** From 21 on a file argument is a glob, in which a backslash escapes nothing. @param {string} file */
function argumentFor(file) {
  const path = file.replaceAll(sep, '/').replace(/^-/, './-');
  if (Number.parseInt(process.versions.node, 10) < 21) return path;
  return path.replace(/[[*?]|(?<=[+@!])\(/g, '[$&]').replace(/[{\\]/g, '?');
}

search().then((found) => {
  const chosen = chooseFiles(found);
  if (chosen.length === 0 && (found.length > 0 || !mustFindFiles())) {
    require('./recording.cjs').endSharedInputs();
    process.exit(0);
  }
  const isAll = chosen.length === found.length && !shard;
  const [command, ...args] = [...argv, ...(isAll ? patterns : chosen.map(argumentFor))];
  // A cancel reaches the whole group, and the tests must get their time to end.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
  spawn(command, args, { stdio: 'inherit' })
    .on('error', (error) => {
      console.error(error.message);
      process.exit(1);
    })
    .on('exit', (code, signal) => {
      if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
      process.exit(code ?? 1);
    });
});
