// Observes which variables are read, in `process.env` or in a copy of it.
const { isMap, isProxy } = require('node:util').types;
const { Caller, isObserving, observe, packageOf, unobserved } = require('./calls.cjs');
const { noteBuiltin, whenLoaded } = require('./modules.cjs');
const { guarded, isByTool, owner, settings, use, watch } = require('./owners.cjs');

/** These describe the terminal or name the CI service. They differ between runs that share results. */
const DISPLAY =
  /^(TERM(INAL_EMULATOR|_PROGRAM(_VERSION)?|INUS_SUBLIME)?|COLORTERM|COLUMNS|LINES|TMUX|WT_SESSION|ConEmuTask|VTE_VERSION|VSCODE_.*|(FORCE|NO)_(COLOR|HYPERLINK)|NODE_DISABLE_COLORS|CI_NAME|GITHUB_.*|GITEA_ACTIONS|GITLAB_CI|TRAVIS|CIRCLECI|APPVEYOR|BUILDKITE|DRONE|NETLIFY|TF_BUILD|AGENT_NAME|TEAMCITY_VERSION|_|PWD|OLDPWD|SHLVL)$/;
/** Unlike the others, these colour text that goes to no terminal. */
const FORCES_COLOR = /^(FORCE|NO)_|^NODE_DISABLE/;
const DETECTS_TERMINAL = /^(supports-(color|hyperlinks)|chalk|is-unicode-supported|yargs.*)$/;
// Node sets these for its own processes.
const OF_NODE =
  /^(NODE_(TEST_.*|V8_COVERAGE|COMPILE_CACHE.*|CHANNEL_.*|UNIQUE_ID)|WATCH_REPORT_DEPENDENCIES)$/;
// These hand the variables to a process or thread, which says for itself what it reads.
const PASSES_ON = /^node:(child_process|internal\/(worker|cluster\/primary|test_runner\/runner))$/;
// A shell changes these with each command, so they do not count in a copy of all variables.
const OF_SHELL = /^(_|OLDPWD|SHLVL)$/;
// Large messages must not be slow to send.
const MOST_SEARCHED = 100;

const { apply, deleteProperty, defineProperty, get, getOwnPropertyDescriptor, has, ownKeys, set } =
  Reflect;
/** @type {WeakMap<object, object>} */
const originals = new WeakMap();

/** @param {InstanceType<typeof Caller>} caller */
const isPassingOn = (caller) => PASSES_ON.test(caller.files[0] ?? '') || isByTool(caller);

/** @param {string} name @param {InstanceType<typeof Caller>} caller */
function isForDisplay(name, caller) {
  if (!DISPLAY.test(name)) return false;
  if (!caller.file) return true;
  if (isByTool(caller)) return !settings.options.readsForOthers?.(caller);
  const isDetection =
    caller.files[0].startsWith('node:') || DETECTS_TERMINAL.test(packageOf(caller.file));
  return isDetection && !FORCES_COLOR.test(name);
}

/** @param {InstanceType<typeof Caller>} caller */
function noteNames(caller) {
  // Nearly every project loads this package, which looks for its own options among the names.
  if (packageOf(caller.file) !== 'debug') use('variableNames', '', caller);
  else for (const prefix of ['DEBUG_', 'debug_']) use('variablePrefixes', prefix, caller);
}

/** @template {object} T @param {T} variables @returns {T} */
function observeVariables(variables) {
  if (originals.has(variables)) return variables;
  /** @type {WeakMap<object, Set<string | symbol>>} by owner */
  const assigned = new WeakMap();
  /** An enumeration asks about each of these in turn, which tells it nothing more. @type {(string | symbol)[]} */
  let enumerated = [];
  /** The same for the values, while a copy is made. @type {(string | symbol)[]} */
  let copied = [];
  let isCopyPassedOn = false;
  /** Who has enumerated them. @type {InstanceType<typeof Caller> | undefined} */
  let enumerator;

  /** @param {string | symbol} name @param {Function} trap */
  function noteRead(name, trap) {
    if (typeof name !== 'string' || !isObserving()) return;
    const isCopy = copied.at(-1) === name && copied.pop();
    if (OF_NODE.test(name)) return;
    const recording = owner();
    const isKnown = !recording || recording.has('variables', name);
    if (isKnown && !settings.memory?.wants('variables', name)) return;
    if (recording && assigned.get(recording)?.has(name)) return;
    if (name in Object.prototype || name === 'toJSON' || name === 'then') return;
    // A value that is read right after its name came up is read by the same spread or loop.
    const isSameCall = isCopy && copied.length > 0 && copied.length === enumerated.length;
    if (isSameCall && isCopyPassedOn) return;
    const caller = (isSameCall && enumerator) || new Caller(trap);
    guarded(() => {
      if (isCopy && (isCopyPassedOn ? isPassingOn(caller) : OF_SHELL.test(name))) return;
      if (!isForDisplay(name, caller)) use('variables', name, caller);
    });
  }

  /** @param {string | symbol} name */
  function noteAssignment(name) {
    const recording = isObserving() && owner();
    if (recording) assigned.set(recording, (assigned.get(recording) ?? new Set()).add(name));
  }

  /** @type {Required<Pick<ProxyHandler<T>, 'get' | 'has' | 'getOwnPropertyDescriptor' | 'ownKeys'>> & ProxyHandler<T>} */
  const traps = {
    get(target, name) {
      noteRead(name, traps.get);
      return get(target, name);
    },
    has(target, name) {
      noteRead(name, traps.has);
      return has(target, name);
    },
    getOwnPropertyDescriptor(target, name) {
      if (enumerated.at(-1) === name) enumerated.pop();
      else noteRead(name, traps.getOwnPropertyDescriptor);
      return getOwnPropertyDescriptor(target, name);
    },
    ownKeys(target) {
      const names = ownKeys(target);
      const caller = new Caller(traps.ownKeys);
      enumerated = [...names].reverse();
      copied = [];
      guarded(() => {
        if (!isObserving()) return;
        copied = [...enumerated];
        isCopyPassedOn = isPassingOn(caller);
        enumerator = caller;
        if (!isCopyPassedOn) noteNames(caller);
      });
      return names;
    },
    set(target, name, value, receiver) {
      // An object that only inherits from the variables gets a property of its own.
      if (receiver !== observed) return set({}, name, value, receiver);
      noteAssignment(name);
      return set(target, name, value);
    },
    defineProperty(target, name, descriptor) {
      noteAssignment(name);
      return defineProperty(target, name, descriptor);
    },
    deleteProperty(target, name) {
      noteAssignment(name);
      return deleteProperty(target, name);
    },
  };
  const observed = new Proxy(variables, traps);
  originals.set(observed, variables);
  return observed;
}

