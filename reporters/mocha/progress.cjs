// Reports the loading and the run of one Mocha instance.
const { send } = require('../shared/channel.cjs');
const { describeError } = require('../shared/errors.cjs');
const { divertOutput, noteBrokenSetUpFile, reportEarlyExit } = require('../shared/own-process.cjs');
const { isRequested, namesTests } = require('../shared/request.cjs');
const hooks = require('./hooks.cjs');
const { Inputs } = require('./inputs.cjs');
const { testsUnder } = require('./tree.cjs');

/** @typedef {import('../shared/errors.cjs').ErrorReport} ErrorReport */

/** @param {any} error */
const describe = (error) => describeError(error, error?.showDiff === false ? null : error);

/** A retry runs a copy of the test. @param {any} test */
const original = (test) => test.retriedTest?.() ?? test;

class Progress {
  /** @type {Partial<import('../shared/channel.cjs').TestPlace> | undefined} what is running */
  #current;
  /** @type {{ test: any, status: string, errors: ErrorReport[] } | undefined} */
  #verdict; // It is held until the test's hooks have run, as they can still fail the test.
  /** @type {Map<any, ErrorReport>} by suite */
  #hookErrors = new Map();
  /** @type {Set<string>} */
  #begun = new Set();
  /** @type {Set<any>} the tests that neither `.only` nor the project's own `grep` shuts out */
  #admitted = new Set();
  #undo;
  #isEmitting = false;
  brokenFiles = 0;
  inputs = new Inputs();

  /** @param {InstanceType<typeof import('./tree.cjs').Tree>} tree */
  constructor(tree) {
    this.tree = tree;
    const onExit = (/** @type {number} */ code) => this.#onExit(code);
    process.on('exit', onExit);
    this.#undo = [
      () => process.off('exit', onExit),
      divertOutput(() => (this.#isEmitting ? undefined : this.#current)),
    ];
  }

  release() {
    for (const undo of this.#undo) undo();
    this.inputs.finish();
  }

  /** @param {number} code */
  #onExit(code) {
    this.#flush();
    reportEarlyExit(code, this.tree.loading ?? this.#current?.file);
  }

  /**
   * A file that shares its process begins only with its tests: until then, a crash in another file
   * gets it a new process.
   * @param {string} file @param {boolean} isAlone
   */
  beginLoading(file, isAlone) {
    this.tree.beginFile(file);
    this.inputs.beginLoading(file, isRequested(file));
    if (isAlone) send({ type: 'file', file });
  }

  /** @param {boolean} servesAll it has set something up for the other files */
  endLoading(servesAll) {
    this.tree.loading = undefined;
    this.inputs.endLoading(servesAll);
  }

  /**
   * @param {string} file @param {unknown} error
   * @param {boolean} isGuess it was loaded only in case it sets something up
   */
  failLoading(file, error, isGuess) {
    this.endLoading(false);
    if (isGuess) return noteBrokenSetUpFile(file, error);
    this.brokenFiles++;
    send({ type: 'error', file, error: describe(error) });
    if (this.tree.waiting.delete(file)) send({ type: 'fileEnd', file });
  }

  /** @param {any} test @param {string} status @param {ErrorReport[]} errors */
  #report(test, status, errors = []) {
    const entry = this.tree.entryOf(original(test));
    if (!entry || !this.tree.waiting.get(entry.file)?.delete(original(test))) return;
    this.#begin(entry.file);
    const flaky = status === 'passed' && test.currentRetry?.() > 0;
    send({ type: 'result', ...entry.place, status, errors, flaky, durationMs: test.duration });
  }

  #flush() {
    const verdict = this.#verdict;
    this.#verdict = undefined;
    if (verdict) this.#report(verdict.test, verdict.status, verdict.errors);
  }

