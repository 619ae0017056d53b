// Records what test files use; see "Recording inputs" in docs/reporters.md.
const fs = require('node:fs');
const { basename, resolve } = require('node:path');
const { Caller, observeAll, isOwnFile, packageOf } = require('./calls.cjs');
const { watchChildren } = require('./children.cjs');
const { observePromises, onFileUse } = require('./files.cjs');
const { noteBuiltin, watchModules, whenAskedFor } = require('./modules.cjs');
const { watchNetwork } = require('./network.cjs');
const owners = require('./owners.cjs');
const { pathOf } = require('./paths.cjs');
const { Recording } = require('./recording.cjs');
const { observeVariables, watchVariables } = require('./variables.cjs');

const { during, follow, guarded, HELPERS, isByTool, owner, setOwner, settings, use, watch } =
  owners;
// Node reads the files that these flags name before any preload.
const FILE_FLAG = /^--(env-file(-if-exists)?|experimental-config-file|openssl-config)(=|$)/;

const { JTR_RECORD } = process.env;
const IN_PACKAGE = /[\\/]node_modules[\\/][^.]/;

let isStarted = false;

function isWanted() {
  const { debugPort, isCollecting } = require('../shared/request.cjs');
  return JTR_RECORD !== '0' && debugPort === undefined && !isCollecting();
}

function watchDatabases() {
  /** @type {any} */
  const sqlite = require('node:sqlite');
  const { DatabaseSync } = sqlite;
  /** @param {any} target @param {any[]} args @param {any} subclass @returns {object} */
  function construct(target, args, subclass) {
    const caller = new Caller(construct);
    const path = args[0] !== ':memory:' && guarded(() => pathOf(args[0]));
    if (String(args[0]).startsWith('file:') && typeof args[0] === 'string')
      use('incomplete', 'opened a database by its URI', caller);
    else if (path) for (const file of [path, `${path}-wal`]) use('read', file, caller);
    return Reflect.construct(target, args, subclass);
  }
  sqlite.DatabaseSync = new Proxy(DatabaseSync, { construct });
  watch(DatabaseSync.prototype, ['exec', 'prepare', 'loadExtension'], ({ name, args, caller }) => {
    if (name === 'loadExtension' || /\battach\b/i.test(args[0]))
      use('incomplete', 'had SQLite open another file', caller);
  });
}

/** Node asks for each module's real path, and finding out who asks would be slow. @param {string} path @param {string} name of the call */
function isResolversProbe(path, name) {
  if (settings.resolutions === 0) return false;
  if (name === 'realpathSync') return IN_PACKAGE.test(path) || !path.includes('node_modules');
  return !settings.memory && IN_PACKAGE.test(path);
}

/** @type {import('./files.cjs').Listener} */
function noteFileUse(kind, path, { name, caller }, target) {
  if (kind === 'read' && path === settings.loadedPath) return;
  if (settings.options.innards?.test(path)) return;
  if (kind === 'linked') owner()?.addLink(path, String(target));
  else if (settings.readsShowImports && kind === 'read' && caller.isModuleLoader)
    use('modules', path, caller);
  else if (kind === 'probed' && isResolversProbe(path, name)) owner()?.add(kind, path);
  else if (owner()?.isOfTool && /^l?stat/.test(name)) use('probed', path, caller);
  else use(kind, path, caller);
}

function watchFiles() {
  onFileUse((kind, path, call, target) => guarded(() => noteFileUse(kind, path, call, target)));
  whenAskedFor(['fs/promises'], observePromises);
  const { get, ...descriptor } = Object.getOwnPropertyDescriptor(fs, 'promises') ?? {};
  /** @type {any} */
  const { moduleLoadList } = process;
  // Loading it takes Node 20 several milliseconds, which most test files are spared.
  if (get && moduleLoadList?.includes('NativeModule internal/fs/promises') === false) {
    const getObserved = () => {
      noteBuiltin('fs/promises');
      return get.call(fs);
    };
    Object.defineProperty(fs, 'promises', { ...descriptor, get: getObserved });
  } else noteBuiltin('fs/promises');
  whenAskedFor(['sqlite'], watchDatabases);
  for (const name of ['wasi', 'ffi'])
    whenAskedFor([name], () => Recording.spoilAll(`loaded node:${name}`));
  watch(process, ['loadEnvFile', 'chdir'], ({ name, args: [path = '.env'], caller }) =>
    use(name === 'chdir' ? 'probed' : 'read', pathOf(path) ?? resolve('.env'), caller),
  );
  watch(process, ['dlopen'], ({ args: [, path], caller }) => {
    if (HELPERS.test(packageOf(String(path))) || isByTool(caller)) return;
    const reason = `loaded the native add-on ${basename(String(path))}`;
    owner()?.markIncomplete(reason);
    settings.memory?.creditTo(String(path), 'incomplete', reason);
  });
}

/** @param {import('./owners.cjs').Options} options */
function start(options) {
  settings.options = options;
  if (options.remembers) settings.memory = require('./memory.cjs');
  if (isStarted) return;
  isStarted = true;
  observeAll(() => {
    // First, as Node's loader for imports keeps some functions of `fs` as it finds them.
    watchFiles();
    watchNetwork();
    watchChildren();
    watchVariables();
    if (!watchModules()) Recording.spoilAll('ran on a Node that jtr cannot observe');
  });
}

/** For what was loaded before `start`. @param {InstanceType<typeof Recording>} recording */
function addLoadedModules(recording) {
  for (const path of Object.keys(require.cache)) recording.add('modules', path);
}

/**
 * For a recording that begins in a preload: adds what Node read before it.
 * @param {InstanceType<typeof Recording>} recording
 */
function addStartUp(recording) {
  process.execArgv.forEach((flag, at, flags) => {
    if (flag === '--experimental-default-config-file')
      recording.add('read', resolve('node.config.json'));
    const path =
      FILE_FLAG.test(flag) && (flag.includes('=') ? flag.replace(FILE_FLAG, '') : flags[at + 1]);
    if (path) recording.add('read', resolve(path));
  });
  addLoadedModules(recording);
  // The preloads of Yarn and of tsx's command read nothing of the project's as they load.
  const earlier = Object.keys(require.cache).find(
    (path) => !isOwnFile(path) && !basename(path).startsWith('.pnp.') && packageOf(path) !== 'tsx',
  );
  if (earlier)
    recording.markIncomplete(`preloaded ${basename(earlier)} before jtr could observe it`);
}

/** @type {typeof import('./memory.cjs').inherit} */
const inherit = (recording, shared) => settings.memory?.inherit(recording, shared);

module.exports = {
  addLoadedModules,
  addStartUp,
  during,
  follow,
  inherit,
  isWanted,
  observeVariables,
  owner,
  Recording,
  setOwner,
  start,
};
