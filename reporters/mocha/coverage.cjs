// Starts Mocha for one file as c8 would, and has c8 report on it.
const { reportWithC8 } = require('../shared/c8.cjs');
const { hostSeries, profiles } = require('../shared/profiles.cjs');

hostSeries({ NODE_V8_COVERAGE: profiles }, reportWithC8);
