// What jtr uses of Jasmine beyond its documented interface.
const { declareHooks } = require('../shared/hooks.cjs');

module.exports = declareHooks('Jasmine', {
  files: { internal: 'Jasmine.specFiles', neededTo: 'choose the test files' },
  loading: { internal: 'Jasmine.loadSpecs', neededTo: 'tell which file declares a spec' },
  worker: { internal: 'ParallelWorker.runSpecFile', neededTo: 'follow a parallel run' },
  values: { internal: 'Expector.buildMessage', fallback: 'failures have no diff' },
});
