// Runs before Jest, and amends the configuration once Jest has resolved it. Flags cannot do that:
// they replace the project's reporters and test runner, and cannot hold thousands of files.
require('../shared/code-cache.cjs').useCodeCache(__filename);
const Module = require('node:module');
const { isMainThread } = require('node:worker_threads');
const { addStartUp, isWanted } = require('../record/recorder.cjs');
const { waitForDebugger } = require('../shared/debugger.cjs');
const { awaitEnding } = require('../shared/ending.cjs');
const { leaveNodeOptions } = require('../shared/node-options.cjs');
const { amendConfigs } = require('./config.cjs');
const hooks = require('./hooks.cjs');
const inputs = require('./inputs.cjs');
const { stopStoringCode, storeCode } = require('./stored-code.cjs');

const CORE = /@jest[\\/]core[\\/]/;

/** @type {Record<string, [string, keyof typeof hooks, (result: any, argv: unknown, user: Module) => unknown]>} */
const AMENDMENTS = {
  'jest-config': [
    'readConfigs',
    'config',
    (result, argv, user) => {
      const amended = amendConfigs(result, argv, user);
      inputs.beginCrawl(result);
      if (result.globalConfig.collectCoverage) stopStoringCode();
      return amended;
    },
  ],
  '@jest/core': [
    'runCLI',
    'exit',
    (result) => {
      const advice = 'Find it with `-- --detectOpenHandles`.';
      awaitEnding({ framework: 'Jest', advice, waitedMs: result.waitedMs });
      return result;
    },
  ],
};

let hasConfig = false;
const { require: plainRequire } = Module.prototype;

/** @this {Module} @param {string} id */
Module.prototype.require = function (id) {
  // Jest needs its runtime once it has read the config. Unamended, it would run every file.
  if (id === 'jest-runtime' && CORE.test(this.filename) && !hooks.config.report(hasConfig))
    process.exit(1);
  const exported = plainRequire.call(this, id);
  if (hasConfig || !Object.hasOwn(AMENDMENTS, id)) return exported;
  const [name, hook, amend] = AMENDMENTS[id];
  if (!hooks[hook].check(typeof exported[name] === 'function')) return exported;
  /** @param {unknown[]} args */
  const amended = (...args) => {
    if (id === 'jest-config') {
      hasConfig = true;
      leaveNodeOptions(__filename);
      waitForDebugger();
    }
    const result = exported[name](...args);
    const finish = (/** @type {unknown} */ value) => amend(value, args[0], this);
    return result.then ? result.then(finish) : finish(result); // no promise before Jest 26
  };
  return Object.create(exported, { [name]: { value: amended, enumerable: true } });
};

if (isMainThread) storeCode();

// Threads inherit this preload. Those of Jest begin to record in worker.cjs.
if (!isMainThread) require('../record/part.cjs');
else if (isWanted()) {
  addStartUp(inputs.start());
  process.on('exit', inputs.endRun);
}
