// Starts a framework under nyc, or as c8 would, and has that tool report on it.
const { reportWithC8 } = require('./c8.cjs');
const { request } = require('./coverage.cjs');
const { hostWithNyc } = require('./nyc.cjs');
const { hostCommand, profiles } = require('./profiles.cjs');

if (request?.tool === 'nyc') hostWithNyc();
else hostCommand({ NODE_V8_COVERAGE: profiles }, reportWithC8);
