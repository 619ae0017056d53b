// Runs under wine, and starts a program on real named pipes, as an editor on Windows would.
// The pipes that wine inherits can only be used as files.
const { spawn } = require('node:child_process');
const { createReadStream, writeSync } = require('node:fs');

const child = spawn(process.argv[2], process.argv.slice(3));
createReadStream('', { fd: 0 }).pipe(child.stdin);
child.stdout.on('data', (bytes) => writeSync(1, bytes));
child.stderr.on('data', (bytes) => writeSync(2, bytes));
// A normal exit would wait for the read that is under way.
child.on('close', (code) => process.reallyExit(code));
