// For a collection. Bun runs the hooks of preloads even when no test is picked, so this is loaded
// first and takes them away.
const api = require(String('bun:test'));

const { afterAll, afterEach, beforeEach } = api;
for (const name of ['beforeAll', 'afterAll']) api[name] = () => {};

module.exports = { afterAll, afterEach, beforeEach };
