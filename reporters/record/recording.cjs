// The names of what one owner has used, and the `inputs` frames that say so; see docs/reporters.md.
const { existsSync, statSync } = require('node:fs');
const { dirname, sep } = require('node:path');
const { send } = require('../shared/channel.cjs');
const { isOwnFile, unobserved } = require('./calls.cjs');

/**
 * @typedef {'modules' | 'read' | 'probed' | 'listed' | 'written' | 'created'} PathList
 * @typedef {PathList | 'absent' | 'older' | 'typed' | 'globs' | 'specifiers' | 'variables' | 'variablePrefixes' | 'variableNames' | 'incomplete' | 'awaits'} List
 * @typedef {{ file?: string, project?: string, part?: string }} Place
 */

const PATH_LISTS = new Set(['modules', 'read', 'probed', 'listed', 'written', 'created']);
const SYSTEM_PATH = /^\/(proc|dev)(\/|$)/;
const MOST_LINKS = 40;
const INSTALLED = /[\\/]node_modules[\\/]/;
const { execPath } = process;
let startedAt = Date.now();
const { JTR_REQUEST } = process.env;
const privateFolder = JTR_REQUEST ? dirname(JTR_REQUEST) + sep : undefined;

/** @param {string} path */
const isOutOfScope = (path) =>
  isOwnFile(path) || SYSTEM_PATH.test(path) || (privateFolder && path.startsWith(privateFolder));

/** @param {List} list @param {string[]} names */
function valueInFrame(list, names) {
  if (list === 'variableNames') return true;
  return list === 'incomplete' ? names[0] : names;
}

/** Many owners load the same modules. @type {Set<string>} */
const presentModules = new Set();

/** @param {List} list @param {string} name */
function isAbsent(list, name) {
  if (!PATH_LISTS.has(list) || list === 'written') return false;
  if (list === 'modules' && presentModules.has(name)) return false;
  if (!unobserved(() => existsSync(name))) return true;
  if (list === 'modules') presentModules.add(name);
  return false;
}

/** Whether the file is as it was when this thread began; undefined if it is gone. @param {string} path */
function isOlder(path) {
  try {
    const status = unobserved(() => statSync(path));
    return status.isFile() && status.ctimeMs < startedAt;
  } catch {
    return undefined;
  }
}

/** @type {string | undefined} */
let flawOfAll;
/** Those of a part or a job, which go on after they are finished. @type {Set<Recording>} */
const finished = new Set();

class Recording {
  #place;
  /** @type {Map<List, Set<string>>} */
  #lists = new Map();
  /** @type {Map<string, string>} the paths that the owner has made, with the target of a link */
  #made = new Map();
  isFinished = false;
  /** Whether `stat` counts as a probe only. */
  isOfTool = false;
  /** Whether the tests have run, so that none of them has seen what is written now. */
  isTearingDown = false;

  /** @param {Place} [place] `{}` for the job's shared inputs. Without one, nothing is sent. */
  constructor(place) {
    this.#place = place;
  }

  /** For a resolver or a transformer, which calls `stat` to find a file and then reads what it needs. */
  static ofTool() {
    return Object.assign(new Recording(), { isOfTool: true });
  }

  /** @param {List} list @param {string} name */
  has(list, name) {
    return this.#lists.get(list)?.has(name) ?? false;
  }

  /** @param {List} list @returns {Iterable<string>} */
  names(list) {
    return this.#lists.get(list) ?? [];
  }

