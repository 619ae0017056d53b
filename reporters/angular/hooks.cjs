// The private parts of Angular's builder that these reporters use.
const { declareHooks } = require('../shared/hooks.cjs');

module.exports = declareHooks('Angular', {
  search: {
    internal: 'findTests',
    fallback: 'all test files are built, also those that do not run',
    isQuiet: true,
  },
});
