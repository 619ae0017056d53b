// Reports the loading of files and the specs of one Env.
const { send, sendOutput } = require('../shared/channel.cjs');
const { request: coverage } = require('../shared/coverage.cjs');
const { describeError } = require('../shared/errors.cjs');
const { divertOutput, noteBrokenSetUpFile, reportEarlyExit } = require('../shared/own-process.cjs');
const { isRequested, paths } = require('../shared/request.cjs');
const { describeFailure, keepComparedValues } = require('./failures.cjs');
const { Tree } = require('./tree.cjs');

/** @typedef {import('./tree.cjs').Entry} Entry */

const STOPPED = 'Jasmine stopped at the first failure (stopOnSpecFailure).';

class Progress {
  /** @type {Partial<import('../shared/channel.cjs').TestPlace> | undefined} what is running */
  #current;
  /** @type {Map<string, Set<Entry>>} by requested file: the specs and suites that are not done */
  #open = new Map();
  #measured = coverage?.series
    ? require('../shared/process-calls.cjs').followProcess(paths[0])
    : undefined;
  /** @type {unknown[]} */
  loadErrors = [];
  #env;
  #tree;
  #undo;

  /** @param {any} env @param {string[]} specFiles all that Jasmine found */
  constructor(env, specFiles) {
    this.#env = env;
    this.#tree = new Tree(env, specFiles);
    const onExit = (/** @type {number} */ code) =>
      reportEarlyExit(code, this.#tree.loading ?? this.#current?.file);
    // Jasmine's own listener ends the process at once.
    process.prependListener('exit', onExit);
    this.#undo = [() => process.off('exit', onExit), divertOutput(() => this.#current)];
  }

  release() {
    for (const undo of this.#undo.splice(0)) undo();
    this.#measured?.finish();
  }

  /** @param {string} file */
  #endLoading(file) {
    this.#tree.loading = undefined;
    /** A file can be both a helper and a spec file. @param {string} path */
    const open = (path) => {
      if (isRequested(path) && !this.#open.has(path)) this.#open.set(path, new Set());
      return this.#open.get(path);
    };
    open(file);
    for (const entry of this.#tree.adopt(file, false)) open(entry.place.file)?.add(entry);
  }

  /** @param {string} file @param {any} error */
  #failLoading(file, error) {
    this.#tree.loading = undefined;
    this.#tree.adopt(file, true);
    // Such a suite stays open and would adopt the next file, so the rest needs another process.
    const spoilsTree = /^describe with no children/.test(error?.message);
    if (!isRequested(file) && !spoilsTree) return noteBrokenSetUpFile(file, error);
    // Jasmine wraps the syntax error of an ES module, and only the original has its place.
    const original = /^While loading /.test(error?.message) ? (error.cause ?? error) : error;
    this.loadErrors.push(error);
    send({ type: 'error', file, error: describeError(original) });
    send({ type: 'fileEnd', file });
    if (!spoilsTree) return;
    this.release();
    process.exit(1);
  }

  /**
   * @param {string} file @param {() => any} load if it is synchronous, so is this
   * @param {(error: unknown) => void} onError
   * @returns {Promise<void> | void}
   */
  #load(file, load, onError) {
    this.#tree.loading = file;
    let loading;
    try {
      loading = load();
    } catch (error) {
      return onError(error);
    }
    return loading ? loading.then(() => this.#endLoading(file), onError) : this.#endLoading(file);
  }

  /** @param {string} file @param {() => unknown} load */
  loadHelper(file, load) {
    return this.#load(file, load, (error) => {
      throw error;
    });
  }

  /** A file that cannot load does not stop the others. @param {string} file @param {() => unknown} load */
  loadSpec(file, load) {
    return this.#load(file, load, (error) => this.#failLoading(file, error));
  }

  /** @param {string} file @param {Entry} [done] */
  #endIfDone(file, done) {
    const open = this.#open.get(file);
    if (done) open?.delete(done);
    if (open?.size !== 0) return;
    this.#open.delete(file);
    send({ type: 'fileEnd', file, sharesModules: this.#tree.files.runsImportedTests });
  }

  /** @param {{ file: string } | import('../shared/channel.cjs').TestPlace | undefined} place */
  #turnTo(place) {
    this.#current = place;
    this.#measured?.calls.switchTo(place && 'key' in place ? [place] : []);
  }

  /** @param {Entry | undefined} entry */
  #onStart(entry) {
    if (!entry?.isPicked && !entry?.isSuite) return;
    const { file } = entry.place;
    if (!entry.isSuite) keepComparedValues(this.#env);
    this.#turnTo(entry.isSuite ? { file } : entry.place);
    if (this.#open.has(file)) send({ type: entry.isSuite ? 'file' : 'start', ...this.#current });
  }

  /** @param {Entry} entry @param {any} result */
  #reportSpec({ place }, { status, failedExpectations, debugLogs, duration }) {
    const errors = failedExpectations.map(describeFailure);
    if (status === 'failed' && errors.length === 0)
      errors.push({ message: 'The spec has no expectations (failSpecWithNoExpectations).' });
    for (const { message } of debugLogs ?? []) sendOutput(place, `${message}\n`);
    const verdict = status === 'passed' || status === 'failed' ? status : 'skipped';
    send({ type: 'result', ...place, status: verdict, errors, durationMs: duration });
  }

  /** @param {Entry | undefined} entry @param {any} result */
  #onDone(entry, result) {
    const { file, titles } = entry?.place ?? {};
    // Nothing else shows a failure outside the specs, or that of a spec which no file declared.
    if (!entry || entry.isSuite) {
      for (const failure of result.failedExpectations ?? [])
        send({ type: 'error', file, titles, error: describeFailure(failure) });
    } else if (entry.isPicked) {
      this.#reportSpec(entry, result);
    }
    this.#turnTo(file && !entry?.isOutermost ? { file } : undefined);
    if (file) this.#endIfDone(file, entry);
  }

  /** Only a stop at a failure leaves anything open. */
  #onEnd() {
    this.#turnTo(undefined);
    for (const [file, open] of this.#open) {
      for (const { place, isPicked, isSuite } of open) {
        if (isPicked && !isSuite)
          send({ type: 'result', ...place, status: 'errored', errors: [{ message: STOPPED }] });
      }
      send({ type: 'fileEnd', file });
    }
    this.#open.clear();
  }

  /** Gives the Env a filter and a reporter. */
  attach() {
    const env = this.#env;
    const specFilter = this.#tree.filterWith((env.configuration?.() ?? env).specFilter);
    if (env.configure) env.configure({ specFilter });
    else env.specFilter = specFilter;
    /** @param {any} result */
    const onStart = (result) => this.#onStart(this.#tree.entries.get(result.id));
    /** @param {any} result */
    const onDone = (result) => this.#onDone(this.#tree.entries.get(result.id), result);
    env.addReporter({
      jasmineStarted: () => {
        for (const file of this.#open.keys()) this.#endIfDone(file);
      },
      suiteStarted: onStart,
      specStarted: onStart,
      specDone: onDone,
      suiteDone: onDone,
      jasmineDone: () => this.#onEnd(),
    });
  }
}

module.exports = { Progress, STOPPED };
