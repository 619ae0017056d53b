// Stands in for `@nx/jest/preset` while a config is evaluated.
const extension = frameworkMajor >= 30 ? '?([mc])[jt]s?(x)' : '[jt]s?(x)';
const nxPreset = {
  testMatch: [`**/?(*.)+(spec|test).${extension}`],
  transform: { '\\.(ts|js|html)$': 'ts-jest' },
  moduleFileExtensions: ['ts', 'js', 'mts', 'mjs', 'cts', 'cjs', 'html'],
};

module.exports = { ...nxPreset, nxPreset, default: nxPreset };
