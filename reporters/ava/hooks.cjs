// What jtr uses of AVA, which has no interface for reporters.
const { declareHooks } = require('../shared/hooks.cjs');

module.exports = declareHooks('AVA', {
  run: { internal: 'Api.run', neededTo: 'choose the test files' },
  status: { internal: 'RunStatus.emitStateChange', neededTo: 'report errors' },
  runner: { internal: 'Runner.start and Runner.runTest', neededTo: 'select and report tests' },
  tasks: { internal: 'Runner.tasks', neededTo: 'select tests' },
  blocks: { internal: 'skipBlock of the snapshot manager', guardsSnapshots: true },
});
