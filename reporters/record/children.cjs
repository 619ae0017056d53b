// Follows the Node processes and the threads that an owner starts. Each loads part.cjs first, and
// reports for itself. Any other process makes the recording incomplete.
const { closeSync, openSync, readSync } = require('node:fs');
const Module = require('node:module');
const { basename, join, resolve } = require('node:path');
const threads = require('node:worker_threads');
const channel = require('../shared/channel.cjs');
const { Caller, unobserved } = require('./calls.cjs');
const hooks = require('./hooks.cjs');
const { noteBuiltin, whenLoaded } = require('./modules.cjs');
const { guarded, HELPERS, owner, settings, use, watch } = require('./owners.cjs');
const { pathOf } = require('./paths.cjs');
const { Recording } = require('./recording.cjs');
const { cloneable } = require('./variables.cjs');

const PART = join(__dirname, 'part.cjs');
const { execPath } = process;
const { getEnvironmentData, setEnvironmentData } = threads;
const { stringify } = JSON;
// With these flags Node would refuse the preload, or pass it on to another program.
const UNFOLLOWED =
  /^--(experimental-)?(permission|policy|run|watch(-path)?|build-snapshot|snapshot-blob)(=|$)/;
// Words with no expansion, redirection or second command.
const PLAIN_COMMAND = /^(?:[\w ./:=@,+-]|"[^"$`\\%]*"|'[^']*')+$/;
const MOST_MADE_CHARACTERS = 8000;

// Process ids are used again, so the time is part of a name.
const partPrefix = `${process.pid}.${threads.threadId}.${process.hrtime.bigint()}`;
let parts = 0;

/**
 * @typedef {object} Assignment what a process or thread needs to report
 * @property {string} part
 * @property {string | undefined} channel
 * @property {string} version of Node
 * @property {[string, string][]} made
 * @property {string} [importsChannel] for the thread of the hooks: where it hears what is imported
 * @property {string} [nodeOptions] as they were meant to be
 */

/** @param {InstanceType<typeof Caller>} [caller] @returns {Assignment} */
function assignPart(caller) {
  const part = `${partPrefix}.${parts++}`;
  if (caller) use('awaits', part, caller);
  else owner()?.add('awaits', part);
  const made = owner()?.made ?? [];
  return {
    part,
    channel: channel.address(),
    version: process.version,
    made: stringify(made).length < MOST_MADE_CHARACTERS ? made : [],
  };
}

/** A loader's command starts the program that it is given, so that is followed. @param {InstanceType<typeof Caller>} caller */
const isOwnChild = (caller) =>
  caller.isIn(HELPERS) ||
  (!settings.options.hasNoWorkers && caller.isIn(settings.options.packages));

/** @param {string} path */
function startsNode(path) {
  let descriptor;
  try {
    descriptor = openSync(path, 'r');
    const start = Buffer.alloc(128);
    readSync(descriptor, start);
    return /^#! ?(\/usr\/bin\/env |\S*\/)node\r?\n/.test(start.toString('latin1'));
  } catch {
    return false;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** The program and arguments of a shell's command, if that is all it has. @param {string} command */
function wordsOf(command) {
  const words = command.match(/(?:[^\s"']|"[^"]*"|'[^']*')+/g) ?? [];
  if (!PLAIN_COMMAND.test(command)) return ['a shell'];
  const plain = words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
  const program = plain.findIndex((word) => !/^(?!NODE_OPTIONS)\w+=/.test(word));
  return plain.slice(program);
}

/**
 * The variables to add to those of a new process, if it is to be followed.
 * @param {string[]} words @param {any} options @param {string | undefined} nodeOptions
 * @param {InstanceType<typeof Caller>} caller
 */
function variablesFor(words, options, nodeOptions, caller) {
  if (!owner() || isOwnChild(caller) || settings.options.ignores?.('awaits', '', caller))
    return undefined;
  const isShell = /^(ba|da|z)?sh$/.test(basename(words[0])) && words[1] === '-c';
  const [program = '', ...args] = isShell ? wordsOf(words[2] ?? '') : words;
  const path = resolve(pathOf(options?.cwd) ?? '', program);
  const isNode = program === execPath || /^node(\.exe)?$/.test(program);
  const isScript = !isNode && program.includes('/') && startsNode(path);
  const canFollow =
    (isNode || isScript) &&
    channel.isOpen() &&
    (options?.uid ?? options?.gid ?? undefined) === undefined &&
    ![...args, ...(nodeOptions?.split(' ') ?? [])].some((word) => UNFOLLOWED.test(word));
  if (!canFollow) {
    use('incomplete', `started ${basename(program)}`, caller);
    return undefined;
  }
  if (isScript) use('read', path, caller);
  if (options?.cwd) use('probed', pathOf(options.cwd) ?? path, caller);
  const preload = `--require ${stringify(PART.replaceAll('\\', '/'))}`;
  return {
    JTR_PART: stringify({ ...assignPart(caller), nodeOptions }),
    NODE_OPTIONS: nodeOptions ? `${preload} ${nodeOptions}` : preload,
  };
}

/** Every asynchronous start comes through here. @type {import('./calls.cjs').Listener} */
function beforeSpawn({ args: [options], caller }) {
  if (options.serialization === 'advanced') noteBuiltin('v8');
  /** @type {string[]} */
  const pairs = options.envPairs;
  const nodeOptions = pairs.find((pair) => pair.startsWith('NODE_OPTIONS='))?.slice(13);
  const words = [options.file, ...options.args.slice(1)];
  const added = variablesFor(words, options, nodeOptions, caller);
  if (!added) return;
  options.envPairs = [
    ...pairs.filter((pair) => !/^(NODE_OPTIONS|JTR_PART)=/.test(pair)),
    ...Object.entries(added).map(([name, value]) => `${name}=${value}`),
  ];
}

/** @type {import('./calls.cjs').Listener} */
function beforeSpawnSync({ name, args, caller }) {
  const hasList = name !== 'execSync' && (Array.isArray(args[1]) || (!args[1] && args.length > 2));
  const at = hasList ? 2 : 1;
  const options = args[at] ?? {};
  if (typeof args[0] !== 'string' || typeof options !== 'object') return;
  const words = [args[0], ...((hasList && args[1]) || [])].map(String);
  const shell = typeof options.shell === 'string' ? options.shell : 'sh';
  const usesShell = name === 'execSync' || options.shell;
  /** @type {NodeJS.ProcessEnv} */
  const env = {};
  const given = options.env || process.env;
  // Node takes inherited variables too.
  for (const key in given) env[key] = given[key];
  const command = usesShell ? [shell, '-c', words.join(' ')] : words;
  const added = variablesFor(command, options, env.NODE_OPTIONS, caller);
  if (added) args[at] = { ...options, env: { ...env, ...added } };
}

/** A thread gets a copy of this as it is made. @template T @param {unknown} assignment @param {() => T} make */
function withAssignment(assignment, make) {
  const previous = getEnvironmentData(PART);
  setEnvironmentData(PART, /** @type {any} */ (assignment));
  try {
    return make();
  } finally {
    setEnvironmentData(PART, previous);
  }
}

/** @param {any} target @param {any[]} args @param {any} subclass @returns {object} */
function constructWorker(target, args, subclass) {
  /** @param {any[]} given */
  const construct = (given) => Reflect.construct(target, given, subclass);
  const caller = new Caller(constructWorker);
  const [entry, given = {}] = args;
  const assignment =
    given && owner() && !isOwnChild(caller) && guarded(() => unobserved(() => assignPart(caller)));
  return withAssignment(assignment || undefined, () => {
    const workerData = cloneable(given?.workerData, caller);
    const options = Object.is(workerData, given?.workerData) ? given : { ...given, workerData };
    const inherits = settings.options.isPreloaded && !options?.execArgv && !options?.env;
    if (!assignment || inherits) return construct([entry, options]);
    try {
      const execArgv = [`--require=${PART}`, ...(options.execArgv ?? process.execArgv)];
      return construct([entry, { ...options, execArgv }]);
    } catch (error) {
      // A thread may inherit flags that it cannot be given. If it then stays silent, jtr sees that.
      if (/** @type {any} */ (error)?.code !== 'ERR_WORKER_INVALID_EXEC_ARGV') throw error;
      return construct([entry, options]);
    }
  });
}

/** @type {Assignment | undefined} */
let loaderThread;

/** Node runs all hooks for imports in one thread, which it makes by itself. */
function awaitLoaderThread() {
  if (!loaderThread && settings.memory) {
    // All files depend on that thread, but not on the modules that it loads for one of them.
    const imports = new threads.BroadcastChannel(partPrefix).unref();
    settings.onImport = (path) => imports.postMessage(path);
  }
  loaderThread ??= { ...assignPart(), importsChannel: partPrefix };
  setEnvironmentData(PART, /** @type {any} */ (loaderThread));
  owner()?.add('awaits', loaderThread.part);
  settings.memory?.creditToAll('awaits', loaderThread.part);
}

function watchProcesses() {
  const childProcess = require('node:child_process');
  /** @type {any} */
  const { prototype } = childProcess.ChildProcess;
  watch(prototype, ['spawn'], beforeSpawn);
  watch(childProcess, ['spawnSync', 'execSync', 'execFileSync'], beforeSpawnSync);
  if (!hooks.recordChildren.check(typeof prototype.spawn === 'function'))
    Recording.spoilAll('ran on a Node that jtr cannot observe');
}

function watchChildren() {
  whenLoaded('child_process', watchProcesses);
  watch(process, ['execve'], ({ caller }) => use('incomplete', 'replaced its process', caller));
  const Worker = new Proxy(threads.Worker, { construct: constructWorker });
  Worker.prototype.constructor = Worker;
  Object.assign(threads, { Worker });
  if (!settings.options.isLoader) {
    watch(Module, ['register'], ({ caller }) => {
      if (!caller.isIn(settings.options.packages)) awaitLoaderThread();
    });
    const flags = `${process.execArgv.join(' ')} ${process.env.NODE_OPTIONS ?? ''}`;
    if (/(^| )--(experimental-)?loader\b/.test(flags)) awaitLoaderThread();
  }
}

module.exports = { watchChildren };
