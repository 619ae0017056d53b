// Reaches AVA's classes before AVA uses them.
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { pathToFileURL } = require('node:url');
const { onModuleLoad } = require('../shared/module-loads.cjs');

/** @param {string} folder @returns {{ name?: string, type?: string }} */
function manifestIn(folder) {
  try {
    return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  } catch {
    return {};
  }
}

/** @param {string} folder AVA's @param {string} name of a file in `lib` @param {(prototype: any) => void} amend */
async function amendClass(folder, name, amend) {
  const path = join(folder, 'lib', name);
  if (manifestIn(folder).type === 'module')
    return amend((await import(pathToFileURL(path).href)).default?.prototype);
  // Before version 4 these modules are CommonJS, and throw if they load too early.
  const stopWatching = onModuleLoad((module, loaded) => {
    if (loaded !== path) return;
    stopWatching();
    amend(module.exports.prototype);
  });
}

module.exports = { amendClass, manifestIn };
