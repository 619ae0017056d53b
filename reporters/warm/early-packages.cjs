// Loads installed packages in a standby, and keeps them out of sight. The run gets one only when it
// asks for it, and only if loading it then would give the same. Otherwise it loads its own.
const { existsSync } = require('node:fs');
const Module = require('node:module');
const { packageOf, unobserved } = require('../record/calls.cjs');
const { owner } = require('../record/owners.cjs');
const { log } = require('./log.cjs');
const { isLoaderFile, noteVariable } = require('./package-notes.cjs');
const { areSame, closureOf, loadOnTrial, outlineOf, Surroundings } = require('./package-trial.cjs');
const { INSTALLED } = require('./standby-inputs.cjs');
const { Environment } = require('./state.cjs');

/**
 * @typedef {ReturnType<typeof loadOnTrial>} Trial
 * @typedef {object} Package
 * @property {NodeJS.Module} root
 * @property {NodeJS.Module[]} modules the hidden ones that it consists of
 * @property {Trial[]} trials in which those were loaded
 */

const { cache } = require;

/** A global that no package has looked for is none of their concern, and jtr itself replaces `write`.
 * @param {string} name @param {boolean} isNew */
const isHarmless = (name, isNew) =>
  (isNew && /^globalThis\.[^.]+$/.test(name)) || /^process\.std(out|err)\.write$/.test(name);

class EarlyPackages {
  /** @type {Map<string, Package>} */
  #packages = new Map();
  /** @type {Map<NodeJS.Module, Trial>} */
  #trials = new Map();
  /** Of the modules that several packages share. @type {Map<NodeJS.Module, unknown[]>} */
  #outlines = new Map();
  /** The package that has changed a dependency of its own. @type {Map<NodeJS.Module, NodeJS.Module>} */
  #alterers = new Map();
  #surroundings = new Surroundings();
  #environment = new Environment();
  #isInLoader = false;

