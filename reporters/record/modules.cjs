// Observes what Node's two module loaders resolve, or fail to.
const Module = require('node:module');
const { dirname, isAbsolute, resolve } = require('node:path');
const { URL } = require('node:url');
const { isPromise } = require('node:util').types;
const { isOwnFile, observe, observeAll, packageOf } = require('./calls.cjs');
const hooks = require('./hooks.cjs');
const { during, guarded, HELPERS, isTool, owner, settings } = require('./owners.cjs');
const { pathOfUrl } = require('./paths.cjs');
const { Recording } = require('./recording.cjs');

const { apply } = Reflect;
const { isBuiltin } = Module;
// An import that leads to no other package.
const INNER = /^(\.\.?\/|node:)/;
const RELATIVE = /^\.\.?($|[\\/])/;
// These modules of Node's load others. A process that they start can be handed a socket for datagrams.
const LOADED_WITH = new Map([
  ['child_process', ['dgram', 'child_process']],
  ['cluster', ['dgram', 'child_process']],
  ['test', ['dgram', 'child_process', 'v8']],
]);
const INSTALLED = /[\\/]node_modules[\\/]/;

/** @type {Map<string, () => void>} */
const awaitedBuiltins = new Map();
/** @type {any} */
const { moduleLoadList } = process;

/** @param {string} name of a module of Node's */
const mayBeLoaded = (name) => moduleLoadList?.includes(`NativeModule ${name}`) !== false;

/**
 * Observing a module of Node's must not be what loads it.
 * @param {string[]} names @param {() => void} install called when one is first asked for
 */
function whenAskedFor(names, install) {
  const once = () => {
    for (const name of names) awaitedBuiltins.delete(name);
    // Syncing would also hand a test's present mocks to modules that import by name.
    observeAll(install, names.some(mayBeLoaded));
  };
  for (const name of names) awaitedBuiltins.set(name, once);
}

/** @param {string} id */
function noteBuiltin(id) {
  const name = id.startsWith('node:') ? id.slice('node:'.length) : id;
  for (const one of LOADED_WITH.get(name) ?? [name]) awaitedBuiltins.get(one)?.();
}

/** The same for a module that Node may have loaded already. @param {string} name @param {() => void} install */
function whenLoaded(name, install) {
  if (mayBeLoaded(name)) install();
  else whenAskedFor([name], install);
}

/** @param {string} parent @param {import('./owners.cjs').List} list @param {string} name */
function note(parent, list, name) {
  owner()?.add(list, name);
  settings.memory?.creditTo(parent, list, name);
}

/** A helper that the tests call themselves can read files unseen. @param {string} parent @param {string} name */
function noteHelper(parent, name) {
  const user = packageOf(parent);
  if (isOwnFile(parent) || isTool(user) || HELPERS.test(user)) return;
  if (settings.options.ignoresHelper?.(parent, name)) return;
  note(parent, 'incomplete', `loaded ${name}, which reads files by itself`);
}

/** @param {string} parent @param {string} specifier @param {string | undefined} path if it was found */
function noteImport(parent, specifier, path) {
  const isInstalled = path !== undefined && INSTALLED.test(path);
  if (isInstalled) Recording.notePresent(path);
  if (path) note(parent, 'modules', path);
  if (isInstalled && HELPERS.test(packageOf(path))) noteHelper(parent, packageOf(path));
  if (path && INSTALLED.test(parent)) return;
  if (RELATIVE.test(specifier) || isAbsolute(specifier)) {
    // The path as asked for may be a link, or a folder that names its entry.
    const asked = resolve(dirname(parent), specifier);
    if (!path) note(parent, 'modules', asked);
    else if (!path.startsWith(asked)) note(parent, 'probed', asked);
    return;
  }
  if (!INSTALLED.test(parent) && !isOwnFile(parent)) note(parent, 'specifiers', specifier);
}

/** @typedef {{ parent: any, key: string, isSeen: boolean }} Load */

