#!/usr/bin/env node
// The `jtr` command of the npm package: finds the binary for this machine, and stands aside for it.
const { spawn } = require('node:child_process');
const { accessSync, constants, existsSync } = require('node:fs');
const { signals } = require('node:os').constants;
const { join } = require('node:path');

const isWindows = process.platform === 'win32';
const platform = `${process.platform}-${process.arch}`;
const file = isWindows ? 'jtr.exe' : 'jtr';

function fail(message) {
  process.stderr.write(`jtr: ${message}\n`);
  process.exit(2);
}

function findBinary() {
  const built = join(__dirname, 'bin', file); // by an install from git
  if (existsSync(built)) return built;
  const { optionalDependencies = {} } = require('../../package.json');
  // Windows on Arm emulates x64.
  const name = `jtr-${platform === 'win32-arm64' ? 'win32-x64' : platform}`;
  if (!optionalDependencies[name]) {
    fail(`this package has no binary for ${platform}. Build one from source, with ./dev build.`);
  }
  try {
    return require.resolve(`${name}/bin/${file}`);
  } catch {
    return fail(
      `the package ${name}, which holds the binary, is not installed.\n` +
        'It is an optional dependency: install again without --omit=optional, and do not copy ' +
        `node_modules from another system. Or run: npm install -D ${name}@${optionalDependencies[name]}`,
    );
  }
}

/** Ends the child if this process is killed. On Windows, Node's own Job Object does that. */
function watchOver(child) {
  const script = 'read -r line || kill "$0"';
  const watcher = spawn('/bin/sh', ['-c', script, String(child.pid)], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  watcher.on('error', () => {}).stdin.on('error', () => {});
  child.on('exit', () => watcher.stdin.end('\n'));
}

function runAsChild(binary, args) {
  const child = spawn(binary, args, { stdio: 'inherit' });
  child.on('error', (error) => fail(`cannot start ${binary}: ${error.code}`));
  if (child.pid && !isWindows) watchOver(child);
  // A console gives its events to the child too, and `kill` would leave it no time to clean up.
  const passed = ['SIGINT', 'SIGTERM', 'SIGHUP', isWindows ? 'SIGBREAK' : 'SIGQUIT'];
  for (const signal of passed) process.on(signal, () => isWindows || child.kill(signal));
  child.on('exit', (code, signal) => {
    for (const name of passed) process.removeAllListeners(name);
    process.exitCode = code ?? 128 + signals[signal];
    if (signal) process.once('exit', () => process.kill(process.pid, signal));
  });
}

function runInPlace(binary, args) {
  try {
    accessSync(binary, constants.X_OK); // a failed execve would abort
  } catch (error) {
    fail(`cannot start ${binary}: ${error.code}`);
  }
  process.execve(binary, [binary, ...args], process.env);
}

(process.execve && !isWindows ? runInPlace : runAsChild)(findBinary(), process.argv.slice(2));
