// For a collection. Bun runs the hooks of preloads even when no test is picked, so this is loaded
// first and takes them away.
const api = require(String('bun:test'));

// The host and the preload each load their own copy of this file, and only the first sees Bun's hooks.
const ORIGINALS = Symbol.for('jtr.bunHooks');
const { afterAll, afterEach, beforeEach } = api;
api[ORIGINALS] ??= { afterAll, afterEach, beforeEach };
for (const name of ['beforeAll', 'afterAll']) api[name] = () => {};

module.exports = api[ORIGINALS];
