// deno-coverage-ignore-file
// Wraps Deno.test and each test's `step`, in the worker that runs one file. It leaves out what was
// not picked, and reports the rest. The verdict of a top-level test is Deno's to print: sanitizers
// and hooks can still fail it after its function has returned.
import { fileURLToPath } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { declareDenoHooks } from './hooks.mjs';
import { sendConsoleToStdout, sendMessage } from './messages.mjs';
import { createRequire } from './shared.mjs';
import { guardSnapshots } from './snapshots.mjs';

/**
 * @typedef {{ name: string, fn: Function, ignore?: boolean, only?: boolean, sanitizeOnly?: boolean, sanitizeExit?: boolean }} Definition
 * @typedef {object} Scope the file, a test or a step
 * @property {import('../shared/request.cjs').Declared} [declared]
 * @property {Map<string, number>} titleCounts of its children
 * @typedef {object} Progress
 * @property {import('../shared/channel.cjs').TestPlace} place
 * @property {boolean} isSuite
 * @property {boolean} isWanted
 * @property {boolean} [hasPassed] its function has returned
 * @property {boolean} [hasFailedStep]
 * @property {boolean} allowsExit
 * @property {Error} [exit]
 * @property {boolean} [hasExitedWell]
 * @property {import('../shared/errors.cjs').ErrorReport} [error]
 * @typedef {Scope & Progress} Test
 */

