// Starts Mocha for one file under nyc, or as c8 would, and has that tool report on it.
const { reportWithC8 } = require('../shared/c8.cjs');
const { request } = require('../shared/coverage.cjs');
const { hostWithNyc } = require('../shared/nyc.cjs');
const { hostSeries, profiles } = require('../shared/profiles.cjs');

if (request?.tool === 'nyc') hostWithNyc();
else hostSeries({ NODE_V8_COVERAGE: profiles }, reportWithC8);
