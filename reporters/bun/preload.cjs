// Runs inside `bun test`, before the project's own preloads. It adds to Bun's printed report what
// that lacks; see signals.cjs. A plain run loads none of Node's modules, as they are slow to start.
const isFirst = Object.keys(require.cache).length <= 1; // BUN_OPTIONS can name an earlier preload
const api = require(String('bun:test'));
const { agent, isCollection, isMeasured, isUpdate } = require('./command.cjs');
const { wrapDeclarations } = require('./declarations.cjs');
const { markHooks } = require('./output.cjs');
const { tell } = require('./signals.cjs');

const { stringify } = JSON;

if (agent === null) delete process.env.AGENT;
else if (agent !== undefined) process.env.AGENT = agent;

if (isUpdate) require('./snapshot-guard.cjs').guardTests(api);
if (isMeasured) require('./functions.cjs').outlineAfterTests(api.afterAll);
// Bun runs the hooks of preloads even when no test is picked.
if (isCollection) Object.assign(api, { beforeAll() {}, afterAll() {} });

markHooks(api);
const isWrapped = wrapDeclarations();
if (!isWrapped || process.env.JTR_SHOW_HOOKS) require('./hooks.cjs').declarations.check(isWrapped);
// An earlier preload's import of bun:test has fixed what later imports get.
if (!isFirst) api.mock.module('bun:test', () => ({ ...api, default: api }));

process.on('exit', (code) => {
  const message = `process.exit(${code}) was called before the tests had finished.`;
  tell('exit', stringify({ message, stack: new Error().stack }));
});
