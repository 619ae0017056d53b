// `./dev test --costs` loads this before each test file, to learn the file's CPU time.
import { writeSync } from 'node:fs';
import { cpuSeconds } from './clock.mjs';

process.on('exit', () => writeSync(2, `CPU seconds: ${cpuSeconds()}\n`));
