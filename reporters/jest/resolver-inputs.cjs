// Observes Jest's resolver. Its requests count rather than its looks at the disk, which it remembers, and
// since Jest 30 takes outside JavaScript. What a project's own resolver uses counts for every test.
const { dirname, resolve } = require('node:path');
const { unobserved } = require('../record/calls.cjs');
const { during, follow, owner, Recording } = require('../record/recorder.cjs');
const hooks = require('./hooks.cjs');
const { isFile, isInstalled, isPath } = require('./import-inputs.cjs');

/**
 * @typedef {InstanceType<typeof Recording>} Recorded
 * @typedef {InstanceType<typeof import('./import-inputs.cjs').Imports>} Imports
 */

// The resolver's methods, with the place of the importing file among their arguments. The request is next.
const QUESTIONS = { resolveModule: 0, resolveModuleAsync: 0, getModuleID: 1, getModuleIDAsync: 1 };

/** @type {WeakSet<object>} */
const watched = new WeakSet();
/** @type {WeakMap<Recorded, string>} the request that a project's resolver is at, by its recording */
const resolving = new WeakMap();

/** @param {any} Resolver @param {() => Imports | undefined} imports */
function watchRequests(Resolver, imports) {
  /** @param {string} name @param {number} at @param {(from: string) => string} folderOf */
  const watch = (name, at, folderOf) =>
    hooks.resolver.wrap(
      Resolver.prototype,
      name,
      (original) =>
        /** @this {unknown} @param {any[]} args */
        function (...args) {
          imports()?.noteRequest(args[at], args[at + 1], folderOf);
          return original.apply(this, args);
        },
    );
  return (
    Object.entries(QUESTIONS).every(([name, at]) => watch(name, at, dirname)) &&
    watch('resolveModuleFromDirIfExists', 0, String)
  );
}

/** One call of a project's own resolver. */
class Search {
  recording = Recording.ofTool();
  #asked;

  /** @param {string} request @param {string} folder */
  constructor(request, folder) {
    this.#asked = isPath(request) ? resolve(folder, request) : undefined;
    resolving.set(this.recording, request);
  }

  /** Its looks at what was asked for, or found, tell no more than the request. @param {unknown} found */
  inputs(found) {
    /** @param {string} path */
    const isNew = (path) => path !== found && !(this.#asked && path.startsWith(this.#asked));
    const { probed = [], ...rest } = /** @type {any} */ (this.recording.toJSON());
    return { ...rest, probed: probed.filter(isNew) };
  }
}

/**
 * Spares the cost of observing looks that tell no more than the modules do.
 * @param {any} holder @param {string} name of its method @param {() => unknown} isInFile
 */
function leaveUnobserved(holder, name, isInFile) {
  const original = holder[name];
  if (!original) return;
  holder[name] = function (/** @type {any[]} */ ...args) {
    const call = () => original.apply(this, args);
    return isInFile() && !args[1]?.resolver ? unobserved(call) : call();
  };
}

/** @param {any} Resolver @param {() => Recorded | undefined} job */
function watchSearches(Resolver, job) {
  const { findNodeModule, findNodeModuleAsync } = Resolver;
  /** @param {string} request @param {any} options */
  Resolver.findNodeModule = (request, options) => {
    const search = options.resolver && new Search(request, options.basedir);
    let found;
    try {
      found = during(search?.recording, () => findNodeModule.call(Resolver, request, options));
      return found;
    } finally {
      if (search) job()?.absorb(search.inputs(found));
    }
  };
  /** @param {string} request @param {any} options */
  Resolver.findNodeModuleAsync = async (request, options) => {
    const find = () => findNodeModuleAsync.call(Resolver, request, options);
    if (!options.resolver) return during(undefined, find);
    const search = new Search(request, options.basedir);
    let found;
    try {
      found = await follow(search.recording, find);
      return found;
    } finally {
      job()?.absorb(search.inputs(found));
    }
  };
}

/**
 * @param {any} Resolver Jest's class
 * @param {{ job: () => Recorded | undefined, imports: () => Imports | undefined }} owners
 */
function watchResolver(Resolver, { job, imports }) {
  if (!Resolver?.findNodeModuleAsync || watched.has(Resolver)) return;
  watched.add(Resolver);
  if (!watchRequests(Resolver, imports))
    job()?.markIncomplete('ran in a version of Jest that jtr cannot observe');
  leaveUnobserved(Resolver, 'findNodeModule', imports);
  leaveUnobserved(Resolver, 'unstable_shouldLoadAsEsm', imports);
  leaveUnobserved(Resolver.prototype, 'getModulePaths', imports);
  watchSearches(Resolver, job);
}

/** A project's resolver may try other names with the native one. @param {any} Factory unrs-resolver's */
function watchNativeResolver(Factory) {
  if (!Factory || watched.has(Factory)) return;
  watched.add(Factory);
  for (const name of ['sync', 'async']) {
    const original = Factory.prototype[name];
    /** @param {string} folder @param {string} request */
    Factory.prototype[name] = function (folder, request) {
      const recording = owner();
      if (recording && (resolving.get(recording) ?? request) !== request && !isInstalled(folder)) {
        const path = isPath(request) && resolve(folder, request);
        // As a module, a file that exists would count with its text.
        if (path) recording.add(isFile(path) ? 'probed' : 'modules', path);
        else recording.add('specifiers', request);
      }
      return original.call(this, folder, request);
    };
  }
}

module.exports = { watchNativeResolver, watchResolver };
