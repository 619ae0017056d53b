// A file that a module names, and its transformer reads, need not end the runner when it changes. But
// a transformer may remember such a file, and only transforming the module again shows whether it does.
const { existsSync, readFileSync } = require('node:fs');
const { unobserved } = require('../record/calls.cjs');
const { Sightings } = require('../warm/sightings.cjs');
const { isInstalled } = require('./import-inputs.cjs');
const { asTrial, isNamedIn } = require('./transform-inputs.cjs');

/** @typedef {{ seen: InstanceType<typeof Sightings>, redo: (text: string) => void }} Assets */

/** By the path of their module. @type {Map<string, Assets>} */
const assetsOf = new Map();
/** @type {{ path: string, text: string, redo: Assets['redo'] } | undefined} */
let present;

/** @param {any} transformer Jest's ScriptTransformer */
function watchAssets(transformer) {
  const { transformSource } = transformer;
  /** @param {string} path @param {string} text @param {unknown} options */
  transformer.transformSource = (path, text, options) => {
    const outer = present;
    present = { path, text, redo: (now) => transformer.transformSource(path, now, options) };
    try {
      return transformSource.call(transformer, path, text, options);
    } finally {
      present = outer;
    }
  };
}

/** Where to note this path, if it is an asset of the module that is being transformed. @param {string} path */
function sightingsOfAsset(path) {
  if (!present || isInstalled(path)) return undefined;
  if (path !== present.path && !isNamedIn(present.text, path)) return undefined;
  const seen = assetsOf.get(present.path)?.seen ?? new Sightings();
  assetsOf.set(present.path, { seen, redo: present.redo });
  return seen;
}

/** Names an asset that has changed, and that its transformer does not read again. */
function staleAsset() {
  for (const [module, { seen, redo }] of [...assetsOf]) {
    const changed = seen.changes();
    if (changed.length === 0) continue;
    for (const path of changed) seen.forget(path);
    try {
      asTrial(() => redo(unobserved(() => readFileSync(module, 'utf8'))));
    } catch {
      // The run reports it, if it needs the module.
    }
    const isGone = (/** @type {string} */ path) => path === module && !existsSync(module);
    const stale = changed.find((path) => !seen.has(path, ['stamp']) && !isGone(path));
    if (stale) return stale;
  }
  return undefined;
}

module.exports = { sightingsOfAsset, staleAsset, watchAssets };
