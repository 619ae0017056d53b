// Runs under wine, and starts a program on real named pipes, as an editor on Windows would.
// The pipes that wine inherits can only be used as files.
const { spawn } = require('node:child_process');
const { writeSync } = require('node:fs');

// A pipe that closes looks at it, which would try to open it as a pipe.
Object.defineProperty(process, 'stderr', { value: null });

// A process of its own, because Node cannot exit while a read of a file is under way.
const COPY = "fs.createReadStream('', { fd: 0 }).on('data', (bytes) => fs.writeSync(1, bytes))";
const input = spawn(process.execPath, ['-e', COPY], { stdio: ['inherit', 'pipe', 'ignore'] });
const child = spawn(process.argv[2], process.argv.slice(3));
input.stdout.on('data', (bytes) => child.stdin.write(bytes)).on('end', () => child.stdin.end());
child.stdout.on('data', (bytes) => writeSync(1, bytes));
child.stderr.on('data', (bytes) => writeSync(2, bytes));
child.on('close', (code) => {
  input.kill();
  process.exit(code);
});
