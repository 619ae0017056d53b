// Jasmine's two runners: `Jasmine`, and the `ParallelRunner` of the main process of a parallel run.

/** @param {any} exported @param {string} path of a module */
exports.isRunner = (exported, path) =>
  /[\\/]lib[\\/](jasmine|parallel_runner)\.js$/.test(path) &&
  typeof exported?.prototype?.loadConfigFile === 'function';

/** @param {any} runner */
exports.isParallel = (runner) => !runner.env;

/**
 * The files that `execute` would load. Its argument replaces those of the config.
 * @param {any} runner @param {string[]} [files] @returns {string[]}
 */
exports.specFilesOf = (runner, files) => {
  if (files?.length) {
    Object.assign(runner, { specDir: '', specFiles: [] });
    (runner.addMatchingSpecFiles ?? runner.addSpecFiles).call(runner, files);
  }
  return runner.specFiles;
};

/** In place of `execute`, which fails without specs. @param {any} runner */
exports.emptySuccess = async (runner) => {
  if (runner.exitOnCompletion) runner.exit(0);
  return { overallStatus: 'passed', failedExpectations: [], deprecationWarnings: [], totalTime: 0 };
};
