// Selects and reports the tests of the one file that a worker runs.
const { AsyncLocalStorage } = require('node:async_hooks');
const { send, sendOutput } = require('../shared/channel.cjs');
const { currentLine } = require('../shared/errors.cjs');
const { realPath } = require('../shared/found-files.cjs');
const { divertOutput } = require('../shared/own-process.cjs');
const request = require('../shared/request.cjs');
const { describeSerialized } = require('./errors.cjs');
const hooks = require('./hooks.cjs');

/** @typedef {import('../shared/channel.cjs').TestPlace} TestPlace */

/** Tests run concurrently, so each carries its place along. @type {AsyncLocalStorage<TestPlace | undefined>} */
const running = new AsyncLocalStorage();

class FileRun {
  /** @type {Map<string, TestPlace>} the picked tests, by title, as AVA allows no twins */
  picked = new Map();
  /** @type {Set<string>} the titles that neither `.only` nor `match` shuts out */
  #selected = new Set();
  #runner;
  #file;
  #selection;

  /** @param {any} runner */
  constructor(runner) {
    this.#runner = runner;
    this.#file = realPath(runner.file);
    this.#selection = new request.FileSelection(this.#file);
    divertOutput(() => running.getStore() ?? { file: this.#file });
  }

  /** @param {string} title */
  #declare(title) {
    const file = this.#file;
    const declared = this.#selection.declare({ title, isSuite: false, line: currentLine(file) });
    if (declared.isPicked) this.picked.set(title, request.placeOf({ file }, declared));
  }

  /** @param {any} event @param {string} status */
  #report({ title, err, duration }, status) {
    const place = this.picked.get(title);
    const errors = err ? [describeSerialized(err)] : [];
    if (place) send({ type: 'result', ...place, status, errors, durationMs: duration });
  }

  /** @param {any} event */
  onStateChange(event) {
    const { type, title } = event;
    const place = running.getStore() ?? { file: this.#file, titles: undefined };
    if (/^(test|hook)-(passed|failed|finished)$/.test(type))
      for (const log of event.logs ?? []) sendOutput(place, `${log}\n`);
    if (type === 'declared-test') this.#declare(title);
    if (type === 'selected-test') this.#selected.add(title);
    if (event.skip || (event.todo && type === 'selected-test'))
      this.#report(event, event.skip ? 'skipped' : 'todo');
    if (type === 'test-passed') this.#report(event, 'passed');
    if (type === 'test-failed') this.#report(event, 'failed');
    if (type === 'hook-failed') {
      const error = describeSerialized(event.err);
      error.message = `${title}: ${error.message}`;
      send({ type: 'error', file: place.file, titles: place.titles, error });
    }
  }

  /** AVA keeps those of the tests that it leaves out, but not of tests that were not declared. */
  #keepOtherSnapshots() {
    const { snapshots } = this.#runner;
    hooks.blocks.check(snapshots?.skipBlock && snapshots.oldBlocksByTitle);
    for (const title of snapshots.oldBlocksByTitle.keys())
      if (!this.picked.has(title)) snapshots.skipBlock(title);
  }

  /** Leaves tests out as AVA does for a selection by line. */
  select() {
    const runner = this.#runner;
    const lists = [runner.tasks?.serial, runner.tasks?.concurrent, runner.tasks?.todo];
    hooks.tasks.check(lists.every(Array.isArray));
    if (request.isNarrowedUpdate()) this.#keepOtherSnapshots();
    // A test that is picked by line or id overrides the config's `match`.
    const hasMatch = (runner.matchPatterns ?? runner.match)?.length > 0;
    const overrides = hasMatch && request.namesTests(this.#file);
    if (hasMatch && !overrides) send({ type: 'filter' });
    for (const { title, metadata } of lists.flat()) {
      if (overrides) Object.assign(metadata, { selected: true, exclusive: true });
      metadata.selected = this.picked.has(title) && metadata.selected !== false;
    }
    runner.checkSelectedByLineNumbers ??= () => true;
  }

  reportShutOut() {
    for (const title of this.picked.keys())
      if (!this.#selected.has(title)) this.#report({ title }, 'skipped');
    hooks.tasks.check([...this.#selected].every((title) => this.picked.has(title)));
  }
}

/** @param {any} prototype of AVA's Runner */
exports.amendRunner = (prototype) => {
  /** @type {FileRun | undefined} */
  let run;
  /** @param {string} name @param {(run: FileRun, original: () => any, args: any[]) => unknown} around */
  const wrap = (name, around) =>
    hooks.runner.wrap(
      prototype,
      name,
      (original) =>
        /** @this {unknown} @param {unknown[]} args */
        function (...args) {
          run ??= new FileRun(this);
          return around(run, () => original.apply(this, args), args);
        },
    );
  wrap('emit', (run, emit, [name, event]) => {
    if (name === 'stateChange') run.onStateChange(event);
    return emit();
  });
  wrap('start', (run, start) => {
    run.select();
    const started = start();
    run.reportShutOut();
    return started;
  });
  wrap('runTest', (run, runTest, [task]) => {
    const place = run.picked.get(task.title);
    send({ type: 'start', ...place });
    return running.run(place, runTest);
  });
};