function watchRequires() {
  /** @type {any} */
  const loader = Module;
  const [, entry] = process.argv;
  /** Node resolves a request once for all modules of a folder. @type {Map<string, string>} */
  const resolved = new Map();
  /** @type {Load | undefined} */
  let loading;
  /** @param {any} parent */
  const fileOf = (parent) => parent?.filename?.replace(/\?.*/, '') ?? resolve('[eval]');

  /** @param {any} parent @param {string} request @param {string | undefined} path */
  function noteRequire(parent, request, path) {
    if (path && isOwnFile(path)) return;
    // The loader for imports hands CommonJS on without saying who asked, which it has noted itself.
    if (path && !parent && request !== entry) note(fileOf(parent), 'modules', path);
    else noteImport(fileOf(parent), request, path);
  }

  /** @param {Function} original */
  const wrapLoad = (original) =>
    /** @this {unknown} @param {any[]} args */
    function _load(...args) {
      const [request, parent] = args;
      if (typeof request !== 'string' || isBuiltin(request)) {
        guarded(() => noteBuiltin(String(request)));
        return apply(original, this, args);
      }
      const load = { parent, key: `${parent?.path}\0${request}`, isSeen: false };
      guarded(() => {
        const path = resolved.get(load.key);
        load.isSeen = Boolean(path);
        if (path) noteRequire(parent, request, path);
      });
      loading = load;
      try {
        const exported = apply(original, this, args);
        if (!load.isSeen) guarded(() => resolveAgain(load, request));
        return exported;
      } finally {
        loading = undefined;
        settings.loadedPath = undefined;
      }
    };

  /** For what was resolved before recording began, or by another resolver. @param {Load} load @param {string} request */
  function resolveAgain(load, request) {
    loading = load;
    try {
      noteResolution([request, load.parent], loader._resolveFilename(request, load.parent));
    } catch {
      // It is a mock of a module that does not exist.
    }
  }

  /** @param {any[]} args @param {unknown} result */
  function noteResolution([request, parent, , options], result) {
    if (typeof request !== 'string' || isBuiltin(request)) return;
    const path =
      typeof result === 'string' && isAbsolute(result) ? result.replace(/\?.*/, '') : undefined;
    const isLoad = loading && loading.parent === parent;
    if (!isLoad && isOwnFile(fileOf(parent))) return;
    if (loading && isLoad && path) {
      loading.isSeen = true;
      resolved.set(loading.key, path);
      settings.loadedPath = path;
    }
    noteRequire(parent, request, path);
    if (!RELATIVE.test(request) || !Array.isArray(options?.paths)) return;
    for (const folder of options.paths) note(fileOf(parent), 'modules', resolve(folder, request));
  }

  /** @param {Function} original */
  const wrapResolve = (original) =>
    /** @this {unknown} @param {any[]} args */
    function _resolveFilename(...args) {
      /** @type {unknown} */
      let result;
      settings.resolutions++;
      try {
        result = apply(original, this, args);
        return result;
      } finally {
        settings.resolutions--;
        guarded(() => noteResolution(args, result));
      }
    };

  return (
    hooks.recordRequires.wrap(loader, '_load', wrapLoad) &&
    hooks.recordRequires.wrap(loader, '_resolveFilename', wrapResolve)
  );
}

/**
 * Node's public hooks for imports change how modules load: the older kind starts a thread, and the newer
 * takes `require` another way. The loader's class is not exported, but the inspector can see it.
 * @returns {any}
 */
function findModuleLoader() {
  const session = new (require('node:inspector').Session)();
  /** @type {any} */
  const global = globalThis;
  /** A session in the same thread answers at once. @param {string} method @param {object} params @returns {any} */
  const ask = (method, params) => {
    let answer;
    session.post(method, params, (_, result) => {
      answer = result;
    });
    return answer;
  };
  /** @param {Function} closure @param {string} name of a variable that it can see */
  const variableOf = (closure, name) => {
    global.__jtr = closure;
    const { objectId } = ask('Runtime.evaluate', { expression: '__jtr' }).result;
    const { internalProperties } = ask('Runtime.getProperties', { objectId, ownProperties: true });
    const scopes = internalProperties.find((/** @type {any} */ one) => one.name === '[[Scopes]]');
    ask('Runtime.callFunctionOn', {
      objectId: scopes.value.objectId,
      functionDeclaration: `function () { __jtr = this[0].object.${name}; }`,
    });
    return global.__jtr;
  };
  session.connect();
  try {
    const requireInternal = variableOf(Module.findSourceMap, 'require');
    const { createModuleLoader } = requireInternal('internal/modules/esm/loader');
    return variableOf(createModuleLoader, 'ModuleLoader');
  } finally {
    delete global.__jtr;
    session.disconnect();
  }
}

/** @param {string} specifier @param {string | undefined} parentUrl @param {string} [url] if it was found */
function noteUrl(specifier, parentUrl, url = '') {
  if (!url.startsWith('file:') && isBuiltin(url)) return noteBuiltin(url);
  const parent = pathOfUrl(String(parentUrl)) ?? resolve('[eval]');
  const path = pathOfUrl(url);
  if (path) settings.onImport?.(path);
  else if (/^https?:/.test(url)) note(parent, 'incomplete', 'imported from the network');
  const isPath = !(path && INSTALLED.test(parent)) && /^(\.\.?($|\/)|\/|file:)/.test(specifier);
  const asked = isPath && URL.canParse(specifier, parentUrl) && new URL(specifier, parentUrl);
  if (asked) noteImport(parent, pathOfUrl(asked.href) ?? specifier, path);
  else if (!specifier.startsWith('data:')) noteImport(parent, specifier, path);
}

