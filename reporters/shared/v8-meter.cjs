// Tells which functions ran from V8's precise coverage. Each reading resets V8's counters, so the
// meter also adds up what it has read, for the coverage report.
const inspector = require('node:inspector');
const { setFlagsFromString } = require('node:v8');
const { isProjectFile, pathOf, positionsIn, textOf } = require('./positions.cjs');
const { ProfileSum } = require('./profile-sum.cjs');

const { post } = inspector.Session.prototype;

/**
 * A session answers its own thread at once.
 * @param {inspector.Session} session @param {string} method @param {object} [parameters]
 * @returns {any} nothing if it fails
 */
function ask(session, method, parameters) {
  /** @type {unknown} */
  let answer;
  /** @param {unknown} _error @param {unknown} result */
  const keep = (_error, result) => {
    answer = result;
  };
  Reflect.apply(post, session, [method, parameters, keep]);
  return answer;
}

/**
 * V8 leaves a function out of a reading if only its optimized code has run since the last one.
 * @param {boolean} isAllowed for the whole process
 */
function allowOptimizing(isAllowed) {
  for (const compiler of ['turbo', 'maglev'])
    setFlagsFromString(`--${compiler}-filter=${isAllowed ? '*' : '~'}`);
}

/** V8 then forgets which functions have run, so all that counts must have been read. */
function openSession() {
  const session = new inspector.Session();
  session.connect();
  allowOptimizing(false);
  ask(session, 'Profiler.enable');
  ask(session, 'Profiler.startPreciseCoverage', { callCount: true, detailed: true });
  return session;
}

/** @typedef {import('./profile-sum.cjs').FunctionSum} FunctionSum */

class V8Meter {
  sum = new ProfileSum();
  hasRead = false;
  /** @type {Map<string, ReturnType<typeof positionsIn>>} by script */
  #positions = new Map();
  /** @type {FunctionSum[]} */
  #called = [];
  #hasDebugger = false;
  #session;
  #mapPathOf;

  /**
   * @param {inspector.Session} session which has started precise coverage
   * @param {(path: string) => string | undefined} [mapPathOf] for code that does not name its map
   */
  constructor(session, mapPathOf) {
    this.#session = session;
    this.#mapPathOf = mapPathOf;
  }

  /** @param {import('./profile-sum.cjs').Script[]} scripts a reading that someone else took */
  add(scripts) {
    this.hasRead = true;
    this.#called = this.#called.concat(this.sum.add(scripts));
  }

  take() {
    const reading = ask(this.#session, 'Profiler.takePreciseCoverage');
    if (!reading) return undefined;
    this.add(reading.result);
    return this.#called.splice(0);
  }

  /** Call it after the tests. @param {string} scriptId @returns {string | undefined} */
  sourceOf(scriptId) {
    // Starting the debugger takes long, and a script as long as its file has not been transformed.
    const { url, functions } = this.sum.scripts[scriptId];
    const saved = textOf(pathOf(url) ?? '');
    if (saved !== undefined && `0 ${saved.length} ` in functions) return saved;
    if (!this.#hasDebugger) {
      // It stays on, as V8 drops its counters when a debugger leaves.
      ask(this.#session, 'Debugger.enable');
      ask(this.#session, 'Debugger.setSkipAllPauses', { skip: true });
      this.#hasDebugger = true;
    }
    return ask(this.#session, 'Debugger.getScriptSource', { scriptId })?.scriptSource;
  }

  /** @param {FunctionSum} called */
  locate({ scriptId, url, name, start, end }) {
    const path = pathOf(url);
    const isModule = start === 0 && name === '';
    // V8 makes a function of the fields of a class.
    if (!isProjectFile(path) || isModule || name.startsWith('<')) return [];
    let positions = this.#positions.get(scriptId);
    if (!positions) {
      const source = this.sourceOf(scriptId);
      if (source === undefined) return undefined;
      positions = positionsIn(source, path, this.#mapPathOf?.(path));
      this.#positions.set(scriptId, positions);
    }
    return positions(start, end);
  }
}

module.exports = { allowOptimizing, ask, openSession, V8Meter };
