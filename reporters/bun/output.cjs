// Marks what the tests print, as it shares one pipe with Bun's own report. Only strict code gets
// tail calls.
'use strict';
const { tell } = require('./signals.cjs');

const { sleepSync } = Reflect.get(globalThis, 'Bun');
const PRINTERS = ['log', 'info', 'debug', 'warn', 'error', 'assert', 'dir', 'table', 'trace'];

let isEarly = false;

/** @param {Function} print */
const marked = (print) =>
  /** @this {unknown} @param {unknown[]} values */
  function (...values) {
    tell(isEarly ? 'openEarly' : 'open');
    try {
      return print.apply(this, values);
    } finally {
      tell('close');
    }
  };

/** @param {number} fd */
function makeStream(fd) {
  const { writeSync } = require('node:fs');
  const { Writable } = require('node:stream');
  const writeAll = marked((/** @type {Buffer} */ bytes) => {
    for (let at = 0; at < bytes.length; ) {
      try {
        at += writeSync(fd, bytes, at);
      } catch (error) {
        if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EAGAIN') return;
        sleepSync(1);
      }
    }
  });
  const stream = new Writable({
    write(bytes, _encoding, done) {
      writeAll(bytes);
      done();
    },
  });
  return Object.assign(stream, { fd, _isStdio: true });
}

/**
 * Making Bun's own process.stdout or stderr makes the pipe non-blocking, and from then on the
 * console and Bun's report drop whatever does not fit in it. Only an assignment leaves them unmade.
 * @param {'stdout' | 'stderr'} name @param {number} fd
 */
function replaceStream(name, fd) {
  /** @param {unknown} value */
  function set(value) {
    Object.defineProperty(process, name, { value, writable: true });
    return value;
  }
  Reflect.set(process, name, undefined);
  Object.defineProperty(process, name, { get: () => set(makeStream(fd)), set });
}

replaceStream('stdout', 1);
replaceStream('stderr', 2);
for (const name of PRINTERS) Reflect.set(console, name, marked(Reflect.get(console, name)));

/**
 * These hooks show that the test before them is over, and what is printed from a `beforeEach` on
 * belongs to the test that comes next. A hook of jtr's own would make every test slower.
 * @param {Record<string, Function>} api
 */
exports.markHooks = (api) => {
  for (const name of ['beforeAll', 'beforeEach', 'afterAll']) {
    const register = api[name];
    api[name] = (/** @type {unknown} */ hook, /** @type {unknown[]} */ ...rest) => {
      if (typeof hook !== 'function') return register(hook, ...rest);
      /** @this {unknown} @param {unknown[]} args */
      function announced(...args) {
        isEarly ||= name === 'beforeEach';
        tell('hook');
        return /** @type {Function} */ (hook).apply(this, args);
      }
      return register(Object.defineProperty(announced, 'length', { value: hook.length }), ...rest);
    };
  }
};

exports.endEarlyOutput = () => {
  isEarly = false;
};
