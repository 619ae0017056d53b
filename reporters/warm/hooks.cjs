// The private parts of Node that warm runners use.
const { declareHooks } = require('../shared/hooks.cjs');

module.exports = declareHooks('Node', {
  imports: { internal: "the module loader's reads", fallback: 'runs start cold', isQuiet: true },
});