/** Node gives no inspector to the main process of `node --test` or to its thread for hooks. Neither runs tests. */
function watchImportsPlainly() {
  /** @type {any} */
  const { registerHooks } = Module;
  if (settings.options.isLoader || !registerHooks) {
    noteBuiltin('fs/promises');
    settings.readsShowImports = true;
    // Imports of Node's own modules go unseen, so their observers cannot wait.
    for (const name of ['dns', 'v8', 'child_process']) noteBuiltin(name);
    return;
  }
  registerHooks({
    /** @param {string} specifier @param {any} context @param {Function} next */
    resolve(specifier, context, next) {
      /** @type {any} */
      let found;
      try {
        found = next(specifier, context);
        return found;
      } finally {
        guarded(() => noteUrl(specifier, context.parentURL, found?.url));
      }
    },
  });
}

/** @type {Map<string, unknown>} by the URL that was asked for */
const resolvedInnards = new Map();

/**
 * Node resolves each of the framework's modules again for every other that imports it. Sparing a worker
 * that pays for much of the recording.
 * @param {string} specifier @param {string} parentUrl @param {() => unknown} find
 */
function resolveOnce(specifier, parentUrl, find) {
  const { href } = new URL(specifier, parentUrl);
  if (!resolvedInnards.has(href)) resolvedInnards.set(href, find());
  return resolvedInnards.get(href);
}

function watchImports() {
  if (settings.options.isHost || settings.options.isLoader) {
    watchImportsPlainly();
    return true;
  }
  /** @type {any} */
  let prototype;
  try {
    ({ prototype } = findModuleLoader());
  } catch {
    // The hook below is missing then.
  }
  const { then } = Promise.prototype;
  /** The import whose resolution, if that is a call of its own, comes next. @type {{ specifier: string, url?: string } | undefined} */
  let pending;
  /** @param {Function} original @param {boolean} isResolver its result says only where the module is */
  const wrap = (original, isResolver) =>
    /** @this {unknown} @param {any[]} args */
    function (...args) {
      // Since Node 24.12 the parent comes first, and the specifier is part of a request.
      const isRequest = args[1]?.specifier !== undefined;
      const specifier = isRequest ? args[1].specifier : args[0];
      const parentUrl = args[isRequest ? 0 : 1];
      if (INNER.test(specifier) && settings.options.innards?.test(parentUrl)) {
        if (specifier[0] !== '.') guarded(() => noteBuiltin(specifier));
        else if (isResolver)
          return resolveOnce(specifier, parentUrl, () => apply(original, this, args));
        return apply(original, this, args);
      }
      const outer = pending?.specifier === specifier ? pending : undefined;
      /** @type {typeof pending} */
      const call = { specifier };
      pending = outer ? undefined : call;
      if (!outer) guarded(() => isBuiltin(specifier) && noteBuiltin(specifier));
      const recording = owner();
      /** @param {any} [found] */
      const done = (found) => {
        if (call.url && call.url === found?.url) return;
        if (outer) outer.url = found?.url;
        guarded(() => during(recording, () => noteUrl(String(specifier), parentUrl, found?.url)));
      };
      /** @type {any} */
      let result;
      settings.resolutions++;
      try {
        result = apply(original, this, args);
        return result;
      } finally {
        settings.resolutions--;
        pending = undefined;
        if (isPromise(result)) apply(then, result, [done, () => done()]);
        else done(result);
        settings.loadedPath = outer?.url && guarded(() => pathOfUrl(String(outer.url)));
      }
    };
  const names = [
    prototype?.getOrCreateModuleJob ? 'getOrCreateModuleJob' : 'resolve',
    'resolveSync',
  ];
  // In the versions that have this method, `require` of an ES module calls neither of the others.
  if (prototype?.defaultResolve) names.push('defaultResolve');
  return names.every((name) =>
    hooks.recordImports.wrap(prototype, name, (original) => wrap(original, name === names.at(-1))),
  );
}

/** Returns whether all modules can be seen. Call it once all that waits for a module has said so. */
function watchModules() {
  observe(process, ['getBuiltinModule'], ({ args: [id] }) => {
    if (typeof id === 'string') noteBuiltin(id);
  });
  const seesImports = watchImports();
  return watchRequires() && seesImports;
}

module.exports = { noteBuiltin, watchModules, whenAskedFor, whenLoaded };
