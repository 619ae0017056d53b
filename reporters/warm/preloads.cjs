// What Node's flags have it load or read before a runner's entry.
const { resolve } = require('node:path');
const { noteModuleAfterwards } = require('./inputs.cjs');
const { preloadsIn } = require('./node-flags.cjs');

// These only change how modules load, or set variables. Any other may do something for each run.
const LASTING =
  /^(tsx|ts-node|jiti|esbuild-register|@(swc-node|swc|babel|oxc-node)\/\w+|tsconfig-paths|source-map-support|dotenv|reflect-metadata)($|\/)/;

/**
 * Names a preload under which no runner can be kept, if there is one. Watches the files of variables.
 * @param {string[]} flags of the command @param {string[]} options the words of NODE_OPTIONS
 */
function unfitPreload(flags, options) {
  // Node loads these before jtr's script, which cannot see what they read.
  const early = preloadsIn(options).find(([flag]) => /^-(r|-require)$/.test(flag));
  if (early) return early.join(' ');
  for (const [flag, value] of preloadsIn([...flags, ...options])) {
    if (flag.startsWith('--env-file')) noteModuleAfterwards(resolve(value), performance.timeOrigin);
    else if (flag.endsWith('loader') || !LASTING.test(value)) return `${flag} ${value}`;
  }
  return undefined;
}

module.exports = { unfitPreload };
