// Keeps ts-jest's config and its language service for as long as only the texts of sources change.
// After any other change to what they have looked at, ts-jest starts anew in the same runner.
const { existsSync } = require('node:fs');
const { basename } = require('node:path');
const { packageOf, unobserved } = require('../record/calls.cjs');
const { onFileUse } = require('../record/files.cjs');
const { log } = require('../warm/log.cjs');
const { Sightings } = require('../warm/sightings.cjs');
const hooks = require('./hooks.cjs');
const { LanguageService } = require('./language-service.cjs');

const READERS = /^(typescript|ts-jest|jest-preset-angular)$/;
const SOURCE = /\.[cm]?[jt]sx?$/;

let seen = new Sightings();
/** ts-jest's classes, of which each installed copy has one. @type {Set<any>} */
const transformers = new Set();
/** @type {WeakSet<object>} */
const compilers = new WeakSet();
/** @type {Map<unknown, InstanceType<typeof LanguageService>>} by ts-jest's config */
const services = new Map();
/** How many of ts-jest's calls are in progress. */
let depth = 0;

/** @type {import('../record/files.cjs').Listener} */
function noteUse(use, path, { name }) {
  if (depth === 0 || !['read', 'probed', 'listed'].includes(use)) return;
  if (use === 'listed') seen.note('candidates', path);
  else if (/^(realpath|native)/.test(name)) seen.note('target', path);
  // A service checks the texts of its sources by itself.
  else seen.note(/^(readFile|open)/.test(name) && !SOURCE.test(path) ? 'stamp' : 'kind', path);
}

/** @param {any} Compiler */
function watchServices(Compiler) {
  if (!Compiler || compilers.has(Compiler)) return;
  compilers.add(Compiler);
  /** @param {Function} original */
  const wrap = (original) =>
    /** @this {any} */
    function () {
      const create = () => original.call(this);
      if (!hooks.languageService.check(LanguageService.fits(this))) return create();
      return services.set(this.configSet, new LanguageService(this, create));
    };
  hooks.languageService.wrap(Compiler.prototype, '_createLanguageService', wrap);
}

/** @param {any} Transformer */
function watchCalls(Transformer) {
  if (!Transformer || transformers.has(Transformer)) return;
  if (!hooks.types.check(Array.isArray(Transformer._cachedConfigSets))) return;
  if (transformers.add(Transformer).size === 1) onFileUse(noteUse);
  /** @param {Function} original */
  const wrap = (original) =>
    /** @this {unknown} @param {unknown[]} args */
    function (...args) {
      depth++;
      try {
        return original.apply(this, args);
      } finally {
        depth--;
      }
    };
  for (const name of ['_configsFor', 'getCacheKey', 'processWithTs'])
    hooks.languageService.wrap(Transformer.prototype, name, wrap);
}

/** A module of JSON is read like a config, but a service takes in its new text. @param {string} path */
const isHeldData = (path) =>
  seen.has(path, ['stamp']) &&
  existsSync(path) &&
  [...services.values()].some((service) => service.holds(path));

/** What ts-jest keeps for one config. Returns whether it can serve another run. @param {any} kept */
function renew({ configSet, depGraphs }) {
  depGraphs?.clear();
  const service = services.get(configSet);
  return depGraphs && (service ? service.renew() : configSet.isolatedModules);
}

/** Call it between runs. */
function renewTsJest() {
  const kept = [...transformers].flatMap((Transformer) => Transformer._cachedConfigSets);
  const change = unobserved(
    () =>
      seen.changes().find((path) => !isHeldData(path)) ??
      (kept.every(renew) ? undefined : 'a source'),
  );
  if (!change) return;
  log(`starts ts-jest anew: ${change} changed`);
  for (const Transformer of transformers) Transformer._cachedConfigSets.length = 0;
  seen = new Sightings();
  services.clear();
}

module.exports = {
  /** Call it for each module that Node loads. @param {string} id @param {any} exported */
  amendTsJest(id, exported) {
    if (id.endsWith('/ts-jest-transformer')) watchCalls(exported?.TsJestTransformer);
    if (id.endsWith('/ts-compiler')) watchServices(exported?.TsCompiler);
  },
  /**
   * Whether `renewTsJest` answers for this use. ts-jest remembers manifests outside its config.
   * @param {string} path @param {import('../record/owners.cjs').Caller} caller
   */
  isOfTsJest: (path, caller) =>
    depth > 0 && basename(path) !== 'package.json' && READERS.test(packageOf(caller.file)),
  renewTsJest,
};
