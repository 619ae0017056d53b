// Loaded first by the thread or process that runs one file.
import { createRequire } from 'node:module';
import { isMainThread, workerData } from 'node:worker_threads';

const require = createRequire(import.meta.url);

// What a test starts must not load this too. A thread inherits it all the same.
process.execArgv = process.execArgv.filter((word) => !word.includes('/ava/worker.mjs?'));

if (isMainThread || workerData?.options?.projectDir) {
  const folder = String(new URL(import.meta.url).searchParams.get('ava'));
  const { amendClass } = require('./classes.cjs');
  await amendClass(folder, 'runner.js', require('./tests.cjs').amendRunner);
  require('../shared/debugger.cjs').waitForDebugger();
}
