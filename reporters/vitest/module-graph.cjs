// The modules that Vite makes: where the imports of each led, and what went into it.
const { existsSync, statSync } = require('node:fs');
const { isBuiltin } = require('node:module');
const { basename, dirname, isAbsolute, join, resolve, sep } = require('node:path');
const { fileURLToPath } = require('node:url');
const { unobserved } = require('../record/calls.cjs');
const { HELPERS } = require('../record/owners.cjs');
const { follow, owner } = require('../record/recorder.cjs');
const hooks = require('./hooks.cjs');
const { ModuleInputs, watchPlugin } = require('./plugins.cjs');
const { findInstalled } = require('./settings.cjs');

const RELATIVE = /^\.\.?($|\/)/;
const INSTALLED = /[\\/]node_modules[\\/]/;
const PACKAGE_NAME = /^(@[^/]+\/)?[^/]*/;

/** @param {string} path */
const exists = (path) => unobserved(() => existsSync(path));

/** A module's path, or a virtual module's name. All queries of a file count as one module. @param {string} id */
function nameOf(id) {
  const [name] = id.split('?');
  // Before version 4, Vitest puts a folder before the name of a virtual module.
  if (name.includes('\0')) return name.slice(name.indexOf('\0'));
  if (name.startsWith('file:///')) return fileURLToPath(name);
  return isAbsolute(name) ? resolve(name) : name;
}

/** Whether the two differ at most in their endings. @param {string} found @param {string} asked */
const isNamesake = (found, asked) =>
  [asked, asked.replace(/\.[cm]?jsx?$/, '')].includes(found.replace(/\.\w+$/, '')) ||
  found === asked;

/** @param {string} path */
function addWatched(path) {
  const isFolder = unobserved(() => exists(path) && statSync(path).isDirectory());
  owner()?.add(isFolder ? 'listed' : 'read', path);
  // A preprocessor tries several names for an import.
  if (/\.(s[ac]ss|less|styl)$/.test(path) && !INSTALLED.test(path))
    owner()?.add('listed', dirname(path));
}

/** What was used to resolve imports. */
class ResolvingInputs extends ModuleInputs {}

class Module {
  /** What was used to load and transform it. */
  making = new ModuleInputs();
  resolving = new ResolvingInputs();
  /** The id that each specifier led to. @type {Map<string, string | undefined>} */
  imports = new Map();
  /** @type {Set<Module>} */
  imported = new Set();
  hasFailed = false;
  #root;

  /** @param {string} name @param {string} root Vite's */
  constructor(name, root) {
    this.name = name;
    this.#root = root;
    this.isFile = isAbsolute(name) && exists(name);
    if (isAbsolute(name)) this.making.add('modules', name);
  }

  /** Vite resolves outside JavaScript. @param {string} specifier @param {Module | undefined} target */
  addImport(specifier, target) {
    if (target) this.imported.add(target);
    const [path] = specifier.split('?');
    if (isBuiltin(path) || path.includes('\0')) return;
    if (isAbsolute(path) || (RELATIVE.test(path) && isAbsolute(this.name))) {
      const asked = resolve(dirname(this.name), path.replace(/^\/@fs(\/(?=\w:))?/, ''));
      // Vite also takes a path from its root.
      if (!target && isAbsolute(path)) this.resolving.add('modules', join(this.#root, path));
      if (!target) this.resolving.add('modules', asked);
      else if (RELATIVE.test(path) && !isNamesake(target.name, asked)) this.#addFolder(asked);
    } else if (!INSTALLED.test(this.name)) this.#addSpecifier(path, target);
  }

  /** It may be a link, or a folder that names its entry. @param {string} path */
  #addFolder(path) {
    this.resolving.add('modules', path);
    this.resolving.add('read', join(path, 'package.json'));
  }

  /** @param {string} specifier @param {Module | undefined} target */
  #addSpecifier(specifier, target) {
    this.resolving.add('specifiers', specifier);
    if (!target?.isFile || !this.isFile) return;
    const name = PACKAGE_NAME.exec(specifier)?.[0] ?? '';
    if (name === 'vite' || HELPERS.test(name))
      this.resolving.markIncomplete(`loaded ${name}, which reads files by itself`);
    const linked = !INSTALLED.test(target.name) && findInstalled(dirname(this.name), name);
    if (linked) this.#addFolder(linked);
  }
}

/** The modules of one of Vite's environments, or before Vite 6 of its server. */
class ModuleGraph {
  /** @type {Map<string, Module>} */
  modules = new Map();
  /** Stands for the importer of an absolute path that was computed, which Vite is not told. */
  unknownImporter;
  /** Why no recording that has one of its modules is complete. @type {string | undefined} */
  flaw;
  /** @type {Map<string, Promise<{ id: string | undefined, inputs: ResolvingInputs }>>} */
  #resolved = new Map();
  #folder = join(process.cwd(), sep);
  #resolveId;
  #root;

