// Puts a folder of V8's profiles where --experimental-test-coverage collects its own, so that Node
// reports on them. It has no other way to be asked.
const { test } = require('node:test');
const { addProfiles } = require('../shared/profiles.cjs');

test('replay', () => addProfiles(process.argv[2], String(process.env.NODE_V8_COVERAGE)));
