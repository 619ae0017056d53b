// Stands in for the presets of ts-jest and jest-preset-angular, which only set up transforms.
const createPreset = (options) => ({ transform: { '\\.tsx?$': ['ts-jest', options] } });
const preset = createPreset({});

module.exports = {
  // jtr follows the `paths` of a tsconfig anyway.
  pathsToModuleNameMapper: () => ({}),
  defaults: preset,
  defaultsESM: preset,
  jsWithTs: preset,
  jsWithTsESM: preset,
  jsWithBabel: preset,
  jsWithBabelESM: preset,
  createDefaultPreset: createPreset,
  createDefaultLegacyPreset: createPreset,
  createDefaultEsmPreset: createPreset,
  createDefaultEsmLegacyPreset: createPreset,
  createJsWithTsPreset: createPreset,
  createJsWithTsLegacyPreset: createPreset,
  createJsWithTsEsmPreset: createPreset,
  createJsWithBabelPreset: createPreset,
  createJsWithBabelEsmPreset: createPreset,
  createCjsPreset: createPreset,
  createEsmPreset: createPreset,
};
