// Loads an installed module, and finds out whether that could have mattered to anything but the
// module itself.
const { createHook, executionAsyncId } = require('node:async_hooks');
const { statSync } = require('node:fs');
const Module = require('node:module');
const { isModuleNamespaceObject } = require('node:util').types;
const { observe, packageOf, unobserved } = require('../record/calls.cjs');
const { during } = require('../record/owners.cjs');
const { Recording } = require('../record/recording.cjs');
const { effectIn, INSTALLED } = require('./standby-inputs.cjs');
const { State } = require('./state.cjs');

// These depend on who asks for a module. A script's test of whether it is the entry does not.
const KNOWS_ITS_USER =
  /(?<!(?:!|module\s*[!=]==?)\s*)\b(require\.main|process\.mainModule|module\.parent)\b(?!\s*[!=]==?\s*module\b)/;
// An ES module cannot be unloaded. One this small only passes on what a CommonJS module exports.
const SHIM_BYTES = 300;
const EXPORTS_DEPTH = 3;

/** @type {any} */
const loader = Module;
let hookRegistrations = 0;
observe(Module, ['register', 'registerHooks'], () => void hookRegistrations++);

const waysOfLoading = () => [
  hookRegistrations,
  loader._load,
  loader._resolveFilename,
  loader.wrap,
  loader.prototype.require,
  loader.prototype._compile,
  ...Object.values(loader._extensions),
];

/** @param {unknown[]} before @param {unknown[]} after */
const areSame = (before, after) =>
  before.length === after.length && before.every((value, at) => Object.is(value, after[at]));

/** The parts of the process that any package can see as it loads, as they are now. */
class Surroundings {
  #state = new State();
  #ways;

  constructor() {
    this.#state.take();
    this.#ways = waysOfLoading();
  }

