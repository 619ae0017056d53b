// Records what transformers and their plugins use. A file that a module names in a string, as it does for
// a macro, counts for the tests that load that module. All else counts for every test, since a
// transformer may remember it for later modules.
const { basename, dirname, join, resolve, sep } = require('node:path');
const { unobserved } = require('../record/calls.cjs');
const { during, follow, owner, Recording, setOwner } = require('../record/recorder.cjs');
const hooks = require('./hooks.cjs');
const { isInstalled } = require('./import-inputs.cjs');
const { newEntry, Notes } = require('./transform-cache.cjs');
const { typeChecksOf } = require('./type-inputs.cjs');

/**
 * @typedef {InstanceType<typeof Recording>} Recorded
 * @typedef {import('./transform-cache.cjs').Use} Use
 * @typedef {{ recording: Recorded, imports: InstanceType<typeof import('./import-inputs.cjs').Imports> }} File
 * @typedef {{ job: () => Recorded | undefined, file?: File }} Owners
 */

/** @type {Use[0][]} */
const LISTS = [
  'modules',
  'specifiers',
  'read',
  'probed',
  'listed',
  'variables',
  'variablePrefixes',
  'variableNames',
  'incomplete',
  'awaits',
];

/** A recording that lasts as long as the process, so that a repeated use costs little. */
class Lasting {
  recording = Recording.ofTool();
  #counts = LISTS.map(() => 0);

  /** The uses that are new since the last call. */
  take() {
    return LISTS.flatMap((list, n) => {
      const names = /** @type {Set<string>} */ (this.recording.names(list));
      const count = this.#counts[n];
      if (!(names.size > count)) return [];
      this.#counts[n] = names.size;
      return [...names].slice(count).map((name) => /** @type {Use} */ ([list, name]));
    });
  }
}

/** The modules of the transformers and their plugins, and what those used as they loaded. */
const loads = new Lasting();
/** What was used for the names of cache entries, which is so again on a hit. */
let keys = new Lasting();
/** @type {WeakMap<Recorded, Transform>} by their recordings */
const transforms = new WeakMap();
/** What counts for every test. @type {Use[]} */
const shared = [];
const sharedKeys = new Set();
/** The files that some module has named and a transformer has then used. @type {Map<string, Use>} */
const named = new Map();
/** @type {Map<string, InstanceType<typeof Notes>>} by Jest's cache folder */
const notesByFolder = new Map();
/** @type {Map<string, Use[]>} by project and module, as Jest remembers its transforms */
const usesOfModules = new Map();
/** How many entries each transformer of each project has named. @type {Map<string, number>} */
const keyCounts = new Map();
let isTrial = false;

