// Vitest can run several test files with one set of modules.
const { paths } = require('../shared/request.cjs');

/** Whether test files can find modules that earlier ones loaded. @param {any} config */
function sharesModules({ pool, isolate, poolOptions, browser }) {
  if (paths.length === 1 || String(pool).startsWith('vm')) return false;
  return (browser?.enabled ? browser.isolate : poolOptions?.[pool]?.isolate) === false || !isolate;
}

module.exports = { sharesModules };
