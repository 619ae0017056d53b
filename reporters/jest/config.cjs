// Amends the configuration that Jest has resolved, for the request.
const { dirname, join } = require('node:path');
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

/** Whether Jest's update drops the snapshots of tests that its filter skips. @param {NodeJS.Module} user */
function dropsFilteredSnapshots(user) {
  const [major, minor] = user.require('jest-config/package.json').version.split('.').map(Number);
  return major < 30 || (major === 30 && minor < 5);
}

/** @param {any} result of readConfigs @param {any} argv @param {NodeJS.Module} user one of Jest's modules */
exports.amendConfigs = (result, argv, user) => {
  if (result.globalConfig.updateSnapshot === 'all') noteUpdate();
  if (result.globalConfig.testNamePattern && dropsFilteredSnapshots(user)) noteFilter();
  const names = nameProjects(result.configs);
  return {
    ...result,
    globalConfig: amendGlobalConfig(result.globalConfig, argv),
    configs: names.map((name, n) => amendProjectConfig(result.configs[n], name)),
  };
};
