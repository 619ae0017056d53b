// Stands in for `@playwright/test` and Nx's preset while a config is evaluated.

// A later config amends the projects of the same name, and adds the others.
function mergeProjects(earlier = [], later = []) {
  const amend = (project) => ({ ...project, ...later.find(({ name }) => name === project.name) });
  const isNew = (project) => !earlier.some(({ name }) => name === project.name);
  return [...earlier.map(amend), ...later.filter(isNew)];
}

export function defineConfig(first, second, ...others) {
  if (!second) return first;
  const projects = mergeProjects(first.projects, second.projects);
  return defineConfig({ ...first, ...second, projects }, ...others);
}

export const devices = {};

export const nxE2EPreset = (_configPath, options) => ({ testDir: options?.testDir ?? './src' });
