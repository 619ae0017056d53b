// The first setup file of a run that is debugged. A worker that waited as it started would time out.
import { close } from 'node:inspector';
import { createRequire } from 'node:module';
import { isMainThread } from 'node:worker_threads';

const require = createRequire(import.meta.url);
require('../shared/debugger.cjs').waitForDebugger();
// A thread is ended without an `exit` event, and would then wait for its debugger to leave.
if (!isMainThread && !require('../shared/request.cjs').hasDebugger)
  Reflect.get(globalThis, '__vitest_worker__').onCleanup?.(close);
