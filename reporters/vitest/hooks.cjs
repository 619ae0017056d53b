// The private parts of Vitest that these reporters use.
const { declareHooks } = require('../shared/hooks.cjs');

const INCOMPLETE = { fallback: 'recordings are incomplete', isQuiet: true };

module.exports = declareHooks('Vitest', {
  files: {
    internal: 'getRelevantTestSpecifications',
    restarts: true,
    fallback: 'files with similar names run too',
    isQuiet: true,
  },
  moduleCache: {
    internal: 'the module cache on disk',
    restarts: true,
    neededTo: 'keep stale modules out, unless the config turns fsModuleCache off',
  },
  tasks: { internal: 'TestModule.task', neededTo: 'report the tests' },
  state: { internal: 'state.idMap', fallback: 'output is not tied to its test' },
  selection: {
    internal: "__vitest_worker__'s testNamePattern",
    fallback: 'whole files run',
    guardsSnapshots: true,
  },
  updateMode: { internal: 'snapshotOptions', guardsSnapshots: true },
  snapshots: { internal: 'SnapshotState', guardsSnapshots: true },
  reporters: { internal: 'ReportersMap', fallback: "the config's reporters are left out" },
  provider: { internal: 'initCoverageProvider', fallback: 'the tests run without coverage' },
  coverage: { internal: 'coverageFiles', fallback: 'coverage is not kept for each test file' },
  current: {
    internal: "__vitest_worker__'s current task",
    fallback: 'the tests of a line are whole files',
  },
  maps: {
    internal: "the coverage provider's source maps",
    fallback: 'the tests of a line are whole files',
  },
  evaluations: { internal: "__vitest_worker__'s filepath", ...INCOMPLETE },
  plugins: { internal: "the watchFiles of Vite's plugin container", ...INCOMPLETE },
  stages: { internal: 'runFiles and initializeGlobalSetup', ...INCOMPLETE },
  transforms: {
    internal: "the projects' _transformService",
    fallback: 'runs start cold',
    isQuiet: true,
  },
  cli: { internal: 'dist/cli.js', fallback: 'runs start cold', isQuiet: true },
});
