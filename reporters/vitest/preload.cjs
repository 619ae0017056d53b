// Runs before Vitest, which reads the project's config before it loads any reporter.
require('../shared/code-cache.cjs').useCodeCache(__filename);
const own = `--require ${JSON.stringify(__filename.replaceAll('\\', '/'))}`;
const rest = (process.env.NODE_OPTIONS ?? '').replace(own, '').trim();
// Workers, and the processes that tests start, must not load this file.
if (rest) process.env.NODE_OPTIONS = rest;
else delete process.env.NODE_OPTIONS;

// Threads load it all the same.
if (require('node:worker_threads').isMainThread) require('./inputs.cjs').startRecording();
else require('../record/part.cjs');
