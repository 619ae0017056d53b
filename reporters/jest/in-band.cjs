// Has a few files run in the warm process, where new workers would spend longer on starting than they
// save. Jest makes the same choice for files that were quick last time, but none is in a new worker.
const Sequencer = require('./sequencer.cjs');

// What a worker needs before Jest times its first file.
const WORKER_START_MS = 500;
// About the part of a file's loading that is left in a warm process.
const WARM_SHARE = 0.25;

/** @type {Map<string, { warmMs: number, startMs: number }>} by test file */
const costs = new Map();

/** @param {any[]} results Jest's, of each file @param {boolean} wasWarm whether they ran in a warm process */
function noteDurations(results, wasWarm) {
  for (const { testFilePath, perfStats, testResults } of results) {
    if (!perfStats?.runtime) continue;
    let testsMs = 0;
    for (const { duration } of testResults) testsMs += duration ?? 0;
    const loadMs = Math.max(0, perfStats.runtime - testsMs);
    // Jest 29 does not time the environment.
    const environmentMs =
      perfStats.loadTestEnvironmentEnd - perfStats.loadTestEnvironmentStart || 0;
    const old = costs.get(testFilePath);
    costs.set(
      testFilePath,
      wasWarm
        ? { warmMs: perfStats.runtime, startMs: old?.startMs ?? loadMs }
        : { warmMs: testsMs + loadMs * WARM_SHARE, startMs: loadMs + environmentMs },
    );
  }
}

/** @param {{ path: string }[]} tests @param {number} workers */
function isQuickerInBand(tests, workers) {
  const known = tests.flatMap(({ path }) => costs.get(path) ?? []);
  if (known.length < tests.length) return false;
  const totalMs = known.reduce((sum, { warmMs }) => sum + warmMs, 0);
  const longestMs = Math.max(totalMs / workers, ...known.map(({ warmMs }) => warmMs));
  return totalMs <= WORKER_START_MS + Math.max(...known.map(({ startMs }) => startMs)) + longestMs;
}

/** @param {() => number} workers how many the run may have */
function preferInBand(workers) {
  const { sort } = Sequencer.prototype;
  Sequencer.prototype.sort = async function (found) {
    const tests = await sort.call(this, found);
    // Jest chooses by the durations that its sequencer has set.
    if (isQuickerInBand(tests, workers())) for (const test of tests) test.duration = 1;
    return tests;
  };
}

module.exports = { noteDurations, preferInBand };
