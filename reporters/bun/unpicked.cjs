// Runs inside `bun test` when the name filter lets more tests through than were picked, as it does
// with twins. It declares the others as skipped, so that neither they nor their hooks run.
// Only strict code gets tail calls.
'use strict';
const api = require(String('bun:test'));
const { lineInStack } = require('../shared/errors.cjs');
const { FileSelection } = require('../shared/request.cjs');
const hooks = require('./hooks.cjs');

/**
 * A test or suite. A title that Bun makes itself, as for the rows of a table, is undefined, and
 * `declared` is there only if no such title can have changed its place among its twins.
 * @typedef {object} Place
 * @property {(string | undefined)[]} titles
 * @property {import('../shared/request.cjs').Declared} [declared]
 * @property {Place} [outer]
 * @property {boolean} [skipsAll] of a suite; undefined while it has no test
 */

const MODIFIERS = ['concurrent', 'failing', 'only', 'serial', 'skip', 'todo'];
const CURRIED = ['concurrentIf', 'each', 'failingIf', 'if', 'serialIf', 'skipIf', 'todoIf'];

const bun = Reflect.get(globalThis, 'Bun');
const skip = api.test.skip;
/** @type {{ path: string, selection: InstanceType<typeof FileSelection>, unknown: Place[] } | undefined} */
let file;
/** @type {Place | undefined} the suite whose function is running */
let suite;
let isMuted = false;

/** @param {unknown} title @param {boolean} isSuite @param {number | undefined} line @returns {Place} */
function declare(title, isSuite, line) {
  if (!file || file.path !== bun.main)
    file = { path: bun.main, selection: new FileSelection(bun.main), unknown: [] };
  const titles = [...(suite?.titles ?? []), typeof title === 'string' ? title : undefined];
  const mayBeTwin = (/** @type {Place} */ other) =>
    other.titles.length === titles.length &&
    other.titles.every((known, n) => known === undefined || known === titles[n]);
  if (titles.includes(undefined)) file.unknown.push({ titles });
  if (file.unknown.some(mayBeTwin) || (suite && !suite.declared)) return { titles, outer: suite };
  const parent = suite?.declared;
  return {
    titles,
    outer: suite,
    declared: file.selection.declare({ parent, title: String(title), isSuite, line }),
  };
}

/** @param {Place} place @param {Function} body */
function inSuite(place, body) {
  /** @this {unknown} @param {unknown[]} values */
  function enter(...values) {
    const outer = suite;
    const leave = () => {
      suite = outer;
    };
    suite = place;
    let result;
    try {
      result = body.apply(this, values);
      return result;
    } finally {
      if (result instanceof Promise) result.then(leave, leave);
      else leave();
    }
  }
  return Object.defineProperty(enter, 'length', { value: body.length });
}

/** @param {any} original @param {boolean} isSuite @param {string[]} chain its modifiers */
function wrap(original, isSuite, chain = []) {
  /** @param {unknown[]} args */
  function declarer(...args) {
    const caller = String(new Error().stack).split('\n')[2] ?? '';
    const title = chain.includes('each') ? undefined : args[0];
    const place = declare(title, isSuite, lineInStack(caller, bun.main));
    const last = args.findLastIndex((arg) => typeof arg === 'function');
    if (isSuite && last >= 0) args[last] = inSuite(place, /** @type {Function} */ (args[last]));
    // Skipping an `only` would let the tests run that it shuts out.
    const skips = !isSuite && place.declared?.isPicked === false && !chain.includes('only');
    for (let around = isSuite ? undefined : suite; around; around = around.outer)
      around.skipsAll = skips && around.skipsAll !== false;
    // Bun takes a test's line from the stack, where a tail call leaves no frame.
    return (skips ? skip : original)(...args);
  }
  for (const name of [...MODIFIERS, ...CURRIED]) {
    const next = (/** @type {unknown} */ made) => wrap(made, isSuite, [...chain, name]);
    Object.defineProperty(declarer, name, {
      configurable: true,
      get: () =>
        CURRIED.includes(name)
          ? (/** @type {unknown[]} */ ...args) => next(original[name](...args))
          : next(original[name]),
    });
  }
  return declarer;
}

/** @param {Function} register @param {(suite: Place | undefined) => unknown} isMutedIn */
const wrapHook =
  (register, isMutedIn) =>
  /** @param {unknown} hook @param {unknown[]} rest */
  (hook, ...rest) => {
    if (typeof hook !== 'function') return register(hook, ...rest);
    const owner = suite;
    /** @param {(() => void)[]} args Bun passes `done` if the hook has a parameter */
    const mutable = (...args) => (isMutedIn(owner) ? args[0]?.() : hook(...args));
    return register(Object.defineProperty(mutable, 'length', { value: hook.length }), ...rest);
  };

if (hooks.declarations.check(Object.getOwnPropertyDescriptor(api, 'test')?.writable)) {
  for (const name of ['test', 'it', 'xtest', 'xit']) api[name] = wrap(api[name], false);
  for (const name of ['describe', 'xdescribe']) api[name] = wrap(api[name], true);
  api.afterEach = wrapHook(api.afterEach, () => isMuted);
  // Bun runs these even in a suite whose tests are all skipped.
  for (const name of ['beforeAll', 'afterAll'])
    api[name] = wrapHook(api[name], (owner) => owner?.skipsAll);
}

/** A test that is stopped before its `beforeEach` must get no `afterEach`. @param {boolean} mutes */
exports.muteHooks = (mutes) => {
  isMuted = mutes;
};