  get uses() {
    return [...new Set(this.#trials.values())].map(({ uses }) => uses);
  }

  /** @param {string} path @param {Set<string>} wanted @param {Set<string>} earlier */
  #loadOne(path, wanted, earlier) {
    const trial = loadOnTrial(path, this.#surroundings);
    const root = cache[path];
    if (trial.flaw || !root) return trial.flaw;
    const modules = [...closureOf(root)].filter(({ filename }) => !earlier.has(filename));
    // A plug-in may change its host in ways that cannot be seen.
    const host = modules.find(({ filename }) => filename !== path && wanted.has(filename));
    if (host) return `loaded ${packageOf(host.filename)}, which the tests use too`;
    for (const module of trial.altered) this.#alterers.set(module, root);
    for (const module of modules) {
      if (this.#trials.has(module)) this.#outlines.set(module, outlineOf([module]));
      else this.#trials.set(module, trial);
    }
    const trials = new Set(modules.map((module) => this.#trials.get(module) ?? trial));
    this.#packages.set(path, { root, modules, trials: [...trials] });
    return undefined;
  }

  /**
   * Returns what is wrong with each module that must not be loaded early. If there is any, the
   * process is spoilt.
   * @param {import('./package-notes.cjs').Notes} notes @param {() => boolean} isTimeUp
   */
  load({ used, refused, variables }, isTimeUp) {
    const given = this.#environment;
    unobserved(() => {
      for (const [name, value] of Object.entries(variables)) {
        if (value === null) delete process.env[name];
        else process.env[name] = value;
      }
    });
    this.#environment = new Environment();
    const earlier = new Set(Object.keys(cache));
    const wanted = new Set(used);
    /** @type {Map<string, string>} */
    const refusals = new Map();
    for (const path of used) {
      if (isTimeUp()) break;
      if (refused.includes(path) || earlier.has(path)) continue;
      const flaw = this.#loadOne(path, wanted, earlier);
      if (!flaw) continue;
      log(`leaves out ${packageOf(path)}: it ${flaw}`);
      refusals.set(path, `${packageOf(path)} ${flaw}`);
      this.#surroundings = new Surroundings();
    }
    for (const path of Object.keys(cache)) if (!earlier.has(path)) delete cache[path];
    given.restore();
    if (this.#packages.size > 0) this.#intercept();
    return refusals;
  }

  /** Runs the longest check of a hand-over, so that V8 has compiled it when the run needs it. */
  rehearse() {
    if (this.#packages.size > 0) unobserved(() => this.#surroundings.change(isHarmless));
  }

  /** What has changed of that which one load has looked at. @param {Trial} trial @param {string[]} variables */
  static #changeFor({ uses, missingGlobals }, variables) {
    const prefixes = [...uses.names('variablePrefixes')];
    const read = variables.filter(
      (name) =>
        uses.has('variables', name) ||
        uses.has('variableNames', '') ||
        prefixes.some((prefix) => name.startsWith(prefix)),
    );
    for (const name of read) noteVariable(name);
    return (
      read[0] ??
      [...missingGlobals].find((name) => name in globalThis)?.toString() ??
      [...uses.names('absent')].find((path) => !INSTALLED.test(path) && existsSync(path))
    );
  }

  /** Why loading the package now could give something else. @param {Package} early */
  #obstacleTo({ root, modules, trials }) {
    for (const module of modules) {
      const present = module === root ? undefined : cache[module.filename];
      // Node's loader for imports enters a module before it loads it, with `loaded` false.
      if (present && present !== module && present.loaded !== false) return module.filename;
      const alterer = this.#alterers.get(module) ?? root;
      if (alterer !== root && cache[alterer.filename] !== alterer) return module.filename;
      const outline = present === module && this.#outlines.get(module);
      if (outline && !areSame(outline, outlineOf([module]))) return module.filename;
    }
    const variables = this.#environment.changes().filter((name) => !name.startsWith('JTR_'));
    for (const trial of trials) {
      const change = EarlyPackages.#changeFor(trial, variables);
      if (change) return change;
    }
    return this.#surroundings.change(isHarmless);
  }

  /** @param {NodeJS.Module} asked Node has made it, and is about to load it @param {string} path */
  #handOver(asked, path) {
    const early = this.#packages.get(path);
    if (!early) return false;
    this.#packages.delete(path);
    let obstacle;
    try {
      obstacle = unobserved(() => this.#obstacleTo(early));
    } catch {
      obstacle = 'what jtr needs to check it';
    }
    log(obstacle ? `loads ${packageOf(path)} anew: ${obstacle} changed` : `has ${packageOf(path)}`);
    if (obstacle) return false;
    const { exports, filename, paths, children } = early.root;
    Object.assign(asked, { exports, filename, paths, children, loaded: true });
    early.root.parent = asked.parent;
    for (const module of early.modules) cache[module.filename] = module;
    for (const { uses } of early.trials) owner()?.absorb(uses);
    return true;
  }

  /** A loader changes how modules load, but not what installed ones do. @param {() => void} load */
  #loadLoader(load) {
    const isUnchanged = !this.#surroundings.change(isHarmless);
    this.#isInLoader = true;
    try {
      load();
    } finally {
      this.#isInLoader = false;
    }
    if (isUnchanged) this.#surroundings = new Surroundings();
  }

  #intercept() {
    /** @type {any} */
    const { prototype } = Module;
    prototype.load = new Proxy(prototype.load, {
      apply: (original, module, args) => {
        if (this.#handOver(module, args[0])) return;
        const isLoader = !this.#isInLoader && this.#packages.size > 0 && isLoaderFile(args[0]);
        if (isLoader) this.#loadLoader(() => Reflect.apply(original, module, args));
        else Reflect.apply(original, module, args);
      },
    });
  }
}

module.exports = { EarlyPackages };
