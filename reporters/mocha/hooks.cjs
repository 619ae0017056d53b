// What jtr uses of Mocha beyond its documented interface.
const { declareHooks } = require('../shared/hooks.cjs');

module.exports = declareHooks('Mocha', {
  mochaClass: { internal: 'lib/mocha.js', neededTo: 'select and report tests' },
  run: { internal: 'Mocha.run', neededTo: 'report tests' },
  loading: { internal: 'Mocha.loadFilesAsync', neededTo: 'choose the test files' },
  files: { internal: 'Mocha.files and Mocha.isWorker', neededTo: 'choose the test files' },
  spec: { internal: 'Mocha.options.spec', neededTo: 'search the default folder' },
  reporter: { internal: 'Mocha._reporter', neededTo: 'report tests' },
  declarations: { internal: "a suite's events", neededTo: 'select tests' },
  rootLists: {
    internal: "the root suite's lists of hooks and of `only`",
    neededTo: 'set aside a file that cannot load',
  },
  grep: { internal: 'Runner._grep and Runner._invert', neededTo: 'tell which tests are skipped' },
  abort: {
    internal: 'Runner._abort',
    fallback: 'tests that an uncaught error keeps from running are errored without that cause',
  },
});
