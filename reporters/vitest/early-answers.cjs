// Loaded by each worker of a warm Vitest. It takes the modules that were transformed before the run
// from a list, as asking the main process for each would take longer than evaluating it.
const { existsSync, readFileSync } = require('node:fs');
const vm = require('node:vm');
const { observe, unobserved } = require('../record/calls.cjs');
const { stampOf } = require('../warm/sightings.cjs');
require('./early-scripts.cjs');

/**
 * By project, Vite's environment and URL. One without a stamp has inputs that only the main process
 * can check.
 * @typedef {Record<string, { file: string, stamp?: string, result: any }>} Answers
 */

process.execArgv = process.execArgv.filter((flag) => !flag.endsWith(__filename));

const { parse } = JSON;
const path = `${process.env.JTR_REQUEST}.answers`;
/** @type {Answers | undefined} */
let answers;
/** @type {WeakSet<object>} */
const amended = new WeakSet();

function readAnswers() {
  answers ??= unobserved(() => (existsSync(path) ? parse(readFileSync(path, 'utf8')) : {}));
  return /** @type {Answers} */ (answers);
}

/** @param {any} rpc @param {string} project */
function answering(rpc, project) {
  /** @param {string} environment @param {string} url */
  const find = (environment, url) => readAnswers()[`${project}\0${environment}\0${url}`];
  /** @type {Record<string | symbol, Function>} */
  const own = {
    __proto__: /** @type {any} */ (null),
    /** @param {any[]} args */
    async fetch(...args) {
      const [url, , environment, options] = args;
      const answer = options?.cached ? undefined : find(environment, url);
      const holds = answer?.stamp && answer.stamp === unobserved(() => stampOf(answer.file));
      return holds ? { ...answer.result } : rpc.fetch(...args);
    },
    /** Vitest 5 would take these unchecked. @param {any[]} args */
    async fetchWarmModules(...args) {
      const modules = await rpc.fetchWarmModules(...args);
      for (const key in modules) if (find(args[0], modules[key].url)) delete modules[key];
      return modules;
    },
  };
  return new Proxy(rpc, { get: (_, name) => own[name] ?? rpc[name] });
}

// A module is evaluated before its imports are asked for.
observe(vm, ['runInThisContext'], () => {
  const state = Reflect.get(globalThis, '__vitest_worker__');
  if (!state?.rpc || amended.has(state)) return;
  amended.add(state);
  state.rpc = answering(state.rpc, state.ctx?.projectName ?? '');
});

/** For a worker that has time. @param {boolean} isPlainCode whether the files hold nothing else */
function prepareAnswers(isPlainCode) {
  for (const answer of Object.values(readAnswers())) {
    if (!isPlainCode || !answer.stamp) continue;
    const { cached, tmp, ...rest } = answer.result;
    answer.result = { ...rest, code: unobserved(() => readFileSync(tmp, 'utf8')) };
  }
}

module.exports = { prepareAnswers };
