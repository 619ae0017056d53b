// Stands in for `@nx/jest` while a config is evaluated. Nx starts Jest once for each project, so
// this list names no folder, and leaves every project to its own config.
export const getJestProjects = () => ['<rootDir>/.nx/no-project'];
export const getJestProjectsAsync = async () => getJestProjects();