/** Whether the text has a string that leads to this file. @param {string} text @param {string} path */
function isNamedIn(text, path) {
  const name = basename(path);
  if (!name.includes('.') || !text.includes(name)) return false;
  if (text.includes(`sourceMappingURL=${name}`)) return true;
  return Array.from(text.matchAll(/['"`]([^'"`\n]+)(?=['"`])/g)).some(([, string]) =>
    path.endsWith(sep + string.replace(/^(\.\.?\/)+/, '').replaceAll('/', sep)),
  );
}

/** Adds a transformer that Node had loaded before, with the project's modules below it. @param {string} path */
function addLoaded(path, seen = new Set()) {
  if (isInstalled(path) || seen.has(path)) return;
  seen.add(path);
  loads.recording.add('modules', path);
  for (const child of require.cache[path]?.children ?? []) addLoaded(child.filename, seen);
}

/** SWC looks for its config outside JavaScript. @param {string} path @returns {Use[]} */
function swcConfigsAbove(path) {
  const folder = dirname(path);
  return folder === path ? [] : [['read', join(folder, '.swcrc')], ...swcConfigsAbove(folder)];
}

/** One module on its way through a transformer or Jest's cache. */
class Transform {
  recording = Recording.ofTool();
  /** @type {Use[]} */
  #own = [];
  #entry = { path: '', name: '', isNew: false };
  #owner = owner();
  #project;
  #path;
  #text;

  /** @param {Project} project @param {string} path @param {string} text */
  constructor(project, path, text) {
    this.#project = project;
    this.#path = path;
    this.#text = text;
    transforms.set(this.recording, this);
    this.recording.add('modules', path);
  }

  /** @param {Use[]} uses @param {boolean} [mayBeOwn] */
  #sort(uses, mayBeOwn = true) {
    const types = uses.length > 0 ? this.#project.typeChecks(this.#path) : undefined;
    for (const use of uses) {
      const [list, name] = use;
      const isFile = list === 'read' || list === 'probed';
      if (name === this.#path) continue;
      if (types?.explains(use, this.#project.job())) continue;
      if (mayBeOwn && isFile && !isInstalled(name) && isNamedIn(this.#text, name))
        named.set(`${list} ${name}`, use);
      else this.#project.share([use]);
    }
  }

  /** Returns the path of the entry to use. @param {string} path of Jest's entry */
  chooseEntry(path) {
    const project = this.#project;
    // A transformer reads its own config for the first name.
    const isFirst = project.countKey(this.#path) === 1;
    const uses = keys.take();
    this.recording.add('written', dirname(resolve(path))); // so it is no input
    // Probes happen again on a hit, and Babel makes several for each folder.
    for (const [list, name] of uses)
      if (list === 'probed' && name !== this.#path) project.job()?.add(list, name);
    this.#sort(
      uses.filter(([list]) => list !== 'probed'),
      !isFirst,
    );
    project.share(loads.take());
    const note = project.notes.find(path, (found) => project.addToJob(found));
    this.#own = note?.uses ?? [];
    this.#entry = { path, name: note?.entry ?? newEntry(), isNew: !note };
    return `${path}_${this.#entry.name}`;
  }

  /** @param {boolean} isDone */
  finish(isDone) {
    const project = this.#project;
    this.#sort(
      LISTS.flatMap((list) =>
        [...this.recording.names(list)]
          .filter((name) => list !== 'probed' || !keys.recording.has(list, name))
          .map((name) => /** @type {Use} */ ([list, name])),
      ),
    );
    project.share(loads.take());
    // A plugin need not read a file again for the second module that names it.
    const mentioned = [...named.values()].filter(([, name]) => isNamedIn(this.#text, name));
    const { path, name, isNew } = this.#entry;
    const configs = /swc/.test(project.transformerOf(this.#path))
      ? swcConfigsAbove(this.#path)
      : [];
    const own = [...this.#own, ...mentioned, ...(isNew ? configs : [])];
    if (isDone && isNew && project.keepsCache && !isTrial)
      project.notes.save(path, name, own, shared);
    project.remember(this.#path, own);
    if (this.#owner) project.addUses(this.#path, this.#owner);
  }
}

class Project {
  #config;
  /** @type {[RegExp, string][]} */
  #transformers;

  /** @param {any} config @param {Owners['job']} job */
  constructor(config, job) {
    this.#config = config;
    this.job = job;
    this.keepsCache = Boolean(config.cache);
    this.notes = notesByFolder.get(config.cacheDirectory) ?? new Notes(config.cacheDirectory);
    notesByFolder.set(config.cacheDirectory, this.notes);
    this.#transformers = config.transform.map((/** @type {string[]} */ [pattern, path]) => [
      new RegExp(pattern),
      path,
    ]);
  }

  /** @param {string} path */
  transformerOf(path) {
    return this.#transformers.find(([pattern]) => pattern.test(path))?.[1] ?? '';
  }

  /** @param {string} path */
  typeChecks(path) {
    return typeChecksOf(this.#config, this.transformerOf(path), path);
  }

  /** Returns how many entries this module's transformer has now named. @param {string} path */
  countKey(path) {
    const transformer = `${this.#config.id} ${this.transformerOf(path)}`;
    const count = (keyCounts.get(transformer) ?? 0) + 1;
    keyCounts.set(transformer, count);
    return count;
  }

  /** @param {string} path of a module @param {Use[]} uses those that count only where it is loaded */
  remember(path, uses) {
    usesOfModules.set(`${this.#config.id} ${path}`, uses);
  }

  /** @param {string} path of a module @param {Recorded} recording of one who loads it */
  addUses(path, recording) {
    const uses = usesOfModules.get(`${this.#config.id} ${path}`);
    if (!uses) return;
    for (const [list, name] of uses) recording.add(list, name);
    this.typeChecks(path)?.addImports(path, recording);
  }

  /** @param {Use[]} uses */
  addToJob(uses) {
    for (const [list, name] of uses) this.job()?.add(list, name);
  }

  /** @param {Use[]} uses */
  share(uses) {
    this.addToJob(uses);
    for (const [list, name] of uses) {
      if (sharedKeys.has(`${list} ${name}`)) continue;
      sharedKeys.add(`${list} ${name}`);
      // A process reports only in the run that started it.
      shared.push(
        list === 'awaits' ? ['incomplete', 'took a transform from a process'] : [list, name],
      );
    }
  }
}

/** @param {any} transformer @param {Project} project */
function watchEntries(transformer, project) {
  const present = () => transforms.get(/** @type {Recorded} */ (owner()));
  /** @param {Function} original */
  const wrap =
    (original) =>
    (/** @type {unknown[]} */ ...args) => {
      const path = during(keys.recording, () => original.apply(transformer, args));
      return present()?.chooseEntry(path) ?? path;
    };
  /** @param {Function} original */
  const wrapAsync =
    (original) =>
    async (/** @type {unknown[]} */ ...args) => {
      const transform = present();
      const path = await follow(keys.recording, () => original.apply(transformer, args));
      return transform?.chooseEntry(path) ?? path;
    };
  const isSeen =
    hooks.cachePath.wrap(transformer, '_getFileCachePath', wrap) &&
    hooks.cachePath.wrap(transformer, '_getFileCachePathAsync', wrapAsync);
  if (!isSeen) project.job()?.markIncomplete('ran in a version of Jest that jtr cannot observe');
}

/** @param {any} transformer @param {Project} project */
function watchSources(transformer, project) {
  const { transformSource, transformSourceAsync } = transformer;
  /** @param {[string, string]} args */
  transformer.transformSource = (...args) => {
    const transform = new Transform(project, args[0], args[1]);
    let result;
    try {
      result = during(transform.recording, () => transformSource.apply(transformer, args));
      return result;
    } finally {
      transform.finish(Boolean(result));
    }
  };
  /** @param {[string, string]} args */
  transformer.transformSourceAsync = async (...args) => {
    const transform = new Transform(project, args[0], args[1]);
    let result;
    try {
      result = await follow(transform.recording, () =>
        transformSourceAsync.apply(transformer, args),
      );
      return result;
    } finally {
      transform.finish(Boolean(result));
    }
  };
}

/**
 * The sandbox passes each module through one of these, also when Jest remembers the result.
 * @param {any} transformer @param {Project} project @param {File} file
 */
function watchModules(transformer, project, { imports, recording }) {
  for (const name of ['transform', 'transformAsync', 'transformJson']) {
    const original = transformer[name];
    /** @param {[string, any]} args */
    transformer[name] = (...args) => {
      const [path, options] = args;
      if (!options?.isInternalModule) imports.noteModule(path);
      const call = () => original.apply(transformer, args);
      // Most modules are installed ones that stay as they are.
      if (isInstalled(path) && !transformer.shouldTransform(path)) return unobserved(call);
      project.addUses(path, recording);
      return call();
    };
  }
}

/**
 * @param {any} config @param {() => Promise<any>} create makes Jest's ScriptTransformer
 * @param {Owners} owners
 */
async function watchTransformer(config, create, { job, file }) {
  const project = new Project(config, job);
  const previous = setOwner(loads.recording);
  const transformer = await create().finally(() => setOwner(previous));
  for (const [, path] of config.transform) addLoaded(path);
  project.share(loads.take());
  watchEntries(transformer, project);
  watchSources(transformer, project);
  if (file) watchModules(transformer, project, file);
  return transformer;
}

/** The owner of a module that Node loads now. @param {Recorded | undefined} present */
const keeperOfLoads = (present) =>
  present && (present === keys.recording || transforms.has(present)) ? loads.recording : present;

/** For a transform that may be stale. Its entry gets no note, and so is never used. @param {() => void} call */
function asTrial(call) {
  isTrial = true;
  try {
    call();
  } finally {
    isTrial = false;
  }
}

/** A warm runner's next run names its entries and sorts their uses anew. */
function forgetTransforms() {
  keys = new Lasting();
  keyCounts.clear();
  usesOfModules.clear();
}

module.exports = { asTrial, forgetTransforms, isNamedIn, keeperOfLoads, watchTransformer };
