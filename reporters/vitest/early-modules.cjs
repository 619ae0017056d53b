// Has a Vitest that waits for its run transform the modules of recent runs. A module whose inputs
// then change is transformed again. If an import may lead elsewhere, this Vitest is of no more use.
const { writeFileSync } = require('node:fs');
const { isAbsolute, resolve } = require('node:path');
const { isOwnFile } = require('../record/calls.cjs');
const { log } = require('../warm/log.cjs');
const { Sightings } = require('../warm/sightings.cjs');
const hooks = require('./hooks.cjs');
const { isRecording } = require('./inputs.cjs');
const { leadingPackages } = require('./leading-packages.cjs');
const { guardModuleCache, isSelfContained } = require('./module-cache.cjs');
const { graphOf, nameOf } = require('./module-graph.cjs');
const { noteInputs, Surroundings } = require('./surroundings.cjs');

const POOLS = ['forks', 'threads'];
const AT_ONCE = 8;
const MOST_RUNS = 3;
const MOST_MODULES = 2000;

/**
 * @typedef {{ project: string, environment: string, url: string, file: string, isPlain: boolean }} Source
 *   Only a plain one is kept: other modules may have files inlined that no recording shows.
 * @typedef {{ source: Source, result: any, inputs: Set<string> }} Made
 */

/** The modules of each recent run, the last first. @type {Source[][]} */
const recent = [];

/** @param {Source} source */
const keyOf = ({ project, environment, url }) => `${project}\0${environment}\0${url}`;

/** @param {Source[]} sources */
const distinct = (sources) => [...new Map(sources.map((one) => [keyOf(one), one])).values()];
const recentSources = () => distinct(recent.flat());

/** The holder and the name of the function that answers a worker's import. @param {any} project @returns {[any, string]} */
const fetcherOf = (project) =>
  project._transformService ? [project._transformService, 'fetch'] : [project, '_fetcher'];

/** For one Vitest. */
class EarlyModules {
  #vitest;
  /** @type {Map<string, Made>} */
  #made = new Map();
  /** The inputs of those that Vite still has, by file. @type {Map<string, Set<string>>} */
  #kept = new Map();
  #isServing = false;
  #inputs = new Sightings();
  #surroundings = new Surroundings();

  /** @param {any} vitest */
  constructor(vitest) {
    this.#vitest = vitest;
    // A global set-up may generate anything that modules are made from.
    const hasSetup = [vitest, ...vitest.projects].some(({ config }) => config.globalSetup?.length);
    this.isOn =
      Number.parseInt(vitest.version, 10) >= 4 &&
      hooks.transforms.check(Reflect.get(...fetcherOf(vitest.projects[0]))) &&
      isRecording() &&
      !hasSetup;
  }

  /** Call it at the end of a run. @param {any[]} specifications @param {boolean} isSequel of the last */
  remember(specifications, isSequel) {
    if (!this.isOn) return;
    /** @type {Source[]} */
    const sources = [];
    for (const project of new Set(specifications.map((one) => one.project))) {
      if (!POOLS.includes(project.config.pool)) continue;
      const files = specifications
        .filter((one) => one.project === project)
        .map((one) => one.moduleId);
      const roots = [...project.config.setupFiles, ...files];
      for (const { name, moduleGraph } of Object.values(project.vite.environments)) {
        const nodes = new Set(
          roots.flatMap((file) => [...(moduleGraph.getModulesByFile(file) ?? [])]),
        );
        for (const { id, url, transformResult, importedModules } of nodes) {
          if (!transformResult) continue;
          for (const node of importedModules) nodes.add(node);
          if (!isAbsolute(id) || isOwnFile(resolve(id))) continue;
          const isPlain = !id.includes('?') && isSelfContained(id);
          sources.push({
            project: project.name,
            environment: name,
            url,
            file: nameOf(id),
            isPlain,
          });
        }
      }
    }
    if (isSequel && recent.length > 0) recent[0] = distinct([...recent[0], ...sources]);
    else if (sources.length > 0) recent.unshift(sources);
    recent.splice(MOST_RUNS);
  }

