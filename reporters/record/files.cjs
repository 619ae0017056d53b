// Observes every way to the file system, and says what each call learns about which path.
const fs = require('node:fs');
const { dirname, join, resolve } = require('node:path');
const { observe } = require('./calls.cjs');
const { cwd, pathOf, textOf } = require('./paths.cjs');

/**
 * @typedef {import('./owners.cjs').Caller} Caller
 * @typedef {'read' | 'probed' | 'listed' | 'written' | 'created' | 'linked'} Use
 * @typedef {(use: Use, path: string, call: { name: string, caller: Caller }, target?: string) => void} Listener
 * @typedef {(use: Use, path: string | undefined, target?: string) => void} Say
 */

// Taken now, before a test can mock them.
const { existsSync, readdirSync, statSync } = fs;
const { O_CREAT, O_RDWR, O_WRONLY, O_TRUNC, O_EXCL } = fs.constants;
const { then } = Promise.prototype;
const GLOB_SYNTAX = /[*?[\]{}()!]/;

/** @type {Listener[]} */
const listeners = [];

/** @param {string} path */
function entriesOf(path) {
  try {
    return readdirSync(path, { withFileTypes: true });
  } catch {
    return undefined;
  }
}

/**
 * For a call that goes through a tree out of sight.
 * @param {Say} say @param {string | undefined} root
 * @param {{ depth?: number, readsFiles?: boolean }} how
 */
function walk(say, root, { depth = Number.POSITIVE_INFINITY, readsFiles = false }) {
  const seen = new Set();
  /** @param {string} path @param {number} levels */
  const visit = (path, levels) => {
    const entries = entriesOf(path);
    if (!entries) {
      say(readsFiles ? 'read' : 'probed', path);
      return;
    }
    say('listed', path);
    // A link may lead back up.
    const { dev, ino } = statSync(path, { bigint: true });
    if (levels <= 1 || seen.has(`${dev} ${ino}`)) return;
    seen.add(`${dev} ${ino}`);
    for (const entry of entries)
      if (readsFiles || !entry.isFile()) visit(join(path, entry.name), levels - 1);
  };
  if (root) visit(root, depth);
}

/** @param {Say} say @param {unknown} pattern @param {string} base */
function walkGlob(say, pattern, base) {
  const parts = String(pattern).split(/[\\/]/);
  const first = parts.findIndex((part) => GLOB_SYNTAX.test(part));
  if (first < 0) return say('probed', resolve(base, String(pattern)));
  const rest = parts.slice(first).join('/');
  const ups = rest.match(/\.\./g) ?? [];
  const root = resolve(base, parts.slice(0, first).concat('').join('/'), ...ups);
  const isDeep = rest.includes('**') || ups.length > 0;
  return walk(say, root, isDeep ? {} : { depth: parts.length - first });
}

/** A write fails without its folder. @param {Say} say @param {string | undefined} path */
function replace(say, path) {
  if (path) say('probed', dirname(path));
  say('written', path);
}

/** A folder that is there already keeps its entries. @param {Say} say @param {string | undefined} path */
const create = (say, path) => say(path && existsSync(path) ? 'probed' : 'written', path);

/** @param {Say} say @param {string | undefined} path @param {unknown} flags */
function open(say, path, flags) {
  const bits = typeof flags === 'number' ? flags : 0;
  const letters = typeof flags === 'string' ? flags : '';
  if (letters.includes('x') || bits & O_EXCL) {
    say('probed', path);
    create(say, path);
  } else if (letters.includes('w') || (bits & O_TRUNC && bits & (O_WRONLY | O_RDWR)))
    replace(say, path);
  else if (path && (letters.includes('a') || bits & O_CREAT) && !existsSync(path)) {
    say('probed', dirname(path));
    say('created', path);
  } else say(/^s?as?$/.test(letters) || bits & O_WRONLY ? 'probed' : 'read', path);
}

/** @typedef {(say: Say, path: string | undefined, args: any[]) => unknown} Meaning */

