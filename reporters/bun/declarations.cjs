// Wraps `test` and `describe`, because Bun's report has no lines, joins the titles, and says nothing
// of a test until it is over. Only strict code gets tail calls, which keep the wrappers off the stack.
'use strict';
const api = require(String('bun:test'));
const { isCollection, isUpdate, namesTests } = require('./command.cjs');
const { currentFile } = require('./files.cjs');
const { endEarlyOutput } = require('./output.cjs');
const { tell } = require('./signals.cjs');

/**
 * A test or suite.
 * @typedef {object} Place
 * @property {number} key
 * @property {string} title
 * @property {boolean} isSuite
 * @property {number | undefined} line
 * @property {Place | undefined} parent
 * @property {boolean} isIdle it is marked so that it does not run
 * @property {Twins} twins
 * @typedef {{ count: number, inner?: Map<string, Twins> }} Twins the places with the same titles
 * @typedef {{ original: any, isSuite: boolean, isIdle: boolean, isFailing?: boolean, isOnly?: boolean, rows?: unknown[] }} Chain
 *   a function of Bun's, with what its modifiers have said
 */

// These are taken now, before a test can mock them.
const { stringify } = JSON;
const { captureStackTrace } = Error;
const plainTest = api.test;
const later = queueMicrotask;
/** A longer signal could be torn by the output of a child process. */
const SIGNAL_CHARACTERS = 1000;
const CHAIN = Symbol('chain');

const picks = (namesTests || isUpdate) && !isCollection ? require('./picks.cjs') : undefined;
/** @type {{ path: string, count: number, twins: Twins }} */
let file = { path: '', count: 0, twins: { count: 0 } };
/** @type {Place | undefined} the suite whose function is running */
let suite;
let unsent = '';

function sendDeclared() {
  if (unsent) tell('declared', `[${unsent}]`);
  unsent = '';
}

/** The line of the call of `callee`, if that is in the test file. @param {Function} callee */
function lineOfCall(callee) {
  const holder = { stack: '' };
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 3; // this function and `callee` count too
  captureStackTrace(holder, callee);
  Error.stackTraceLimit = limit;
  const stack = String(holder.stack);
  const at = stack.indexOf(file.path);
  const isCaller = at >= 0 && stack.lastIndexOf('\n', at) === stack.indexOf('\n');
  return (isCaller && Number.parseInt(stack.slice(at + file.path.length + 1), 10)) || undefined;
}

/** @param {string} title @param {number | undefined} line @param {Chain} chain @returns {Place} */
function declare(title, line, { isSuite, isIdle }) {
  const around = suite?.twins ?? file.twins;
  const name = isSuite ? `s${title}` : `t${title}`;
  around.inner ??= new Map();
  const twins = around.inner.get(name) ?? { count: 0 };
  if (twins.count++ === 0) around.inner.set(name, twins);
  isIdle ||= Boolean(suite?.isIdle);
  return { key: file.count++, title, isSuite, line, parent: suite, isIdle, twins };
}

/**
 * adapters/frameworks/bun/declared.c reads these fields.
 * @param {Place} place @param {boolean} isPicked @param {boolean} isRow
 */
function announce({ title, isSuite, line, parent, isIdle, twins }, isPicked, isRow) {
  if (!unsent) later(sendDeclared);
  const flags = Number(isSuite) + 2 * Number(isIdle) + 4 * Number(!isPicked) + 8 * Number(isRow);
  const fields = `[${stringify(title)},${parent?.key ?? -1},${line || 0},${twins.count - 1},${flags}]`;
  unsent += unsent ? `,${fields}` : fields;
  if (unsent.length > SIGNAL_CHARACTERS) sendDeclared();
}

