// The one way in which injected code patches or reads a framework's private internals.
//
// A folder of reporters declares its hooks in its own `hooks.cjs`, where the tests find them:
//
//   module.exports = declareHooks('Jest', {
//     config: { internal: 'readConfigs', neededTo: 'choose the test files' },
//     console: { internal: 'console._log', fallback: 'output is not tied to its test' },
//     cache: { internal: '_cache', fallback: 'each run starts cold', isQuiet: true },
//     unchecked: { internal: '_uncheckedKeys', guardsSnapshots: true },
//   });
//
// Each declaration says what happens when the internal is missing:
//
//   neededTo         The run cannot be right. jtr shows an error, and `check` throws it.
//   fallback         The caller takes a slower or plainer way that is still right. jtr shows this
//                    text in a notice, unless the hook `isQuiet` because only speed is lost.
//   guardsSnapshots  In an update of part of a file, the same as `neededTo`. The caller must see to
//                    it that the throw keeps the framework from writing. In other runs the
//                    `fallback` applies, or nothing is said if there is none.
//   restarts         The process exits, and jtr starts another as it would for an untested version.
//                    There the other keys apply. Ask such a hook before any file has begun.
//
// Where the internal is used, the code asks its hook:
//
//   hooks.config.wrap(exports, 'readConfigs', (original) => function (...args) { ... });
//   if (hooks.cache.check(transformer._cache instanceof Map)) ...
//
// A patch can be in place and never be called. Where that matters, `check` later that it was.
// `report` is `check` without the throw, for when the harm is done or a throw would be lost.
//
// A process sends a `hook` frame when a hook first holds, and when it is first missing. jtr does not
// keep a process warm that missed one. With JTR_SHOW_HOOKS set, every frame becomes a notice.
// Code that cannot use channel.cjs passes `declareHooks` its own way to send a frame.
//
// jtr itself refuses to update part of a file past Runner.tested_version. To take other slow ways
// there, ask `isUntested()` of request.cjs, or RunnerRequest.is_untested in the adapter.
const channel = require('./channel.cjs');

// The recorder's hooks also serve processes that have no request.
const request = () => require('./request.cjs');
const showsAll = Boolean(process.env.JTR_SHOW_HOOKS);
/** @type {string | undefined} */
let firstMissing;

/**
 * @typedef {object} Declaration
 * @property {string} internal its name in the framework's source
 * @property {string} [neededTo] ends the sentence "jtr needs it to ..."
 * @property {string} [fallback] ends the sentence "..., so ..."
 * @property {boolean} [isQuiet]
 * @property {boolean} [guardsSnapshots]
 * @property {boolean} [restarts]
 */

class Hook {
  /** @type {Set<boolean>} */
  #reported = new Set();
  #framework;
  #send;

  /**
   * @param {string} framework @param {string} name @param {Declaration} declaration
   * @param {typeof channel.send} send
   */
  constructor(framework, name, declaration, send) {
    this.#framework = framework;
    this.#send = send;
    this.name = name;
    this.declaration = declaration;
  }

  /** @returns {{ error?: string, notice?: string, restart?: boolean }} */
  #describeLoss() {
    const { internal, neededTo, fallback, isQuiet, guardsSnapshots, restarts } = this.declaration;
    if (restarts && !request().isUntested()) return { restart: true };
    const cause = `jtr cannot hook into ${internal} in this version of ${this.#framework}`;
    if (neededTo) {
      const wayOut = `Update jtr, or use a version that it was tested with. \`jtr run --dry-run\` prints a command that needs no hook.`;
      return { error: `${cause}, and needs it to ${neededTo}. ${wayOut}` };
    }
    if (guardsSnapshots && request().isNarrowedUpdate()) {
      const wayOut = 'Update the whole file instead.';
      return { error: `${cause}, so it cannot keep the snapshots of other tests. ${wayOut}` };
    }
    return fallback && !isQuiet ? { notice: `${cause}, so ${fallback}.` } : {};
  }

  /** Reports whether the internal is there. @param {unknown} isPresent */
  report(isPresent) {
    const held = Boolean(isPresent);
    if (this.#reported.has(held)) return held;
    this.#reported.add(held);
    const { name } = this;
    const loss = held ? {} : this.#describeLoss();
    if (!held) firstMissing ??= this.declaration.internal;
    this.#send({ type: 'hook', name, held, ...loss });
    if (showsAll)
      this.#send({ type: 'notice', text: `Hook ${name} ${held ? 'took hold' : 'is missing'}.` });
    if (loss.restart) process.exit(1);
    return held;
  }

  /** The same, but throws if the run cannot do without it. @param {unknown} isPresent */
  check(isPresent) {
    if (this.report(isPresent)) return true;
    const { error } = this.#describeLoss();
    if (error) throw new Error(error);
    return false;
  }

  /**
   * Replaces a method. It counts as missing also if it cannot be replaced.
   * @param {any} owner @param {string | symbol} key @param {(original: any) => Function} replace
   */
  wrap(owner, key, replace) {
    const original = owner?.[key];
    return this.check(typeof original === 'function' && Reflect.set(owner, key, replace(original)));
  }
}

/**
 * @template {string} Name
 * @param {string} framework as people write it
 * @param {Record<Name, Declaration>} declarations
 */
function declareHooks(framework, declarations, send = channel.send) {
  const hooks = /** @type {Record<Name, Hook>} */ ({});
  for (const name of /** @type {Name[]} */ (Object.keys(declarations)))
    hooks[name] = new Hook(framework, name, declarations[name], send);
  return hooks;
}

module.exports = {
  declareHooks,
  /** The first internal that this process has missed, if any. */
  missingInternal: () => firstMissing,
};
