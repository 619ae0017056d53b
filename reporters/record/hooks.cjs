// The private parts of Node that recording uses.
const { declareHooks } = require('../shared/hooks.cjs');

const loss = { fallback: 'recordings are incomplete', isQuiet: true };

module.exports = declareHooks('Node', {
  recordRequires: { internal: 'Module._load and Module._resolveFilename', ...loss },
  recordImports: { internal: 'the class ModuleLoader', ...loss },
  recordChildren: { internal: 'ChildProcess.spawn', ...loss },
});
