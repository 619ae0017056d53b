// Stands in for the presets of ts-jest and jest-preset-angular, which only set up transforms.
const preset = { transform: {} };
const createPreset = () => ({ transform: {} });

module.exports = {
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
