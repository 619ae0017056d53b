// A setup file for a run with coverage. Vitest runs it again for each test file.
import { createRequire } from 'node:module';

/** @type {typeof import('./calls.cjs')} */
const { followCalls } = createRequire(import.meta.url)('./calls.cjs');

followCalls(Reflect.get(globalThis, '__vitest_worker__'));
