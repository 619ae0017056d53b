// What Vite's plugins use while they make a module. A plugin may read its settings for one module and
// remember them for the next. So what it has used belongs to every module that it answers for, unless
// the module which it was making named that file.
const { basename, isAbsolute, parse, resolve } = require('node:path');
const { follow, owner, Recording } = require('../record/recorder.cjs');

/** @typedef {import('../record/recording.cjs').List} List */

// These remember only what jtr notes for every module, such as its package.json.
const FORGETFUL = /^(vitest:|alias$|vite:(resolve|import-|dynamic-import|pre-alias|asset))/;
// Node looks at each module before it loads it.
const INSTALLED_CODE = /[\\/]node_modules[\\/].*\.[cm]?js$/;
const INSTALLED_PACKAGE = /.*[\\/]node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;

/** What went into one module. */
class ModuleInputs extends Recording {
  /** What the plugins that answered may remember. @type {Set<InstanceType<typeof Recording>>} */
  memories = new Set();

  /** @param {ModuleInputs} other */
  take(other) {
    this.absorb(other);
    for (const memory of other.memories) this.memories.add(memory);
  }

  /** All of it in one recording. */
  flatten() {
    const all = new Recording();
    for (const part of [this, ...this.memories]) all.absorb(part);
    return all;
  }
}

/** What one plugin has used. It can outlive a Vite server, as in a warm runner. */
class PluginMemory {
  general = new Recording();
  /** The paths that a module named. @type {Map<string, Set<List>>} */
  named = new Map();
  /** @type {Set<string>} */
  #packages = new Set();

  /** One module stands for an installed package, or each cache entry would list hundreds. @param {string} path */
  isNewModule(path) {
    const folder = INSTALLED_PACKAGE.exec(path)?.[0];
    return !folder || (!this.#packages.has(folder) && Boolean(this.#packages.add(folder)));
  }
}

/** Node loads a module once, for whichever plugin asks first. */
const loadedByPlugins = new Recording();
/** @type {Map<string, PluginMemory>} by the plugin's name */
const memories = new Map();
/** @type {WeakSet<Function>} */
const wrappers = new WeakSet();

/** One call of a plugin's hook, with all work that it starts. */
class HookCall extends ModuleInputs {
  #module;
  #memory;
  #id;
  #code;

  /** @param {ModuleInputs} module @param {PluginMemory} memory @param {string} id @param {string} code */
  constructor(module, memory, id, code) {
    super();
    this.memories = module.memories;
    this.#module = module;
    this.#memory = memory;
    this.#id = id;
    this.#code = code;
  }

  /** Whether the hook was handed that file's text. @param {string} path */
  wasGiven(path) {
    return Boolean(this.#code) && resolve(this.#id.split('?')[0]) === path;
  }

  /** @param {string} path */
  #names(path) {
    if (this.#code.includes(basename(path))) return true;
    return !isAbsolute(this.#id) && this.#id.includes(parse(path).name);
  }

  /** @override @param {List} list @param {string} name */
  add(list, name) {
    if (this.inputFor(list, name) === undefined) return;
    super.add(list, name);
    if (list === 'written') return;
    if (list === 'modules') loadedByPlugins.add(list, name);
    if (list === 'modules' && !this.#memory.isNewModule(name)) return;
    if (list === 'probed' && INSTALLED_CODE.test(name)) return;
    this.#module.add(list, name);
    if (name === this.#id.split('?')[0]) return;
    const { general, named } = this.#memory;
    if (list !== 'modules' && isAbsolute(name) && this.#names(name))
      named.set(name, (named.get(name) ?? new Set()).add(list));
    else general.add(list, name);
  }

  /** @template T @param {T} result the hook's */
  end(result) {
    if (result === null || result === undefined) return result;
    this.memories.add(this.#memory.general);
    for (const [path, lists] of this.#memory.named)
      if (this.#names(path)) for (const list of lists) this.#module.add(list, path);
    return result;
  }
}

/** @param {Function} handler @param {string} hook @param {PluginMemory} memory */
function wrap(handler, hook, memory) {
  /** @this {unknown} @param {any[]} args */
  function wrapper(...args) {
    const run = () => Reflect.apply(handler, this, args);
    const module = owner() ?? new ModuleInputs();
    if (!(module instanceof ModuleInputs)) return run();
    const [id, code] = hook === 'transform' ? [args[1], args[0]] : [args[0], ''];
    const call = new HookCall(module, memory, String(id), String(code));
    const result = follow(call, run);
    return typeof result?.then === 'function'
      ? result.then((/** @type {unknown} */ value) => call.end(value))
      : call.end(result);
  }
  wrappers.add(wrapper);
  return Object.assign(wrapper, handler);
}

/** Returns whether its calls can be followed. @param {any} plugin */
function watchPlugin(plugin) {
  const name = String(plugin.name);
  if (FORGETFUL.test(name)) return true;
  const memory = memories.get(name) ?? new PluginMemory();
  memories.set(name, memory);
  return ['resolveId', 'load', 'transform'].every((hook) => {
    const [holder, key] = plugin[hook]?.handler ? [plugin[hook], 'handler'] : [plugin, hook];
    const handler = holder[key];
    if (typeof handler !== 'function' || wrappers.has(handler)) return true;
    return Reflect.set(holder, key, wrap(handler, hook, memory));
  });
}

module.exports = { HookCall, loadedByPlugins, ModuleInputs, watchPlugin };
