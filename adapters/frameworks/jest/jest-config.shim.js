// Stands in for `jest` and `jest-config` while a config is evaluated.
const isModern = frameworkMajor >= 30;
const extension = isModern ? '?([mc])[jt]s?(x)' : '[jt]s?(x)';

export const defaults = {
  coveragePathIgnorePatterns: ['/node_modules/'],
  moduleDirectories: ['node_modules'],
  moduleFileExtensions: isModern
    ? ['js', 'mjs', 'cjs', 'jsx', 'ts', 'mts', 'cts', 'tsx', 'json', 'node']
    : ['js', 'mjs', 'cjs', 'jsx', 'ts', 'tsx', 'json', 'node'],
  modulePathIgnorePatterns: [],
  roots: ['<rootDir>'],
  testMatch: [`**/__tests__/**/*.${extension}`, `**/?(*.)+(spec|test).${extension}`],
  testPathIgnorePatterns: ['/node_modules/'],
  testRegex: [],
  transformIgnorePatterns: ['/node_modules/'],
};

export const defineConfig = (config) => config;

export function mergeConfig(base, overrides) {
  const merged = { ...base, ...overrides };
  for (const key of Object.keys(overrides)) {
    if (Array.isArray(base[key]) && Array.isArray(overrides[key])) {
      merged[key] = [...base[key], ...overrides[key]];
    }
  }
  return merged;
}

export default { defaults, defineConfig, mergeConfig };
