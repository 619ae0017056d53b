// Stands in for `@playwright/test` and Nx's preset while a config is evaluated.

// A later config amends the projects of the same name, and adds the others.
function mergeProjects(earlier = [], later = []) {
  const amend = (project) => ({ ...project, ...later.find(({ name }) => name === project.name) });
  const isNew = (project) => !earlier.some(({ name }) => name === project.name);
  return [...earlier.map(amend), ...later.filter(isNew)];
}

export const defineConfig = (...configs) =>
  configs.reduce((merged, config) => ({
    ...merged,
    ...config,
    projects: mergeProjects(merged.projects, config.projects),
  }));

export const devices = {};

export const nxE2EPreset = (_configPath, options) => ({ testDir: options?.testDir ?? './src' });
