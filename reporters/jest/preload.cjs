// Runs before Jest, and amends the configuration once Jest has resolved it. Flags cannot do that:
// they replace the project's reporters and test runner, and cannot hold thousands of files.
const Module = require('node:module');
const { dirname, join } = require('node:path');
const { waitForDebugger } = require('../shared/debugger.cjs');
const { awaitEnding } = require('../shared/ending.cjs');
const { leaveNodeOptions } = require('../shared/node-options.cjs');
const {
  isCollecting,
  isNarrowedUpdate,
  isUpdate,
  isWhole,
  limitWorkers,
  namesTests,
  noteFilter,
  noteUpdate,
  paths,
  searches,
} = require('../shared/request.cjs');
const coverage = require('./coverage.cjs');
const hooks = require('./hooks.cjs');
const Sequencer = require('./sequencer.cjs');

const TERMINAL_REPORTERS = new Set(['default', 'summary', 'agent', 'github-actions']);
const WITHOUT_GLOBAL_HOOKS = { globalSetup: undefined, globalTeardown: undefined };
const COLLECTING = {
  ...WITHOUT_GLOBAL_HOOKS,
  collectCoverage: false,
  json: false,
  testNamePattern: '(?!)', // for a test runner that test-runner.cjs cannot follow
  testResultsProcessor: undefined,
  updateSnapshot: 'none',
};
const CORE = /@jest[\\/]core[\\/]/;

/** @param {any} config @param {any} argv */
function amendGlobalConfig(config, argv) {
  Sequencer.path = config.testSequencer;
  /** @type {[string, unknown][]} */
  const reporters = isCollecting() ? [] : (config.reporters ?? []);
  return Object.freeze({
    ...config,
    ...((config.watch || config.watchAll) && { watch: false, watchAll: false, onlyChanged: false }),
    ...coverage.settings,
    // For part of a file, test-runner.cjs turns the update on.
    ...(isUpdate() && { updateSnapshot: isNarrowedUpdate() ? 'new' : 'all' }),
    ...(!searches() && { runTestsByPath: true, nonFlagArgs: paths }),
    // jtr has taken the script's filter away, so one among the arguments is the user's.
    ...(paths.some(namesTests) && { testNamePattern: argv.testNamePattern }),
    ...(isCollecting() && COLLECTING),
    // Only the search shows whether the run is whole.
    get coverageThreshold() {
      return isWhole() ? config.coverageThreshold : undefined;
    },
    openHandlesTimeout: 0,
    testSequencer: join(__dirname, 'sequencer.cjs'),
    maxWorkers: limitWorkers(config.maxWorkers),
    reporters: [
      ...reporters.filter(([name]) => !TERMINAL_REPORTERS.has(name)),
      [join(__dirname, 'reporter.cjs'), {}],
    ],
  });
}

/** Names that tell projects apart; none if there is only one. @param {any[]} configs */
function nameProjects(configs) {
  /** @type {string[]} */
  const names = configs.map((config) => config.displayName?.name ?? '');
  return names.map((name, n) => {
    if (names.length === 1) return undefined;
    const isUnique = name && names.indexOf(name) === names.lastIndexOf(name);
    return isUnique ? name : `${name || 'project'} ${n + 1}`;
  });
}

/** @param {any} config @param {string | undefined} name */
function amendProjectConfig(config, name) {
  const ownFiles = dirname(__dirname).replace(/[^\w/]/g, '\\$&');
  return Object.freeze({
    ...config,
    coveragePathIgnorePatterns: [...config.coveragePathIgnorePatterns, ownFiles],
    ...(isCollecting() && WITHOUT_GLOBAL_HOOKS),
    jtr: {
      project: name,
      testRunner: config.testRunner,
      updatesPicks: isNarrowedUpdate(),
      hasUsualRunner: /(^|[\\/])jest-runner([\\/]|$)/.test(config.runner),
    },
    ...(config.testRunner.includes('jest-circus') && {
      testRunner: join(__dirname, 'test-runner.cjs'),
      transformIgnorePatterns: [...config.transformIgnorePatterns, ownFiles],
    }),
  });
}

/** Whether Jest's update drops the snapshots of tests that its filter skips. @param {Module} user */
function dropsFilteredSnapshots(user) {
  const [major, minor] = user.require('jest-config/package.json').version.split('.').map(Number);
  return major < 30 || (major === 30 && minor < 5);
}

/** @type {Record<string, [string, keyof typeof hooks, (result: any, argv: unknown, user: Module) => unknown]>} */
const AMENDMENTS = {
  'jest-config': [
    'readConfigs',
    'config',
    (result, argv, user) => {
      if (result.globalConfig.updateSnapshot === 'all') noteUpdate();
      if (result.globalConfig.testNamePattern && dropsFilteredSnapshots(user)) noteFilter();
      const names = nameProjects(result.configs);
      return {
        ...result,
        globalConfig: amendGlobalConfig(result.globalConfig, argv),
        configs: names.map((name, n) => amendProjectConfig(result.configs[n], name)),
      };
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
