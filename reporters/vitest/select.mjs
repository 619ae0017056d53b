// A setup file that leaves out the tests that were not picked. No flag can do that for one file
// among several, or for one of two tests with the same name.
import { createRequire } from 'node:module';

/** @type {typeof import('./tasks.cjs')} */
const { declareTasks, skipUnpicked } = createRequire(import.meta.url)('./tasks.cjs');

const worker = Reflect.get(globalThis, '__vitest_worker__');
const file = worker?.current;

// Vitest reads its name pattern once it has collected the file, just before it decides what runs.
// If it no longer does, the reporter sees that and reports the hook as missing.
if (file?.filepath && worker.config) {
  const { config } = worker;
  const pattern = config.testNamePattern;
  Object.defineProperty(config, 'testNamePattern', {
    configurable: true,
    enumerable: true,
    set: (value) => Object.defineProperty(config, 'testNamePattern', { value, writable: true }),
    get() {
      if (file.tasks.length === 0) return pattern;
      for (const [task, { isPicked }] of declareTasks(file)) {
        // An empty suite would fail the file.
        if (!isPicked && !task.tasks?.length) task.mode = 'skip';
      }
      config.testNamePattern = pattern;
      return pattern;
    },
  });
} else if (worker?.rpc) {
  // Before version 2 the file is first seen on its way to the main process.
  worker.rpc = new Proxy(worker.rpc, {
    get: (rpc, name) =>
      name === 'onCollected'
        ? (/** @type {any[]} */ files) => {
            for (const collected of files) skipUnpicked(collected);
            return rpc.onCollected(files);
          }
        : rpc[name],
  });
}
