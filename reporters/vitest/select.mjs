// A setup file that leaves out the tests that were not picked. No flag can do that for one file
// among several, or for one of two tests with the same name.
import { createRequire } from 'node:module';

/** @type {typeof import('./tasks.cjs')} */
const { declareTasks } = createRequire(import.meta.url)('./tasks.cjs');

const worker = Reflect.get(globalThis, '__vitest_worker__');
const file = worker?.current;

// Vitest reads its name pattern once it has collected the file, just before it decides what runs.
if (file?.filepath) {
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
}