  /** @param {any} container Vite's, which calls the plugins @param {any[]} plugins @param {string} root */
  constructor(container, plugins, root) {
    this.#root = root;
    this.unknownImporter = new Module('', root);
    const { resolveId, load, transform, watchFiles } = container ?? {};
    this.#resolveId = resolveId?.bind(container);
    if (!hooks.plugins.check(resolveId && load && transform && watchFiles instanceof Set)) {
      this.flaw = 'ran in a version of Vite whose plugins jtr cannot observe';
      return;
    }
    for (const plugin of plugins)
      if (!watchPlugin(plugin)) this.flaw = `used the frozen plugin ${plugin.name}`;
    Object.assign(container, {
      /** @param {[string, string | undefined, unknown]} args */
      resolveId: (...args) => this.#resolve(...args),
      /** @param {any[]} args */
      load: (...args) => this.#make(args[0], () => load.apply(container, args)),
      /** @param {any[]} args */
      transform: (...args) => this.#make(args[1], () => transform.apply(container, args)),
    });
    // Plugins name here what was read for them, as by Sass in another thread.
    watchFiles.add = (/** @type {string} */ path) => {
      if (isAbsolute(nameOf(path))) addWatched(nameOf(path));
      return Set.prototype.add.call(watchFiles, path);
    };
  }

  /** @param {string} id */
  moduleOf(id) {
    const name = nameOf(id);
    const module = this.modules.get(name) ?? new Module(name, this.#root);
    this.modules.set(name, module);
    return module;
  }

  /** @param {string} id as a worker has evaluated it */
  find(id) {
    const name = nameOf(id);
    // Before version 4, a virtual module is evaluated as if it lay in the current folder.
    const isInFolder = name.startsWith(this.#folder);
    const virtual = isInFolder ? name.slice(this.#folder.length).replaceAll('\\', '/') : name;
    return this.modules.get(name) ?? this.modules.get(virtual);
  }

  /** @param {string} id @param {() => Promise<unknown>} call */
  async #make(id, call) {
    const module = this.moduleOf(id);
    try {
      return await follow(module.making, call);
    } catch (error) {
      // A compiler that fails does not say which files it has read.
      const reason = `imported ${basename(module.name)}, which Vite could not transform`;
      module.hasFailed = true;
      for (const { making } of [module, this.unknownImporter]) making.markIncomplete(reason);
      throw error;
    }
  }

  /** @param {string} specifier @param {string | undefined} importer @param {unknown} options */
  async #resolve(specifier, importer, options) {
    const module = importer ? this.moduleOf(importer) : undefined;
    const inputs = module?.resolving ?? new ResolvingInputs();
    /** @type {any} */
    let result;
    try {
      result = await follow(inputs, () => this.#resolveId(specifier, importer, options));
      return result;
    } finally {
      if (module) this.#addImport(module, specifier, result?.id);
      else if (result) this.moduleOf(result.id).resolving.take(inputs);
      else this.unknownImporter.addImport(specifier, undefined);
    }
  }

  /** @param {Module} module @param {string} specifier @param {string | undefined} id */
  #addImport(module, specifier, id) {
    module.imports.set(specifier, id);
    module.addImport(specifier, id === undefined ? undefined : this.moduleOf(id));
  }

  /**
   * For a module that Vite need not transform. Vite is asked once for all files of a folder.
   * @param {Module} module @param {string} specifier
   */
  async resolveAgain(module, specifier) {
    const key = `${dirname(module.name)}\0${specifier}`;
    const inputs = new ResolvingInputs();
    const ask = () => this.#resolveId(specifier, module.name.replaceAll('\\', '/'));
    const answer =
      this.#resolved.get(key) ??
      follow(inputs, ask).then(
        (/** @type {any} */ result) => ({ id: result?.id, inputs }),
        () => ({ id: undefined, inputs }),
      );
    this.#resolved.set(key, answer);
    const found = await answer;
    module.resolving.take(found.inputs);
    this.#addImport(module, specifier, found.id);
    return found.id;
  }
}

/** @type {WeakMap<object, ModuleGraph>} */
const graphs = new WeakMap();

/** Starts to observe it, the first time. @param {any} environment or a server of Vite 5 */
function graphOf(environment) {
  const { pluginContainer, plugins, config } = environment;
  const graph =
    graphs.get(environment) ??
    new ModuleGraph(pluginContainer, plugins ?? config.plugins, config.root);
  graphs.set(environment, graph);
  return graph;
}

/** @param {any} server Vite's @returns {ModuleGraph[]} */
const graphsOf = (server) => Object.values(server.environments ?? { server }).map(graphOf);

module.exports = { graphOf, graphsOf, Module, ModuleGraph, nameOf, ResolvingInputs };