/** @param {Place} place @param {Function} body */
const suiteBody = (place, body) =>
  /** @this {unknown} @param {unknown[]} values */
  function (...values) {
    const outer = suite;
    const leave = () => {
      suite = outer;
      sendDeclared();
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
  };

/**
 * Concurrent twins get verdicts that look alike, so each says how its body has ended.
 * @param {Function} body @param {unknown} self @param {any[]} values @param {number} doneAt
 * @param {(hasThrown: boolean) => void} onEnd
 */
function runTwin(body, self, values, doneAt, onEnd) {
  const done = values[doneAt];
  if (done)
    values[doneAt] = (/** @type {unknown} */ error) => {
      onEnd(Boolean(error));
      return done(error);
    };
  let hasThrown = true;
  try {
    const result = body.apply(self, values);
    hasThrown = false;
    if (result instanceof Promise)
      result.then(
        () => done || onEnd(false),
        () => onEnd(true),
      );
    else if (!done) onEnd(false);
    return result;
  } finally {
    if (hasThrown) onEnd(true);
  }
}

/** @param {Place} place @param {Function} body @param {Chain} chain @param {number} valueCount */
const testBody = (place, body, { isFailing = false }, valueCount) =>
  /** @this {unknown} @param {any[]} values */
  function (...values) {
    endEarlyOutput();
    tell('start', place.key);
    if (picks && !picks.admit(place)) return values[valueCount]?.();
    if (place.twins.count === 1) return body.apply(this, values);
    return runTwin(body, this, values, valueCount, (hasThrown) =>
      tell(hasThrown === isFailing ? 'succeeded' : 'failed', place.key),
    );
  };

/**
 * Puts the wrapped body into `args`, and returns the function of Bun's that is to get them.
 * @param {Chain} chain @param {any[]} args @param {string} title @param {number | undefined} line
 * @param {number} valueCount how many values of a row the body gets
 */
function prepare(chain, args, title, line, valueCount) {
  const at = args.findLastIndex((arg) => typeof arg === 'function');
  const body = args[at];
  const place = declare(title, line, chain);
  const { isPicked = true, skips = false } = picks?.judge(place, file.path) ?? {};
  place.isIdle ||= skips || !body;
  announce(place, isPicked, Boolean(chain.rows));
  if (body) {
    args[at] = chain.isSuite ? suiteBody(place, body) : testBody(place, body, chain, valueCount);
    // Bun passes `done` if the function has a parameter for it.
    if (body.length > 0) Object.defineProperty(args[at], 'length', { value: body.length });
  }
  // An `only` must go on shutting the other tests out.
  return skips && body ? (chain.isOnly ? plainTest.only : plainTest).skip : chain.original;
}

/** @param {unknown[]} args */
function titleIn([first, ...rest]) {
  if (typeof first !== 'function')
    return first === undefined || first === null ? '' : String(first);
  return rest.some((arg) => typeof arg === 'function') ? first.name : '';
}

/** Each row is declared by itself, to get a body of its own. @param {Chain} chain @param {any[]} args @param {number} [line] */
function declareRows(chain, args, line) {
  const { formatRow } = require('./rows.cjs');
  const template = titleIn(args);
  for (const [index, row] of (chain.rows ?? []).entries()) {
    const values = Array.isArray(row) ? row : [row];
    const { title, alone } = formatRow(template, values, index);
    const own = alone === template ? [...args] : [alone, ...args.slice(1)];
    prepare(chain, own, title, line, values.length).each([row])(...own);
  }
}

/** @param {Chain} chain */
function wrap(chain) {
  /** @param {any[]} args */
  function declarer(...args) {
    if (file.path !== currentFile()) file = { path: currentFile(), count: 0, twins: { count: 0 } };
    const line = lineOfCall(declarer);
    if (chain.rows) return declareRows(chain, args, line);
    return prepare(chain, args, titleIn(args), line, 0)(...args);
  }
  return Object.assign(Object.setPrototypeOf(declarer, modifiers), { [CHAIN]: chain });
}

/** @param {Chain} chain @param {string} name @param {any[]} [args] of a modifier that takes some */
function modify(chain, name, args) {
  if (name === 'each' && Array.isArray(args?.[0])) return wrap({ ...chain, rows: args[0] });
  const applies = !args || Boolean(args[0]);
  return wrap({
    ...chain,
    original: args ? chain.original[name](...args) : chain.original[name],
    isIdle: chain.isIdle || (name === 'if' ? !applies : applies && /^(skip|todo)/.test(name)),
    isOnly: chain.isOnly || name === 'only',
    isFailing: chain.isFailing || (applies && name.startsWith('failing')),
  });
}

const modifiers = Object.create(Function.prototype);
for (const [name, { get }] of Object.entries(
  Object.getOwnPropertyDescriptors(Object.getPrototypeOf(api.test)),
)) {
  Object.defineProperty(modifiers, name, {
    get() {
      const chain = this[CHAIN];
      return get
        ? modify(chain, name)
        : (/** @type {any[]} */ ...args) => modify(chain, name, args);
    },
    set(value) {
      Object.defineProperty(this, name, { value, writable: true, configurable: true });
    },
  });
}

/** Returns whether Bun lets its functions be replaced. */
exports.wrapDeclarations = () => {
  if (!Object.getOwnPropertyDescriptor(api, 'test')?.writable) return false;
  for (const name of ['test', 'it', 'xtest', 'xit', 'describe', 'xdescribe']) {
    const [isSuite, isIdle] = [name.endsWith('describe'), name.startsWith('x')];
    if (api[name]) api[name] = wrap({ original: api[name], isSuite, isIdle });
  }
  picks?.muteIdleHooks(() => suite);
  return true;
};