  /** @param {() => boolean} mustStop */
  async transform(mustStop) {
    if (!this.isOn) return;
    guardModuleCache(this.#vitest);
    const queue = recentSources()
      .filter(({ isPlain }) => isPlain)
      .slice(0, MOST_MODULES)
      .values();
    const work = async () => {
      for (const source of queue) if (!mustStop()) await this.#make(source);
    };
    await Promise.all(Array.from({ length: AT_ONCE }, work));
    this.#writeAnswers();
    log(`has transformed ${this.#made.size} modules`);
  }

  /** @param {{ project: string, environment: string }} names */
  #find(names) {
    const project = this.#vitest.projects.find(
      (/** @type {any} */ one) => one.name === names.project,
    );
    const environment = project?.vite.environments[names.environment];
    /** The result names a file that holds the code. @param {string} url */
    const fetch = (url) => {
      const [holder, key] = fetcherOf(project);
      return holder[key](url, undefined, environment, true).catch(() => undefined);
    };
    return { project, environment, fetch };
  }

  /** @param {Source} source */
  async #make(source) {
    const { environment, fetch } = this.#find(source);
    if (!environment) return;
    const { file, url } = source;
    const startMs = Date.now();
    this.#surroundings.addFolders(file, environment.config.root);
    this.#inputs.note('stamp', file);
    let result = await fetch(url);
    // Vitest 4 names the file only when it is asked again.
    if (result?.code !== undefined) result = await fetch(url);
    const id = result?.file ?? file;
    const graph = graphOf(environment);
    const making = graph.moduleOf(id).making.flatten();
    const { incomplete, awaits } = making.toJSON();
    this.#surroundings.addImports(source.project, environment, id, startMs);
    if (
      !source.isPlain ||
      !result?.tmp ||
      resolve(id) !== file ||
      graph.flaw ||
      incomplete ||
      awaits
    )
      return this.#drop(resolve(id));
    const inputs = new Set([file, ...noteInputs(this.#inputs, making, startMs)]);
    this.#made.set(keyOf(source), { source, result, inputs });
    this.#kept.set(file, new Set([...inputs, ...(this.#kept.get(file) ?? [])]));
  }

  /** See early-answers.cjs. */
  #writeAnswers() {
    /** @type {import('./early-answers.cjs').Answers} */
    const answers = {};
    for (const [key, { source, result, inputs }] of this.#made) {
      const stamp = inputs.size === 1 ? this.#inputs.stampOf(source.file) : undefined;
      answers[key] = { file: source.file, stamp, result: { ...result, invalidate: false } };
    }
    writeFileSync(`${process.env.JTR_REQUEST}.answers`, JSON.stringify(answers));
  }

  /** Has Vite forget the file's modules, but not their importers. @param {string} file */
  #drop(file) {
    this.#kept.delete(file);
    const path = file.replaceAll('\\', '/');
    /** @type {Map<any, unknown>} */
    const importers = new Map();
    for (const { vite } of this.#vitest.projects) {
      for (const { moduleGraph } of Object.values(vite.environments))
        for (const node of moduleGraph.getModulesByFile(path) ?? [])
          importers.set(node, node.importers);
    }
    for (const node of importers.keys()) node.importers = new Set();
    this.#vitest.invalidateFile(path);
    for (const [node, all] of importers) node.importers = all;
  }

  /** @param {string[]} paths */
  #madeWith(paths) {
    return [...this.#made.values()].filter(({ inputs }) => paths.some((path) => inputs.has(path)));
  }

  /** @param {string[]} paths that have changed */
  async transformAgain(paths) {
    if (paths.length === 0) return;
    const others = recentSources().filter(({ file, isPlain }) => !isPlain && paths.includes(file));
    const stale = [...this.#madeWith(paths).map(({ source }) => source), ...others];
    for (const { file } of stale) this.#drop(file);
    for (const source of stale) await this.#make(source);
  }

  /** Names a change that makes all of this Vitest unfit, if there is one. */
  change() {
    return this.#surroundings.change();
  }

  /** Call it before the run. Each module is checked when it is asked for, as a test may write it. */
  serve() {
    this.#isServing = true;
    if (this.#made.size === 0) return;
    for (const { source } of this.#madeWith(this.#inputs.changes())) this.#drop(source.file);
    for (const [holder, key] of new Map(this.#vitest.projects.map(fetcherOf))) {
      const fetch = holder[key].bind(holder);
      /** @param {unknown[]} args */
      holder[key] = async (...args) => {
        const result = await fetch(...args);
        const file = result.file && resolve(result.file);
        const inputs = this.#kept.get(file) ?? [];
        if (![...inputs].some((path) => this.#inputs.hasChanged(path))) return result;
        this.#drop(file);
        return fetch(...args);
      };
    }
  }

  /** @type {import('./head-start.cjs').PackagesOf} */
  packagesOf = async (project, environment, file) => {
    const found = this.#find({ project, environment });
    const { moduleGraph } = found.environment;
    return leadingPackages(found.project, file, async (url) => {
      const node = await moduleGraph.ensureEntryFromUrl(url).catch(() => undefined);
      // Until the run begins, no change would be noticed to any other module.
      const isChecked = node?.file && (this.#kept.has(resolve(node.file)) || this.#isServing);
      const isPackage = node?.id && /\/node_modules\//.test(node.id);
      if (!isChecked && !isPackage) return undefined;
      const result = await found.fetch(url);
      if (result?.id && !isChecked) this.#drop(resolve(result.file));
      if (!result?.id) return result;
      return moduleGraph.getModuleById(result.id)?.transformResult;
    });
  };
}

module.exports = { EarlyModules };
