// Stands in for `next/jest` while a config is evaluated.
const nextJest = () => (custom) => async () => {
  const config = (typeof custom === 'function' ? await custom() : await custom) ?? {};
  return {
    ...config,
    testPathIgnorePatterns: ['/node_modules/', '/.next/', ...(config.testPathIgnorePatterns ?? [])],
  };
};

module.exports = nextJest;
module.exports.default = nextJest;
