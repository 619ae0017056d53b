// Runs before Angular's builder, so that it builds only the test files that are to run.
require('./search.cjs').interceptSearch(__filename, (found, workspace) =>
  require('./build.cjs').beginBuild(found, workspace),
);