/** What each function does, by the names that it has without `Sync`. @type {Record<string, Meaning>} */
const MEANINGS = {
  'readFile openAsBlob stat lstat readlink truncate watchFile': (say, path) => say('read', path),
  'exists access realpath native statfs chmod lchmod chown lchown utimes lutimes': (say, path) =>
    say('probed', path),
  'readdir opendir watch': (say, path, [, options]) =>
    options?.recursive ? walk(say, path, {}) : say('listed', path),
  glob(say, _, [patterns, options]) {
    for (const pattern of [patterns].flat()) walkGlob(say, pattern, pathOf(options?.cwd) ?? cwd());
  },
  open: (say, path, [, flags]) => open(say, path, flags),
  createReadStream: (say, path, [, options]) => open(say, path, options?.flags),
  createWriteStream: (say, path, [, options]) => open(say, path, options?.flags ?? 'w'),
  writeFile: (say, path, [, , options]) => open(say, path, options?.flag ?? 'w'),
  appendFile: (say, path, [, , options]) => open(say, path, options?.flag ?? 'a'),
  mkdir(say, path, [, options]) {
    if (options?.recursive) return say('created', path);
    if (path) say('probed', dirname(path));
    say('probed', path);
    return create(say, path);
  },
  'mkdtemp mkdtempDisposable'(say, _, args) {
    /** @param {any} made */
    const note = (made) => say('written', pathOf(made?.path ?? made));
    const callback = args.at(-1);
    if (typeof callback !== 'function') return note;
    args[args.length - 1] = (/** @type {unknown[]} */ ...results) => {
      note(results[1]);
      callback(...results);
    };
    return undefined;
  },
  'rm rmdir unlink'(say, path, [, options]) {
    if (!options?.force) say('probed', path);
    // A folder with entries outlasts the call, unless that is recursive.
    if (!options?.recursive && path && entriesOf(path)) say('listed', path);
    else say('written', path);
  },
  'copyFile link'(say, path, [, to, mode]) {
    say('read', path);
    open(
      say,
      pathOf(to),
      typeof mode === 'number' && mode & fs.constants.COPYFILE_EXCL ? 'wx' : 'w',
    );
  },
  'cp rename'(say, path, [, to]) {
    walk(say, path, { readsFiles: true });
    create(say, pathOf(to));
  },
  symlink(say, _, [target, at]) {
    const path = pathOf(at);
    if (path && existsSync(path)) say('probed', path);
    else if (path) say('linked', path, resolve(dirname(path), textOf(target) ?? ''));
  },
};

/** @type {Map<string, Meaning>} */
const meaningOf = new Map();
for (const [names, meaning] of Object.entries(MEANINGS))
  for (const name of names.split(' ')) meaningOf.set(name, meaning).set(`${name}Sync`, meaning);

/** @type {import('./calls.cjs').Listener} */
function onCall(call) {
  /** @type {Say} */
  const say = (use, path, target) => {
    if (path) for (const listener of listeners) listener(use, path, call, target);
  };
  try {
    const after = meaningOf.get(call.name)?.(say, pathOf(call.args[0]), call.args);
    if (typeof after !== 'function') return undefined;
    return (/** @type {any} */ result) =>
      result instanceof Promise ? Reflect.apply(then, result, [after, () => {}]) : after(result);
  } catch {
    // The current folder is gone, or the arguments are such that Node will refuse them.
    return undefined;
  }
}

const observePromises = () => void observe(fs.promises, [...meaningOf.keys()], onCall);

/**
 * Tells the listener of each use of a path. For `fs.promises`, call `observePromises` too.
 * @param {Listener} listener
 */
function onFileUse(listener) {
  if (listeners.push(listener) > 1) return;
  observe(fs, [...meaningOf.keys()], onCall);
  for (const owner of [fs.realpath, fs.realpathSync]) observe(owner, ['native'], onCall);
}

module.exports = { observePromises, onFileUse };
