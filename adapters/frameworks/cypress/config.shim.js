// Stands in for `cypress` and Nx's preset while a config is evaluated.
export const defineConfig = (config) => config;

export const nxE2EPreset = () => ({});
