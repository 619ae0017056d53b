// Stands in for `@rstest/core` and its adapters while a config is evaluated.
const same = (config) => config;
export const defineConfig = same;
export const defineProject = same;
export const defineInlineProject = same;

// Rstest joins `exclude` across what a config extends, and otherwise takes the last value.
export const mergeRstestConfig = (...configs) => ({
  extends: configs,
  projects: configs.findLast((config) => config.projects)?.projects,
});
export const mergeProjectConfig = mergeRstestConfig;

// These bring a build's settings, none of which decides the test files.
export const withRsbuildConfig = () => ({});
export const withRslibConfig = withRsbuildConfig;
export const withRspackConfig = withRsbuildConfig;
