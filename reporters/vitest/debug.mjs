// The first setup file of a run that is debugged. A worker that waited as it started would time out.
import { createRequire } from 'node:module';

createRequire(import.meta.url)('../shared/debugger.cjs').waitForDebugger();
