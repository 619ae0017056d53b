// Node imports its reporters, and to import CommonJS it first compiles a lexer, which is slow.
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
const { isBare, sharesProcess } = require('./isolation.cjs');

/** Loads the reporter while the first files start. @param {AsyncIterable<any>} events */
async function* reportSoon(events) {
  await new Promise(setImmediate);
  yield* require('./reporter.cjs')(events);
}

if (!sharesProcess) require('../shared/workers.cjs').endOutputAfterExit(() => true);

// To measure coverage, the reporter must be there before any file starts.
export default isBare() && !process.env.NODE_V8_COVERAGE ? reportSoon : require('./reporter.cjs');
