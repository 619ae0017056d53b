// Reports a Playwright run, from its main process and beside the project's own reporters.
const { existsSync, readFileSync } = require('node:fs');
const { send, sendOutput } = require('../shared/channel.cjs');
const { awaitFinishing } = require('../shared/finishing.cjs');
const {
  debugPort,
  isNarrowedUpdate,
  isRequested,
  limitWorkers,
  noteUpdate,
  paths,
} = require('../shared/request.cjs');
const { Catalog, pathOf } = require('./catalog.cjs');
const { describeTestError } = require('./errors.cjs');
const { FileRun } = require('./file-run.cjs');
const hooks = require('./hooks.cjs');

const SNAPSHOT_MATCHER = /\b(toMatch\w*Snapshot|toHaveScreenshot)\b/;

/** A name that tells a project apart; none if there is only one. @param {any[]} projects @param {any} project */
function nameProject(projects, project) {
  if (projects.length === 1) return '';
  const isUnique = projects.filter(({ name }) => name === project.name).length === 1;
  return (
    (isUnique && project.name) || `${project.name || 'project'} ${projects.indexOf(project) + 1}`
  );
}

/** The requested file that an error points into. @param {any} error */
function fileOf({ location, stack = '' }) {
  if (location && isRequested(location.file)) return location.file;
  return paths.find((path) => stack.includes(`${path}:`));
}

/** @param {string} file */
const takesSnapshots = (file) =>
  existsSync(`${file}-snapshots`) || SNAPSHOT_MATCHER.test(readFileSync(file, 'utf8'));

