// Loads what a worker is going to need while it waits for a run. The query names the modules, and
// the file to resolve them from.
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';

/** @type {typeof import('../warm/pool-port.cjs')} */
const { beforeListening } = createRequire(import.meta.url)('../warm/pool-port.cjs');
const query = new URL(import.meta.url).searchParams;
const { resolve } = createRequire(String(query.get('from')));

process.execArgv = process.execArgv.filter((flag) => !flag.includes('/vitest/spare.mjs?'));
// They may read what the pool's entry sets up, which it has done once it listens for messages.
beforeListening(async () => {
  try {
    for (const name of query.getAll('load')) await import(pathToFileURL(resolve(name)).href);
  } catch {
    // The worker reports it, if it needs that module.
  }
});