  /** @param {(name: string, isNew: boolean) => boolean} [isIgnored] */
  change(isIgnored) {
    if (!areSame(this.#ways, waysOfLoading())) return 'how modules load';
    return this.#state.change(isIgnored);
  }
}

/** The properties of what modules export, for comparing. @param {NodeJS.Module[]} modules */
function outlineOf(modules) {
  /** @type {unknown[]} */
  const parts = [];
  const seen = new Set();
  /** @param {any} value @param {number} depth */
  function add(value, depth) {
    parts.push(value);
    if (Object(value) !== value || depth === 0 || seen.has(value)) return;
    seen.add(value);
    for (const key of Reflect.ownKeys(value)) {
      const property = Object.getOwnPropertyDescriptor(value, key);
      parts.push(key);
      add(property?.get ?? property?.value, depth - 1);
    }
  }
  for (const module of modules) add(module.exports, EXPORTS_DEPTH);
  return parts;
}

/** The module and all that it has loaded. @param {NodeJS.Module} root */
function closureOf(root) {
  const modules = new Set([root]);
  for (const module of modules) for (const child of module.children) modules.add(child);
  return modules;
}

/** @param {any} owner @param {string} name @param {(...args: any[]) => void} listener */
function listen(owner, name, listener) {
  const own = Object.getOwnPropertyDescriptor(owner, name);
  owner[name] = new Proxy(owner[name], {
    apply(original, target, args) {
      listener(...args);
      return Reflect.apply(original, target, args);
    },
  });
  return () => (own ? Object.defineProperty(owner, name, own) : delete owner[name]);
}

/** Notes the globals that are looked for in vain, such as `window`. @param {Set<string | symbol>} names */
function noteMissingGlobals(names) {
  const prototype = Object.getPrototypeOf(globalThis);
  /** @param {'get' | 'has'} trap */
  const noting = (trap) => (/** @type {any} */ target, /** @type {string | symbol} */ name) => {
    if (!(name in target)) names.add(name);
    return Reflect[trap](target, name);
  };
  Object.setPrototypeOf(
    globalThis,
    new Proxy(prototype, { get: noting('get'), has: noting('has') }),
  );
  return () => Object.setPrototypeOf(globalThis, prototype);
}

/** @param {(effect: string) => void} note */
function noteLaterWork(note) {
  const current = executionAsyncId();
  const hook = createHook({
    init(_id, type, cause) {
      if (type === 'PROMISE' ? cause !== current : type !== 'DNSCHANNEL')
        note('left work for later');
    },
  }).enable();
  return () => hook.disable();
}

/** Outlines each package as it is before its user can change it. @param {Map<NodeJS.Module, unknown[]>} outlines */
function outlineDependencies(outlines) {
  const { load } = loader.prototype;
  loader.prototype.load = new Proxy(load, {
    apply(original, module, args) {
      Reflect.apply(original, module, args);
      if (packageOf(module.parent?.filename ?? '') !== packageOf(module.filename))
        outlines.set(module, outlineOf([module]));
    },
  });
  return () => {
    loader.prototype.load = load;
  };
}

const settingsOfProcess = () =>
  unobserved(() => [
    ...Object.entries(process.env).flat(),
    ...process.eventNames().map((name) => process.listenerCount(name)),
    Error.prepareStackTrace,
    Error.stackTraceLimit,
  ]);

/** @param {InstanceType<typeof Recording>} uses @param {NodeJS.Module[]} loaded */
function flawOfFiles(uses, loaded) {
  const files = [...uses.names('read'), ...uses.names('listed'), ...uses.names('modules')];
  const looked = [...uses.names('probed')].filter((path) => !uses.has('absent', path));
  const outside = [...files, ...looked].find((path) => !INSTALLED.test(`${path}/`));
  if (outside) return `used ${outside}`;
  const hasImports =
    [...uses.names('modules')].some((path) => /\.m?js$/.test(path) && isImported(uses, path)) ||
    loaded.some(
      ({ exports, filename }) =>
        (filename.endsWith('.mjs') || isModuleNamespaceObject(exports)) &&
        statSync(filename).size > SHIM_BYTES,
    );
  return hasImports ? 'used an ES module' : undefined;
}

/** @param {InstanceType<typeof Recording>} uses @param {string} path */
const isImported = (uses, path) =>
  !require.cache[path] && !uses.has('absent', path) && statSync(path).size > SHIM_BYTES;

/**
 * @param {string} path @param {InstanceType<typeof Surroundings>} surroundings as they are now
 * @returns {{ flaw?: string, altered: NodeJS.Module[], uses: InstanceType<typeof Recording>, missingGlobals: Set<string | symbol> }}
 */
function loadOnTrial(path, surroundings) {
  const trial = { uses: new Recording(), missingGlobals: new Set() };
  /** @type {string | undefined} */
  let flaw;
  const note = (/** @type {string} */ effect) => {
    flaw ??= effect;
  };
  const earlier = /** @type {NodeJS.Module[]} */ (Object.values(require.cache));
  const outlines = new Map(
    earlier
      .filter(({ filename }) => INSTALLED.test(filename))
      .map((module) => [module, outlineOf([module])]),
  );
  /** @type {Map<NodeJS.Module, unknown[]>} */
  const fresh = new Map();
  const settings = settingsOfProcess();
  const undos = [
    ...[process.stdout, process.stderr].map((stream) =>
      listen(stream, 'write', () => note('printed something')),
    ),
    listen(loader.prototype, '_compile', (source) => {
      if (KNOWS_ITS_USER.test(source)) note('asked which module uses it');
    }),
    noteMissingGlobals(trial.missingGlobals),
    noteLaterWork(note),
    outlineDependencies(fresh),
  ];
  const compile = loader.prototype._compile;
  try {
    during(trial.uses, () => require(path));
  } catch {
    note('threw an error');
  }
  if (loader.prototype._compile !== compile) note('changed how modules load');
  for (const undo of undos) undo();
  const root = require.cache[path];
  const modules = root ? [...closureOf(root)] : [];
  if (!root) note('unloaded itself');
  if (!areSame(settings, settingsOfProcess())) note('changed a variable or a listener');
  for (const module of modules) {
    const outline = outlines.get(module);
    if (outline && !areSame(outline, outlineOf([module]))) note(`changed ${module.filename}`);
  }
  const change = surroundings.change();
  if (change) note(`changed ${change}`);
  const added = modules.filter((module) => !outlines.has(module));
  const altered = [...fresh].flatMap(([module, outline]) =>
    areSame(outline, outlineOf([module])) ? [] : [module],
  );
  return {
    ...trial,
    altered,
    flaw: flaw ?? effectIn(trial.uses) ?? flawOfFiles(trial.uses, added),
  };
}

module.exports = { areSame, closureOf, loadOnTrial, outlineOf, Surroundings };
