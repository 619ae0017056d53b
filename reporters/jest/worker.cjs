// Stands in for the module that Jest's workers load, so that they record what they use.
require('../shared/code-cache.cjs').useCodeCache(__filename);
const inputs = require('./inputs.cjs');

/** @type {any} */
let original;

/** @param {string} path of Jest's module @param {unknown[]} args */
exports.setup = (path, ...args) => {
  // This package copies the functions of `fs` as it loads, and these are not yet observed.
  for (const loaded of Object.keys(require.cache))
    if (loaded.endsWith('graceful-fs.js')) delete require.cache[loaded];
  inputs.start();
  original = require(path);
  return original.setup(...args);
};

/** @param {{ path: string, config: any }} order */
exports.worker = async (order) => {
  try {
    return await original.worker(order);
  } finally {
    inputs.endFile({ file: order.path, project: order.config.jtr?.project });
    inputs.sendShared();
  }
};
