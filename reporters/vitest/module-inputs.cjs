// Turns the modules that a process has evaluated into inputs.
const { existsSync } = require('node:fs');
const { dirname, isAbsolute, join } = require('node:path');
const { nameOf } = require('./module-graph.cjs');
const { attempt, tsconfigsFrom } = require('./settings.cjs');

/**
 * @typedef {import('../record/owners.cjs').Recording} Recording
 * @typedef {InstanceType<typeof import('./module-graph.cjs').ModuleGraph>} ModuleGraph
 * @typedef {InstanceType<typeof import('./module-graph.cjs').Module>} Module
 * @typedef {import('./evaluations.cjs').Evaluation} Evaluation
 * @typedef {import('./evaluations.cjs').Turn} Turn
 */

/** For one run of one project. */
class ModuleCollector {
  #graphs;
  /** @type {Map<string, string[]>} by folder */
  #tsconfigs = new Map();

  /** @param {ModuleGraph[]} graphs */
  constructor(graphs) {
    this.#graphs = graphs;
  }

  /** A module has a version in each of Vite's environments. @param {string} id */
  #versionsOf(id) {
    return this.#graphs.flatMap((graph) => graph.find(id) ?? []);
  }

  /**
   * These and what they import, as far as it was evaluated. An import that is virtual or has failed
   * counts too, as the log may not have it.
   * @param {Iterable<string>} roots @param {{ has(name: string): boolean }} evaluated
   */
  reach(roots, evaluated) {
    const names = new Set(roots);
    for (const name of names) {
      for (const { imported } of this.#versionsOf(name)) {
        for (const one of imported)
          if (evaluated.has(one.name) || !one.isFile || one.hasFailed) names.add(one.name);
      }
    }
    return names;
  }

  /** A compiler follows the references of the nearest tsconfig. @param {string} folder @returns {string[]} */
  #tsconfigsOf(folder) {
    let paths = this.#tsconfigs.get(folder);
    if (paths) return paths;
    const path = join(folder, 'tsconfig.json');
    if (attempt(() => existsSync(path))) paths = tsconfigsFrom(path);
    else paths = dirname(folder) === folder ? [] : this.#tsconfigsOf(dirname(folder));
    this.#tsconfigs.set(folder, paths);
    return paths;
  }

  /** @param {Recording} recording @param {Set<string>} names @param {boolean} hasComputedImport */
  add(recording, names, hasComputedImport) {
    const modules = hasComputedImport ? this.#graphs.map((graph) => graph.unknownImporter) : [];
    for (const name of names) {
      const versions = this.#versionsOf(name);
      modules.push(...versions);
      const isFile =
        versions.length > 0
          ? versions[0].isFile
          : isAbsolute(name) && attempt(() => existsSync(name));
      if (!isFile) continue;
      if (versions.length === 0) recording.add('modules', name);
      for (const path of this.#tsconfigsOf(dirname(name))) recording.add('read', path);
    }
    const parts = new Set();
    for (const { making, resolving, imported } of modules) {
      for (const part of [making, resolving, ...making.memories, ...resolving.memories])
        parts.add(part);
      // An import that is mocked or never runs must still be found.
      for (const { name, isFile } of imported)
        if (isFile && !names.has(name)) recording.add('probed', name);
    }
    for (const part of parts) recording.absorb(part);
    for (const { flaw } of this.#graphs) if (flaw) recording.markIncomplete(flaw);
  }
}

/**
 * Gives the modules of each test file that one worker ran. Without isolation, a file finds modules
 * that were evaluated for an earlier one.
 * @param {Turn[]} turns @param {(turn: Turn) => ModuleCollector} collectorOf
 */
function* modulesOfTurns(turns, collectorOf) {
  /** @type {Set<string>} */
  const evaluated = new Set();
  /** @type {Set<string>} */
  const computing = new Set();
  /** What no test file imported, such as an environment. It may serve all later files. @type {Set<string>} */
  const common = new Set();
  for (const turn of turns) {
    const own = turn.evaluations.map(({ id, hasComputedImport }) => {
      const name = nameOf(id);
      evaluated.add(name);
      if (hasComputedImport) computing.add(name);
      return name;
    });
    if (!turn.file) {
      for (const name of own) common.add(name);
      continue;
    }
    const collector = collectorOf(turn);
    const file = nameOf(turn.file);
    const imported = collector.reach([file], evaluated);
    for (const name of own) if (!imported.has(name)) common.add(name);
    let names = collector.reach([file, ...own, ...common], evaluated);
    const hasComputedImport = [...computing].some((name) => names.has(name));
    if (hasComputedImport) names = collector.reach([file, ...evaluated], evaluated);
    yield { turn, collector, names, hasComputedImport };
  }
}

module.exports = { ModuleCollector, modulesOfTurns };
