// Which of Vite's modules a process evaluates. Every version of Vitest hands them to `node:vm`.
// A worker may be killed at any time, so it appends each to a log, which the main process reads.
const { openSync, readFileSync, writeFileSync, writeSync } = require('node:fs');
const vm = require('node:vm');
const { threadId } = require('node:worker_threads');
const { observe } = require('../record/calls.cjs');

const { parse, stringify } = JSON;
const COMPUTED_IMPORT = /__vite_ssr_dynamic_import__\((?!\s*("[^"]*"|'[^']*')\s*[,)])/;

/**
 * @typedef {{ id: string, hasComputedImport: boolean }} Evaluation
 * @typedef {{ file?: string, project?: string }} Place
 * @typedef {Place & { evaluations: Evaluation[] }} Turn what a worker evaluated for one test file
 * @typedef {{ channel?: string, namesProjects: boolean }} Run what workers need to know
 */

/** @param {(evaluation: Evaluation, context: any) => void} listener */
function watchEvaluations(listener) {
  /** @param {unknown} code @param {any} options @returns {Evaluation | undefined} */
  const describe = (code, options) =>
    typeof code === 'string' && typeof options?.filename === 'string'
      ? { id: options.filename, hasComputedImport: COMPUTED_IMPORT.test(code) }
      : undefined;
  /** @param {Evaluation | undefined} evaluation @param {unknown} context */
  const tell = (evaluation, context) => evaluation && listener(evaluation, context);
  observe(vm, ['runInThisContext'], ({ args }) => tell(describe(args[0], args[1]), globalThis));
  observe(vm, ['runInContext'], ({ args }) => tell(describe(args[0], args[2]), args[1]));

  // The vm pools of Vitest 5 compile a module once, and run it for each test file.
  /** @type {WeakMap<object, Evaluation | undefined>} */
  const scripts = new WeakMap();
  observe(vm.Script.prototype, ['runInContext'], ({ target, args }) =>
    tell(scripts.get(target), args[0]),
  );
  /** @type {ProxyHandler<typeof vm.Script>['construct']} */
  const construct = (target, args, subclass) => {
    const script = Reflect.construct(target, args, subclass);
    scripts.set(script, describe(args[0], args[1]));
    return script;
  };
  if (process.execArgv.includes('--experimental-vm-modules'))
    Object.assign(vm, { Script: new Proxy(vm.Script, { construct }) });
}

/** Lies beside the request, whose path a warm runner keeps from run to run. */
class EvaluationLog {
  #path = `${process.env.JTR_REQUEST}.evaluations`;
  #worker = `${process.pid}.${threadId}`;
  /** @type {number | undefined} */
  #descriptor;

  /** @param {Run} run */
  begin(run) {
    writeFileSync(`${this.#path}.run`, stringify(run));
    writeFileSync(this.#path, '');
  }

  /** @returns {Run} */
  readRun() {
    return parse(readFileSync(`${this.#path}.run`, 'utf8'));
  }

  /** @param {Place} place @param {Evaluation} evaluation */
  add(place, evaluation) {
    this.#descriptor ??= openSync(this.#path, 'a');
    writeSync(this.#descriptor, `${stringify([this.#worker, place, evaluation])}\n`);
  }

  /** The turns of each worker, in order. @returns {Turn[][]} */
  readTurns() {
    /** @type {Map<string, Turn[]>} */
    const workers = new Map();
    for (const line of readFileSync(this.#path, 'utf8').split('\n').slice(0, -1)) {
      const [worker, place, evaluation] = parse(line);
      const turns = workers.get(worker) ?? [];
      workers.set(worker, turns);
      const last = turns.at(-1);
      if (last && last.file === place.file && last.project === place.project)
        last.evaluations.push(evaluation);
      else turns.push({ ...place, evaluations: [evaluation] });
    }
    return [...workers.values()];
  }
}

module.exports = { EvaluationLog, watchEvaluations };