module.exports = class JtrReporter {
  #catalog = new Catalog();
  /** @type {InstanceType<typeof FileRun>[]} */
  #runs = [];
  /** @type {Map<any, InstanceType<typeof FileRun>>} */
  #runOfTest = new Map();
  /** @type {any[]} errors from before any test could run */
  #earlyErrors = [];
  /** @type {import('../shared/errors.cjs').ErrorReport | undefined} */
  #firstFailure;
  /** @type {any[]} */
  #projects = [];

  constructor() {
    // A test may start a Playwright of its own.
    delete process.env.PW_TEST_REPORTER;
  }

  version() {
    return 'v2';
  }

  /** Or Playwright would add a reporter for the terminal. */
  printsToStdio() {
    return true;
  }

  /** @param {any} config */
  onConfigure(config) {
    this.#projects = config.projects;
    if (['all', 'changed'].includes(config.updateSnapshots)) noteUpdate();
    config.workers = limitWorkers(config.workers);
  }

  preprocess() {
    this.#catalog.hasTopLevelProjects = true;
  }

  /** @param {any} fileSuite */
  #addRun(fileSuite) {
    const tests = fileSuite.allTests();
    const repeat = tests[0]?.repeatEachIndex;
    const names = [nameProject(this.#projects, fileSuite.project()), repeat && `#${repeat + 1}`];
    const run = new FileRun({ file: pathOf(fileSuite), project: names.filter(Boolean).join(' ') });
    for (const test of tests) {
      const declared = this.#catalog.find(fileSuite, test);
      if (declared) run.waiting.set(test, declared);
      this.#runOfTest.set(test, run);
    }
    this.#runs.push(run);
  }

  /** Accounts for the picked tests that `.only` or a `grep` took out. @param {string} file */
  #addFilteredTests(file) {
    const runs = this.#runs.filter((run) => run.file.file === file);
    if (runs.length === 0) {
      runs.push(new FileRun({ file }));
      this.#runs.push(runs[0]);
    }
    const admitted = runs.map((run) => new Set(run.waiting.values()));
    for (const test of this.#catalog.files.get(file)?.values() ?? []) {
      if (!test.isPicked) continue;
      const runsNowhere = admitted.every((tests) => !tests.has(test));
      if (runsNowhere) send({ type: 'filter' });
      for (const [n, run] of runs.entries()) {
        if (!admitted[n].has(test)) (runsNowhere ? run.shutOut : run.omitted).push(test);
      }
    }
  }

  /** A project that the picked tests depend on runs in full, and would be updated in full. */
  #refuseWiderUpdate() {
    const run = this.#runs.find(
      ({ file: { file }, waiting }) =>
        (!isRequested(file) || [...waiting.values()].some((test) => !test.isPicked)) &&
        takesSnapshots(file),
    );
    if (!run) return;
    const message = `The picked tests depend on all of ${run.file.file}, whose snapshots an update would rewrite too. Update the whole file instead.`;
    send({ type: 'error', error: { message } });
    process.exit(1);
  }

  /** @param {any} root */
  onBegin(root) {
    // Workers inherit these flags.
    if (debugPort !== undefined)
      process.execArgv.push(`--require=${require.resolve('./debug.cjs')}`);
    if (this.#earlyErrors.length > 0) return;
    const isUnpruned = root.suites.length > 0 && !hooks.tree.report(this.#catalog.hasPruned);
    if (isUnpruned && isNarrowedUpdate()) process.exit(1); // Playwright ignores what a reporter throws
    const fileSuites = root.suites.flatMap((/** @type {any} */ project) => project.suites);
    for (const file of fileSuites) this.#catalog.add(file);
    for (const file of fileSuites) this.#addRun(file);
    if (isNarrowedUpdate()) this.#refuseWiderUpdate();
    for (const file of this.#catalog.files.keys()) {
      if (isRequested(file)) this.#addFilteredTests(file);
    }
  }

  /** @param {any} test */
  onTestBegin(test) {
    this.#runOfTest.get(test)?.start(test);
  }

  /** @param {any} test @param {any} result */
  onTestEnd(test, result) {
    const run = this.#runOfTest.get(test);
    run?.attemptEnded(test, result);
    if (test.outcome() === 'unexpected') this.#firstFailure ??= run?.lastFailure;
  }

  /** @param {string | Buffer} chunk @param {any} test */
  onStdOut(chunk, test) {
    sendOutput(this.#runOfTest.get(test)?.placeOf(test) ?? {}, String(chunk));
  }

  /** @param {string | Buffer} chunk @param {any} test */
  onStdErr(chunk, test) {
    this.onStdOut(chunk, test);
  }

  /** @param {any} error */
  onError(error) {
    if (this.#runs.length === 0) {
      this.#earlyErrors.push(error);
      return;
    }
    const report = describeTestError(error);
    this.#firstFailure ??= report;
    send({ type: 'error', file: fileOf(error), late: true, error: report });
  }

  /** Names the files that could not load, so that the others get another process. */
  #reportEarlyErrors() {
    const files = this.#catalog.isEmpty ? [] : [...this.#catalog.files];
    const blamed = this.#earlyErrors.map(fileOf);
    // An import that fails may leave no trace of the importer, except that it declared nothing.
    const empty = files
      .filter(([file, tests]) => tests.size === 0 && isRequested(file) && !blamed.includes(file))
      .map(([file]) => file);
    const isOneEach = empty.length === blamed.filter((file) => !file).length;
    for (const [n, error] of this.#earlyErrors.entries()) {
      const causes = blamed[n] ? [blamed[n]] : isOneEach ? empty.splice(0, 1) : empty;
      for (const file of causes.length > 0 ? causes : [undefined]) {
        send({ type: 'error', file, error: describeTestError(error) });
      }
    }
  }

  onEnd() {
    this.#reportEarlyErrors();
    for (const run of this.#runs) run.end(this.#firstFailure);
    send({ type: 'end', aborted: this.#earlyErrors.length > 0 });
    awaitFinishing('Playwright');
  }

  // Older versions call every method of a reporter like this one.
  onStepBegin() {}
  onStepEnd() {}
  onExit() {}
};
