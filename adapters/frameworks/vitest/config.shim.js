// Stands in for `vitest/config`, `vite` and the helpers built on them while a config is evaluated.
export const defaultInclude = ['**/*.{test,spec}.?(c|m)[jt]s?(x)'];

export const defaultExclude =
  frameworkMajor >= 4
    ? ['**/node_modules/**', '**/.git/**']
    : [
        '**/node_modules/**',
        '**/dist/**',
        '**/cypress/**',
        '**/.{idea,git,cache,output,temp}/**',
        '**/{karma,rollup,webpack,vite,vitest,jest,ava,babel,nyc,cypress,tsup,build,eslint,prettier}.config.*',
      ];

export const coverageConfigDefaults = { exclude: [], reporter: [] };

export const configDefaults = {
  include: defaultInclude,
  exclude: defaultExclude,
  coverage: coverageConfigDefaults,
};

const same = (config) => config;
export const defineConfig = same;
export const defineProject = same;
export const defineWorkspace = same;
export const defineVitestConfig = same;
export const defineVitestProject = same;
export const defineWorkersConfig = same;
export const defineWorkersProject = same;
export const getViteConfig = same;
export const lazyPlugins = () => [];

// Only what decides the test files is merged, so that an unknown plugin spoils nothing.
function mergeTest(base, overrides) {
  const join = (key) =>
    base[key] && overrides[key] ? [...base[key], ...overrides[key]] : (overrides[key] ?? base[key]);
  return {
    ...base,
    ...overrides,
    include: join('include'),
    includeSource: join('includeSource'),
    exclude: join('exclude'),
    projects: join('projects'),
  };
}

export const mergeConfig = (base, overrides) => ({
  ...base,
  ...overrides,
  mergedFrom: [overrides, base],
  test:
    base.test && overrides.test
      ? mergeTest(base.test, overrides.test)
      : (overrides.test ?? base.test),
});