  /** @param {string | undefined} file */
  #endIfDone(file) {
    if (!file || this.tree.waiting.get(file)?.size !== 0) return;
    this.tree.waiting.delete(file);
    send({ type: 'fileEnd', file, sharesModules: this.tree.files.runsImportedTests });
  }

  /** @param {string} file */
  #begin(file) {
    if (this.#begun.has(file)) return;
    this.#begun.add(file);
    for (const test of this.tree.waiting.get(file) ?? []) {
      if (!this.#admitted.has(test)) this.#report(test, 'skipped');
    }
  }

  /** Moves on to a test or suite. @param {any} node @param {boolean} isTest */
  #enter(node, isTest) {
    this.#flush();
    const entry = this.tree.entryOf(node);
    if (entry && entry.file !== this.#current?.file) this.#endIfDone(this.#current?.file);
    this.#current = entry && (isTest ? entry.place : { file: entry.file });
    if (!entry) return;
    this.#begin(entry.file);
    send({ type: isTest ? 'start' : 'file', ...this.#current });
  }

  /** @param {any} runner */
  #onStart(runner) {
    const isFound = (/** @type {any} */ test) =>
      test.fullTitle().search(runner._grep) >= 0 !== Boolean(runner._invert);
    // A test that is picked by line or id overrides the config's filter, so jtr applies that itself.
    let hasLeftOut = false;
    this.tree.prune((test, file) => {
      const isKept = namesTests(file) || isFound(test);
      hasLeftOut ||= !isKept;
      return isKept;
    });
    if (hasLeftOut) send({ type: 'filter' });
    runner.grep(/(?:)/, false);
    this.#admitted = new Set(testsUnder(this.tree.root));
    runner.total = this.#admitted.size;
    for (const [file, tests] of this.tree.waiting) {
      if ([...tests].some((test) => this.#admitted.has(test))) continue;
      this.#begin(file);
      this.#endIfDone(file);
    }
  }

  /** @param {any} runnable @param {unknown} thrown */
  #onFail(runnable, thrown) {
    const error = describe(thrown);
    const entry = runnable.type === 'test' ? this.tree.entryOf(original(runnable)) : undefined;
    if (entry && this.tree.waiting.get(entry.file)?.has(original(runnable))) {
      const earlier = this.#verdict?.test === runnable ? this.#verdict?.errors : undefined;
      if (!earlier) this.#flush();
      this.#verdict = { test: runnable, status: 'failed', errors: [...(earlier ?? []), error] };
      return;
    }
    const named = { ...error, message: `${runnable.title}: ${error.message}` };
    if (runnable.type === 'hook') this.#hookErrors.set(runnable.parent, named);
    const { file, titles } = (entry ?? this.tree.entryOf(runnable.parent))?.place ?? {};
    send({ type: 'error', file, titles, error: named });
  }

  /** Why Mocha did not get to a test. @param {any} test @returns {ErrorReport | undefined} */
  #obstacle(test) {
    for (let suite = test.parent; suite; suite = suite.parent) {
      if (this.#hookErrors.has(suite)) return this.#hookErrors.get(suite);
    }
    return test.parent.bail()
      ? { message: 'Mocha stopped at the first failure (bail).' }
      : undefined;
  }

  /** @param {any} suite */
  #onSuiteEnd(suite) {
    this.#flush();
    for (const test of testsUnder(suite)) {
      const obstacle = this.#obstacle(test);
      if (!obstacle) continue;
      if (test.isPending?.() ?? test.pending) this.#report(test, 'skipped');
      else this.#report(test, 'errored', [obstacle]);
    }
    if (suite.parent?.root) this.#endIfDone(this.tree.entryOf(suite)?.file);
  }

  /** @param {any} runner */
  #onEnd(runner) {
    this.#flush();
    this.#current = undefined;
    const error = { message: 'Mocha gave up the run after an uncaught error.' };
    for (const [file, tests] of this.tree.waiting) {
      if (tests.size === 0) this.#endIfDone(file);
      else if (this.#begun.has(file))
        send({ type: 'fileEnd', file, ...(runner._abort && { error }) });
    }
  }

  /** What a reporter prints is no test's output. @param {any} runner */
  leaveOutputOfListeners(runner) {
    const { emit } = runner;
    /** @param {unknown[]} args */
    runner.emit = (...args) => {
      const before = this.#isEmitting;
      this.#isEmitting = true;
      try {
        return emit.apply(runner, args);
      } finally {
        this.#isEmitting = before;
      }
    };
  }

  /** @param {any} runner */
  follow(runner) {
    hooks.grep.check('_grep' in runner && '_invert' in runner);
    hooks.declarations.check(testsUnder(this.tree.root).every((test) => this.tree.hasSeen(test)));
    /** @param {string} status */
    const hold = (status) => (/** @type {any} */ test) => {
      this.#flush();
      this.#verdict = { test, status, errors: [] };
    };
    /** @type {Record<string, (...args: any[]) => void>} */
    const listeners = {
      start: () => this.#onStart(runner),
      suite: (suite) => this.#enter(suite, false),
      test: (test) => this.#enter(original(test), true),
      hook: (hook) => hook.title.startsWith('"after all"') && this.#enter(hook.parent, false),
      pass: hold('passed'),
      pending: hold('skipped'),
      fail: (runnable, error) => this.#onFail(runnable, error),
      'suite end': (suite) => this.#onSuiteEnd(suite),
      end: () => this.#onEnd(runner),
    };
    for (const [event, listener] of Object.entries(listeners)) runner.on(event, listener);
    this.inputs.follow(runner, (node) => this.tree.entryOf(node)?.file);
  }
}

module.exports = { Progress };
