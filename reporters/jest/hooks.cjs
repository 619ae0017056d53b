// The private parts of Jest that these reporters use.
const { declareHooks } = require('../shared/hooks.cjs');

const UNRECORDED = 'what tests use is not recorded';

module.exports = declareHooks('Jest', {
  config: { internal: 'readConfigs', neededTo: 'choose the files and add its reporter' },
  exit: { internal: 'runCLI', fallback: 'what a test leaves open delays the end', isQuiet: true },
  tree: {
    internal: "jest-circus's events and tree of tests",
    fallback: 'whole files run, and their results come at the end',
    guardsSnapshots: true,
  },
  skipping: { internal: 'the mode of a test', fallback: 'whole files run', guardsSnapshots: true },
  retries: { internal: 'RETRY_TIMES', neededTo: 'tell which attempt of a test is the last' },
  console: { internal: 'console._log', fallback: 'output is not tied to its test' },
  matchers: {
    internal: '$$jest-matchers-object',
    fallback: 'the output of concurrent tests is not tied to them',
    guardsSnapshots: true,
  },
  snapshots: { internal: 'SnapshotState', guardsSnapshots: true },
  coverage: {
    internal: 'CoverageReporter._getCoverageResult',
    fallback: 'coverage is not kept for each test file',
  },
  variables: { internal: 'installCommonGlobals', fallback: UNRECORDED, isQuiet: true },
  resolver: { internal: 'Resolver.resolveModule', fallback: UNRECORDED, isQuiet: true },
  cachePath: { internal: '_getFileCachePath', fallback: UNRECORDED, isQuiet: true },
  types: {
    internal: "ts-jest's _cachedConfigSets",
    fallback: 'every test depends on all the types',
    isQuiet: true,
  },
  languageService: {
    internal: "ts-jest's _createLanguageService",
    fallback: 'runs start cold',
    isQuiet: true,
  },
  transformer: { internal: 'createScriptTransformer', fallback: 'runs start cold', isQuiet: true },
  transforms: { internal: 'transformedFiles', fallback: 'runs start cold', isQuiet: true },
});