/**
 * V8 cannot clone a proxy. Returns the value with a plain copy in place of observed variables, which
 * counts as reading them all.
 * @param {any} value @param {InstanceType<typeof Caller>} caller @returns {any}
 */
function cloneable(value, caller, seen = new Set()) {
  if (typeof value !== 'object' || value === null) return value;
  if (originals.has(value)) {
    use('variablePrefixes', '', caller);
    return unobserved(() => ({ ...value }));
  }
  if (seen.has(value) || seen.size >= MOST_SEARCHED || isProxy(value)) return value;
  seen.add(value);
  if (isMap(value) && value.size <= MOST_SEARCHED) {
    const entries = [...Map.prototype.entries.call(value)];
    const replaced = cloneable(entries, caller, seen);
    return replaced === entries ? value : new Map(replaced);
  }
  const isList = Array.isArray(value) && value.length <= MOST_SEARCHED;
  if (!isList && Object.prototype.toString.call(value) !== '[object Object]') return value;
  let copy = value;
  for (const key of Object.keys(value)) {
    const inner = getOwnPropertyDescriptor(value, key)?.value;
    const replaced = cloneable(inner, caller, seen);
    if (!Object.is(replaced, inner))
      copy = Object.assign(isList ? [] : {}, copy, { [key]: replaced });
  }
  return copy;
}

/** Searching each message would be slow, so only one that is refused is searched. @param {any} holder @param {string} name */
function cloneAgainIfRefused(holder, name) {
  /** @param {Function} original @param {unknown} target @param {any[]} args */
  function clone(original, target, args) {
    try {
      return apply(original, target, args);
    } catch (error) {
      const isRefused = /** @type {any} */ (error)?.name === 'DataCloneError';
      const plain = isRefused && guarded(() => cloneable(args[0], new Caller(clone)));
      if (!plain || plain === args[0]) throw error;
      return apply(original, target, [plain, ...args.slice(1)]);
    }
  }
  holder[name] = new Proxy(holder[name], { apply: clone });
}

/** @param {Parameters<import('./calls.cjs').Listener>[0]} call */
function beforeClone({ name, args, caller }) {
  const at = name === 'setEnvironmentData' ? 1 : 0;
  if (args.length > at) args[at] = guarded(() => cloneable(args[at], caller)) ?? args[at];
}

/** These two read variables outside JavaScript. */
function watchFolderNames() {
  watch(require('node:os'), ['homedir', 'tmpdir'], ({ name, caller }) => {
    if (isByTool(caller)) return;
    const names = name === 'homedir' ? ['HOME', 'USERPROFILE'] : ['TMPDIR', 'TMP', 'TEMP'];
    for (const variable of names) use('variables', variable, caller);
  });
}

function watchVariables() {
  process.env = observeVariables(process.env);
  const threads = require('node:worker_threads');
  cloneAgainIfRefused(globalThis, 'structuredClone');
  cloneAgainIfRefused(threads.MessagePort.prototype, 'postMessage');
  observe(threads, ['setEnvironmentData'], beforeClone);
  // A process with the advanced serialization sends its messages through this.
  whenLoaded('v8', () =>
    observe(require('node:v8').Serializer.prototype, ['writeValue'], beforeClone),
  );
  if (process.send) noteBuiltin('v8');
  watchFolderNames();
}

module.exports = { cloneable, observeVariables, watchVariables };
