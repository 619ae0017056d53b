// Loads the code of a Vitest 3 worker while it waits for a run. The query names Vitest's `dist`.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

// Only those that need no test file's state as they load.
const MODULES = [
  './worker.js',
  './workers/forks.js',
  '@vitest/runner',
  '@vitest/expect',
  '@vitest/snapshot',
  '@vitest/snapshot/environment',
  'expect-type',
];

const dist = decodeURIComponent(new URL(import.meta.url).search.slice(1));
const { resolve } = createRequire(join(dist, 'worker.js'));

process.execArgv = process.execArgv.filter((flag) => !flag.includes(import.meta.url));
// They read what the pool's entry sets up, which it has done once it listens for messages.
process.on('newListener', async function load(event) {
  if (event !== 'message') return;
  process.off('newListener', load);
  try {
    for (const name of MODULES) await import(pathToFileURL(resolve(name)).href);
  } catch {
    // The worker reports it, if it needs that module.
  }
});
