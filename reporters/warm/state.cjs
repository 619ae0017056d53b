// The part of this process that a run can change and the next would see: globals, Node's own
// modules and classes, and the settings of the process.
const Module = require('node:module');
const { observe, unobserved } = require('../record/calls.cjs');

const { stringify } = JSON;
// A module, its class, the prototype.
const DEPTH = 3;
// Node keeps its own books in these.
const BOOKS = /^(_.*|moduleLoadList|env|exitCode|title|mainModule|report)$/;
const GETS_SETTING = /^get(Default(?!HighWater)|Servers$)/;
const IS_SETTING = /^(default[A-Z]|[A-Z_]+$|globalAgent)/;
const FRAMEWORK_GLOBAL = /^__vite|^Symbol\(.*(undici|jest|vite|signal-exit|rolldown)/i;
// Their properties of the global object are getters, which a walk does not call.
const LAZY_GLOBALS = ['Buffer', 'process', 'performance', 'TextEncoder', 'TextDecoder'];

/** @param {unknown} value @returns {value is Record<PropertyKey, any>} */
const isObject = (value) => Object(value) === value;

/** @param {any} object @param {PropertyKey} key @param {PropertyDescriptor} [old] */
function hasChanged(object, key, old) {
  const now = Object.getOwnPropertyDescriptor(object, key);
  if (old && now && Object.is(old.value, now.value) && old.get === now.get) return false;
  const name = String(key);
  if (object === globalThis) {
    const wasLazy = old?.get && now && !now.get;
    return !wasLazy && !FRAMEWORK_GLOBAL.test(name);
  }
  // An inherited method that was replaced and put back.
  if (!old && now?.value && now.value === Object.getPrototypeOf(object)?.[key]) return false;
  // Frameworks set these for each file.
  if (typeof key === 'symbol' || (object === Error && /stackTrace/i.test(name))) return false;
  return !BOOKS.test(name) || typeof old?.value === 'function';
}

class State {
  /** @type {Map<any, { name: string, properties: Map<PropertyKey, PropertyDescriptor> }>} */
  #objects = new Map();
  /** @type {[string, () => unknown, unknown][]} */
  #settings = [];
  #loaded = new Set(['fs', 'fs/promises', 'os', 'path', 'child_process', 'net', 'util', 'events']);
  #isTaken = false;
  /** @type {string | undefined} */
  #unreadable;

  constructor() {
    /** @param {{ args: any[] }} call */
    const onLoad = ({ args: [id] }) => {
      if (typeof id !== 'string' || !Module.isBuiltin(id) || this.#loaded.has(id)) return;
      this.#loaded.add(id);
      if (this.#isTaken) this.#addModule(id);
    };
    observe(Module, ['_load'], onLoad);
    if ('getBuiltinModule' in process) observe(process, ['getBuiltinModule'], onLoad);
  }

  /** @param {string} name @param {() => unknown} read */
  #addSetting(name, read) {
    this.#settings.push([name, read, read()]);
  }

  /** @param {string} name @param {unknown} object @param {number} depth */
  #add(name, object, depth) {
    if (!isObject(object) || depth === 0 || this.#objects.has(object)) return;
    const properties = new Map();
    this.#objects.set(object, { name, properties });
    for (const key of Reflect.ownKeys(object)) {
      const property = Object.getOwnPropertyDescriptor(object, key) ?? {};
      properties.set(key, property);
      if (typeof key !== 'string' || BOOKS.test(key) || FRAMEWORK_GLOBAL.test(key)) continue;
      const isPlainFunction = typeof property.value === 'function' && /^[a-z]/.test(key);
      if (!isPlainFunction) this.#add(`${name}.${key}`, property.value, depth - 1);
    }
  }

  /** @param {string} id */
  #addModule(id) {
    try {
      const exported = require(id);
      if (this.#objects.has(exported) || exported === Module) return;
      this.#add(id, exported, DEPTH);
      for (const [key, { set }] of Object.entries(Object.getOwnPropertyDescriptors(exported))) {
        const name = `${id}.${key}`;
        if (set && IS_SETTING.test(key)) this.#addSetting(name, () => exported[key]);
        if (GETS_SETTING.test(key)) this.#addSetting(name, () => stringify(exported[key]()));
      }
    } catch {
      this.#unreadable = id;
    }
  }

  /** Call it before the first test. Later calls do nothing. */
  take() {
    if (this.#isTaken) return;
    this.#isTaken = true;
    for (const name of LAZY_GLOBALS) this.#add(name, Reflect.get(globalThis, name), DEPTH);
    for (const id of [...this.#loaded]) this.#addModule(id);
    this.#add('globalThis', globalThis, DEPTH);
    this.#addSetting('process.stdout.write', () => process.stdout.write);
    this.#addSetting('process.stderr.write', () => process.stderr.write);
    this.#addSetting('the current folder', () => process.cwd());
    this.#addSetting('the umask', () => process.umask());
  }

  /**
   * Names something that is no longer as it was.
   * @param {(name: string, isNew: boolean) => boolean} [isIgnored]
   */
  change(isIgnored = () => false) {
    for (const [object, { name, properties }] of this.#objects) {
      const keys = Reflect.ownKeys(object);
      for (const key of keys.length < properties.size ? properties.keys() : keys) {
        if (!hasChanged(object, key, properties.get(key))) continue;
        const path = `${name}.${String(key)}`;
        if (!isIgnored(path, !properties.has(key))) return path;
      }
    }
    const changed = this.#settings.filter(([, read, old]) => !Object.is(read(), old));
    return this.#unreadable ?? changed.find(([name]) => !isIgnored(name, false))?.[0];
  }
}

/** The variables of the process, as they are when this is made. */
class Environment {
  #kept = unobserved(() => ({ ...process.env }));

  /** The names of those that are different now. */
  changes() {
    const now = unobserved(() => ({ ...process.env }));
    return Object.keys({ ...this.#kept, ...now }).filter((name) => now[name] !== this.#kept[name]);
  }

  /** @param {Environment} other @param {string[]} names whose values are to be the other's */
  copy(other, names) {
    for (const name of names) {
      if (name in other.#kept) this.#kept[name] = other.#kept[name];
      else delete this.#kept[name];
    }
  }

  restore() {
    unobserved(() => {
      for (const name of this.changes()) {
        if (name in this.#kept) process.env[name] = this.#kept[name];
        else delete process.env[name];
      }
    });
  }
}

module.exports = { Environment, State };