  /**
   * The name that a use counts for, if it is an input at all. What the owner made is none, but a link
   * that it made may lead to one.
   * @param {List} list @param {string} name @returns {string | undefined}
   */
  inputFor(list, name, links = 0) {
    if (list === 'variables' && name.startsWith('JTR_')) return undefined;
    if (!PATH_LISTS.has(list)) return name;
    if (isOutOfScope(name) || links > MOST_LINKS) return undefined;
    if (this.#made.size === 0) return name;
    for (let end = name.length; end > 0; end = name.lastIndexOf(sep, end - 1)) {
      const target = this.#made.get(name.slice(0, end));
      if (target === '') return undefined;
      if (target) return this.inputFor(list, target + name.slice(end), links + 1);
    }
    return name;
  }

  /** @param {List} list @param {string} name a path must be absolute */
  add(list, name) {
    const input = this.inputFor(list, name);
    if (input === undefined) return;
    const isMade = list === 'created' || list === 'written';
    const wasProbed = isMade && (this.has('read', input) || this.has('probed', input));
    if (list === 'created' && wasProbed) {
      if (this.has('absent', input) && !this.has(list, input)) this.#made.set(input, '');
      return;
    }
    if (list === 'written') {
      this.#made.set(input, '');
      if (wasProbed || this.has('modules', input) || this.isTearingDown) return;
      this.#noteOlder(input + sep);
    }
    if (list === 'awaits' && !this.has(list, input)) this.#noteOlder('');
    this.#insert(list, input);
  }

  /**
   * A file that has been read stays an input when a child overwrites it, or its folder is replaced.
   * @param {string} start of the paths that may be written from now on
   */
  #noteOlder(start) {
    for (const path of [...this.names('read'), ...this.names('modules')]) {
      const isOpen = path.startsWith(start) && !INSTALLED.test(path) && !this.has('older', path);
      // A mock of the file system hides the modules.
      if (isOpen && (isOlder(path) ?? (start && this.has('modules', path))))
        this.#insert('older', path);
    }
  }

  /** @param {List} list @param {string} name */
  #insert(list, name, isFirstSight = true) {
    const names = this.#lists.get(list) ?? new Set();
    if (names.has(name)) return;
    if (isFirstSight && isAbsent(list, name)) this.#insert('absent', name);
    this.#lists.set(list, names.add(name));
    if (this.isFinished) this.#send({ [list]: valueInFrame(list, [name]) });
  }

  /** @param {string} path of a link that the owner makes @param {string} target */
  addLink(path, target) {
    this.#made.set(path, target);
  }

  /** What the owner has made so far, for a process that it starts. */
  get made() {
    return [...this.#made];
  }

  /** @param {string} reason a short clause, such as "started git" */
  markIncomplete(reason) {
    this.add('incomplete', reason);
  }

  /** For a process that has waited for its run. */
  static beginRun() {
    startedAt = Date.now();
  }

  /** Spares the look at whether a module that Node has found is there. @param {string} path */
  static notePresent(path) {
    presentModules.add(path);
  }

  /** Makes every recording of this thread incomplete. @param {string} reason */
  static spoilAll(reason) {
    flawOfAll = reason;
    for (const recording of finished) recording.markIncomplete(reason);
  }

  /** @param {Recording | Record<string, unknown>} other a recording, or its JSON */
  absorb(other) {
    const lists = other instanceof Recording ? other.toJSON() : other;
    for (const [key, value] of Object.entries(lists)) {
      const list = /** @type {List} */ (key);
      // What the other wrote, this owner may find there already.
      if (list === 'written') continue;
      for (const name of Array.isArray(value) ? value : [list === 'incomplete' ? value : '']) {
        const input = this.inputFor(list, name);
        // The other has said which paths were absent when they were used.
        if (input !== undefined) this.#insert(list, input, input !== name);
      }
    }
  }

  toJSON() {
    /** @type {Record<string, unknown>} */
    const lists = flawOfAll ? { incomplete: flawOfAll } : {};
    for (const [list, all] of this.#lists) {
      const saysLess = list === 'read' || list === 'probed';
      const names = saysLess ? [...all].filter((path) => !this.has('modules', path)) : [...all];
      if (names.length > 0) lists[list] = valueInFrame(list, names);
    }
    return lists;
  }

  /** Sends all names. From then on each new one is sent at once, so a process may be killed. */
  finish() {
    this.isFinished = true;
    if (this.#place && !this.#place.file) finished.add(this);
    const isShared = !this.#place?.file && !this.#place?.part;
    this.#send({ ...this.toJSON(), ...(isShared && { runtime: execPath }), last: true });
  }

  /** @param {object} lists */
  #send(lists) {
    if (this.#place) send({ type: 'inputs', ...this.#place, ...lists });
  }
}

module.exports = { Recording };