const deno = Reflect.get(globalThis, 'Deno');
const now = performance.now.bind(performance);
/** With --doc, each example in a file's documentation is a module, named after its lines. */
const EXAMPLE = /[$#](\d+)-(\d+)\.\w+$/;
const HOOKS = ['beforeAll', 'beforeEach', 'afterEach', 'afterAll'];
const BROKEN_STEP =
  'Deno failed this step. Await each step, and turn off the sanitizers of steps that overlap.';

/**
 * The arguments of Deno.test or `step` as one object. Nothing, if Deno will refuse them.
 * @param {any[]} values @returns {Definition | undefined}
 */
function definitionOf(values) {
  const [first] = values;
  const options = values.find((value) => value && typeof value === 'object') ?? {};
  const body = values.find((value) => typeof value === 'function');
  const isNamed = typeof first === 'string';
  if ((body && options.fn) || (isNamed && options.name)) return undefined;
  const fn = body ?? options.fn;
  const name = isNamed ? first : (options.name ?? fn?.name);
  return typeof fn === 'function' && typeof name === 'string'
    ? { ...options, name, fn }
    : undefined;
}

/** The errors of @std/assert hold the two values only as a diff. @param {string} message */
function valuesInDiff(message) {
  const diff = stripVTControlCharacters(message).split(/\[Diff\] Actual \/ Expected\n+/)[1];
  /** @param {string} sign */
  const without = (sign) =>
    diff
      .split('\n')
      .filter((line) => line && !line.startsWith(sign))
      .map((line) => line.slice(4))
      .join('\n');
  return diff ? { expected: without('-'), actual: without('+') } : {};
}

const RELAY_MS = 2000;
// A debugger places breakpoints once it has read the file's source map. Deno does not wait for that,
// and nothing tells a program when it is done.
const SOURCE_MAP_MS = 1000;
const delay = setTimeout;

class FileRun {
  /** @type {Scope} */
  #root = { titleCounts: new Map() };
  /** @type {Test[]} from the outermost in */
  #running = [];
  /** @type {Test[]} */
  #declared = [];
  #file = fileURLToPath(deno.mainModule.replace(EXAMPLE, ''));
  #example = EXAMPLE.exec(deno.mainModule);
  #hasOnly = false;
  #awaitsSourceMap;
  #shared;
  #selection;
  #mark;

  /** @param {import('./shared.mjs').Setup} setup */
  constructor(setup) {
    const require = createRequire(setup, (frame) => this.#send(frame));
    this.#shared = { ...require('./errors.cjs'), ...require('./request.cjs') };
    this.#mark = setup.mark;
    this.#awaitsSourceMap = 'debugPort' in setup.request;
    this.isCollecting = this.#shared.isCollecting();
    this.#selection = new this.#shared.FileSelection(this.#file);
    this.#send({ type: 'file' });
    this.hooks = declareDenoHooks(require, (frame) => this.#send(frame));
    // jtr cannot tell Deno's version without starting it, so its rule for untested ones is applied here.
    if (Number.parseInt(deno.version.deno, 10) > setup.testedMajor)
      this.hooks.snapshots.check(false);
    guardSnapshots({
      require,
      hook: this.hooks.snapshots,
      file: this.#file,
      outcome: () => this.#outcome(),
      send: (frame) => this.#send(frame),
    });
  }

  /** @returns {import('./snapshots.mjs').Outcome} */
  #outcome() {
    /** @param {(test: Test) => unknown} fits */
    const names = (fits) =>
      this.#declared.filter(fits).map(({ place }) => place.titles.join(' > '));
    return {
      isWhole: this.#declared.every((test) => test.hasPassed && test.declared?.isPicked),
      leftOut: names((test) => !test.isWanted),
      unpickedParents: names((test) => test.isWanted && !test.declared?.isPicked),
    };
  }

  /** @param {{ type: string } & Record<string, unknown>} message */
  #send(message) {
    sendMessage(this.#mark, { file: this.#file, ...message });
  }

  /** @param {Scope} scope @param {Definition} definition @returns {Test} */
  #declare(scope, { name, ignore, sanitizeExit }) {
    const example = name === deno.mainModule ? this.#example : null;
    const title = example ? `example in lines ${example[1]}-${example[2]}` : name;
    const parent = scope.declared;
    const count = scope.titleCounts.get(title) ?? 0;
    scope.titleCounts.set(title, count + 1);
    const isSuite = this.#selection.isListedSuite([...(parent?.titles ?? []), title], count);
    const line = this.#example
      ? Number(this.#example[1])
      : this.#shared.lineInStack(new Error().stack, this.#file);
    const declared = this.#selection.declare({ parent, title, isSuite, line });
    const place = this.#shared.placeOf({ file: this.#file }, declared);
    if (this.#example) place.key = `${this.#example[1]}:${place.key}`;
    // A suite's hooks run inside its function, so a collection stays out of suites.
    const isWanted =
      !this.isCollecting &&
      (declared.isPicked ||
        (isSuite && declared.isInPick) ||
        this.#selection.leadsToPick(declared));
    if (ignore && isWanted)
      this.#send({ type: isSuite ? 'suite' : 'result', ...place, status: 'skipped' });
    const test = {
      declared,
      place,
      isSuite,
      isWanted,
      allowsExit: sanitizeExit === false,
      titleCounts: new Map(),
    };
    this.#declared.push(test);
    return test;
  }

  /** @param {Test} test @param {boolean} isRunning */
  #follow(test, isRunning) {
    this.#running = isRunning
      ? [...this.#running, test]
      : this.#running.filter((other) => other !== test);
    const speaker = this.#running.at(-1);
    const isAlone = speaker?.place.titles.length === this.#running.length;
    this.#send({ type: 'speaker', key: isAlone ? speaker.place.key : '' });
  }

  /** @param {Test} test @param {Function} fn */
  #observe(test, fn) {
    return async (/** @type {any} */ context) => {
      if (this.#awaitsSourceMap) await new Promise((resolve) => delay(resolve, SOURCE_MAP_MS));
      this.#awaitsSourceMap = false;
      this.hooks.step.wrap(
        context,
        'step',
        (step) =>
          (/** @type {any[]} */ ...values) =>
            this.#step(test, step.bind(context), values),
      );
      if (!test.isSuite) this.#send({ type: 'start', ...test.place });
      if (test.place.titles.length === 1) this.#running = []; // a test that timed out never ends
      this.#follow(test, true);
      try {
        await fn(context);
        if (test.exit) throw test.exit;
        test.hasPassed = true;
      } catch (thrown) {
        if (thrown === test.exit && test.hasExitedWell) return;
        const error = this.#shared.describeError(thrown);
        test.error = { ...valuesInDiff(error.message), ...error };
        throw thrown;
      } finally {
        this.#follow(test, false);
        if (test.place.titles.length === 1)
          this.#send({ type: 'returned', key: test.place.key, error: test.error });
      }
    };
  }

  /** @param {Test} step @param {boolean} hasPassed @param {number} durationMs */
  #sendStepResult({ place, error, isSuite, hasFailedStep }, hasPassed, durationMs) {
    const fromSubtests = !error && hasFailedStep;
    const failure = error ?? { message: fromSubtests ? 'A step failed.' : BROKEN_STEP };
    if (!isSuite) {
      const status = hasPassed ? 'passed' : 'failed';
      this.#send({ type: 'result', ...place, status, durationMs, fromSubtests, errors: [failure] });
    } else if (!hasPassed && !fromSubtests) {
      this.#send({ type: 'error', titles: place.titles, error: failure });
    }
  }

  /** @param {Test} parent @param {Function} original @param {any[]} values */
  async #step(parent, original, values) {
    const definition = definitionOf(values);
    if (!definition) return original(...values);
    const step = this.#declare(parent, definition);
    if (definition.ignore || !step.isWanted) return original({ ...definition, ignore: true });
    const began = now();
    const hasPassed = await original({ ...definition, fn: this.#observe(step, definition.fn) });
    parent.hasFailedStep ||= !hasPassed;
    this.#sendStepResult(step, hasPassed, now() - began);
    return hasPassed;
  }

  /**
   * An exit would lose what Deno has not yet printed, so it ends only the tests that are running.
   * They fail, unless the code is 0 and they allow it themselves, which node:test does for all.
   * @param {(code?: number) => never} original @param {number} [code]
   */
  exit(original, code) {
    if (this.#running[0]?.allowsExit === false) original(code); // Deno's sanitizer throws
    const error = new Error(`The process was told to exit with code ${code ?? deno.exitCode}.`);
    const hasExitedWell = (code ?? deno.exitCode) === 0 && !error.stack?.includes('node:process');
    for (const test of this.#running) Object.assign(test, { exit: error, hasExitedWell });
    throw error;
  }

  /** @param {Function} original @param {any[]} values @param {Partial<Definition>} modifier */
  register(original, values, modifier) {
    const given = definitionOf(values);
    if (!given?.name) return original(...values);
    const definition = { ...given, ...modifier };
    const test = this.#declare(this.#root, definition);
    const ignore = Boolean(definition.ignore) || !test.isWanted;
    // As Deno prints it.
    const heading = definition.name.replace(/[\b\f\t\n\r\v]/g, (character) =>
      character === '\v' ? '\\v' : JSON.stringify(character).slice(1, -1),
    );
    if (!ignore) this.#send({ type: 'registered', ...test.place, heading, isSuite: test.isSuite });
    if (
      definition.only &&
      definition.sanitizeOnly !== false &&
      !this.#hasOnly &&
      !this.isCollecting
    ) {
      this.#hasOnly = true;
      this.#send({ type: 'only' });
    }
    const fn = this.#observe(test, definition.fn);
    return original({ ...definition, ignore, fn, ...(this.isCollecting && { only: false }) });
  }
}

/** @param {import('./shared.mjs').Setup} setup */
function patchDeno(setup) {
  const run = new FileRun(setup);
  run.hooks.test.wrap(deno, 'test', (original) => {
    /** @param {Partial<Definition>} modifier */
    const wrap =
      (modifier) =>
      (/** @type {any[]} */ ...values) =>
        run.register(original, values, modifier);
    return Object.assign(wrap({}), original, {
      ignore: wrap({ ignore: true }),
      only: wrap({ only: true }),
      ...(run.isCollecting && Object.fromEntries(HOOKS.map((name) => [name, () => {}]))),
    });
  });
  run.hooks.exit.wrap(deno, 'exit', (original) => run.exit.bind(run, original));
  sendConsoleToStdout();
}

/** @param {import('./shared.mjs').Setup} setup */
export function install(setup) {
  try {
    patchDeno(setup);
  } catch (error) {
    // After an error in a preload, Deno would still run all the tests.
    console.error(error instanceof Error ? error.message : error);
    // Another thread of Deno's relays the output. An exit cuts it off, and nothing says when it is done.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RELAY_MS);
    deno.exit(1);
  }
}
