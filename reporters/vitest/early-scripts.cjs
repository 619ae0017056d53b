// Loaded first by each worker of a warm Vitest. The first worker of a run leaves the scripts that it
// has evaluated, and the next one compiles them while it waits. None of their statements runs early.
const { existsSync, readFileSync, writeFileSync } = require('node:fs');
const { deserialize, serialize } = require('node:v8');
const vm = require('node:vm');
const { unobserved } = require('../record/calls.cjs');
const { beforeListening, port } = require('../warm/pool-port.cjs');

/** @typedef {{ filename: string, lineOffset: number, columnOffset: number }} Options */

// Vitest wraps a module in a function, which is the script's value.
const WRAPPER = /^('use strict';async ?\((\w+)[\w, ]*)(?=\) ?=> ?\{\{)/;
const MOST_SCRIPTS = 2000;

const { runInThisContext } = vm;
const path = `${process.env.JTR_REQUEST}.scripts`;
/** @type {Map<string, [string, Options]>} by file name */
const evaluated = new Map();
/** @type {Map<string, { code: string, value: unknown }>} by file name */
const compiled = new Map();

Object.assign(vm, {
  /** @param {string} code @param {Options} options */
  runInThisContext(code, options) {
    const isModule = options?.columnOffset < 0 && WRAPPER.test(code);
    if (!isModule) return runInThisContext(code, options);
    if (evaluated.size < MOST_SCRIPTS) evaluated.set(options.filename, [code, options]);
    const ready = compiled.get(options.filename);
    compiled.delete(options.filename);
    return ready?.code === code ? ready.value : runInThisContext(code, options);
  },
});

beforeListening(() =>
  port.on('message', (message) => {
    if (message?.jtr === 'leave') unobserved(() => writeFileSync(path, serialize(evaluated)));
  }),
);

/** Compiles one script at each step. */
function* compileScripts() {
  /** @type {typeof evaluated} */
  const scripts = unobserved(() => (existsSync(path) ? deserialize(readFileSync(path)) : []));
  for (const [filename, [code, options]] of scripts) {
    // V8 compiles a function when it is first called. This parameter fails a call without arguments.
    const guarded = code.replace(WRAPPER, '$1,{}=$2');
    const columnOffset = options.columnOffset - (guarded.length - code.length);
    const value = runInThisContext(guarded, { ...options, columnOffset });
    value().catch(() => {});
    compiled.set(filename, { code, value });
    yield;
  }
}

module.exports = { compileScripts };
