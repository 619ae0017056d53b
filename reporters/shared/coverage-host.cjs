// Starts a framework for one file under nyc, or as c8 would, and has that tool report on it.
const { reportWithC8 } = require('./c8.cjs');
const { request } = require('./coverage.cjs');
const { hostWithNyc } = require('./nyc.cjs');
const { hostSeries, profiles } = require('./profiles.cjs');

if (request?.tool === 'nyc') hostWithNyc();
else hostSeries({ NODE_V8_COVERAGE: profiles }, reportWithC8);
