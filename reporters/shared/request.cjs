// What jtr asked this process to run, and which declared tests that means.
const { copyFileSync, existsSync, readFileSync, realpathSync } = require('node:fs');
const { dirname, join, resolve } = require('node:path');
const { threadId } = require('node:worker_threads');
const channel = require('./channel.cjs');
const { snapshotFinder } = require('./snapshots.cjs');

// Taken now, before a test can mock or change them.
const { stringify } = JSON;
const cwd = process.cwd();

/**
 * @typedef {string[][]} TitlePath each title's known pieces, with any text between two of them
 * @typedef {{ titles: TitlePath, suite: boolean, outerSuites?: number, twin?: number, within?: number[][] }} Pick
 * @typedef {{ path: string, declarations: number, isOpenEnded: boolean, namesTests?: boolean, picks?: Pick[], lines?: number[], parents?: TitlePath[], suites?: { titles: TitlePath, place?: number }[] }} FileRequest
 * @typedef {{ files: FileRequest[], folders?: string[], onlySearches?: boolean, isWhole?: boolean, mustFindFiles?: boolean, collectOnly?: boolean, pattern?: string, flags?: string, workers?: number, bail?: number, hasTimeout?: boolean, mayRetry?: boolean, debugPort?: number, hasDebugger?: boolean, isUntested?: boolean, updatesSnapshots?: boolean, isFiltered?: boolean }} Request
 */

/**
 * A test or suite that a file has declared.
 * @typedef {object} Declared
 * @property {string} key unique in the file, and the same each time the file runs
 * @property {string[]} titles
 * @property {boolean} isSuite
 * @property {number} twin
 * @property {number | undefined} line
 * @property {boolean} isInPick it is picked, or inside what is; the name pattern aside
 * @property {boolean} isNamed it fits the name pattern, or is a subtest of a test that does
 * @property {boolean} isPicked both of these
 * @property {boolean} isEarlierTwin it counts as picked only so that a later twin finds its snapshots
 */

/** @type {Request} */
let request = { files: [] };
/** @type {Map<string, FileRequest>} */
let files;
/** @type {RegExp | undefined} */
let pattern;
/** @type {string[]} */
const paths = [];
let requestPath = '';
let copyPath = '';
let questions = 0;

/** A warm runner does this again for each run. @param {string | undefined} path */
function loadRequest(path) {
  if (path) request = JSON.parse(readFileSync(path, 'utf8'));
  requestPath = path ?? requestPath;
  if (path && copyPath && path !== copyPath) copyFileSync(path, copyPath);
  files = new Map(request.files.map((file) => [resolve(file.path), file]));
  pattern = request.pattern ? new RegExp(request.pattern, request.flags) : undefined;
  paths.length = 0;
  for (const file of files.keys()) paths.push(file);
}

loadRequest(process.env.JTR_REQUEST);

/** Has this request, and each that is loaded later, copied there. @param {string} path */
function keepRequestAt(path) {
  copyPath = path;
  copyFileSync(requestPath, path);
}

/** jtr knows a file by its real path. @param {string} path */
function fileRequest(path) {
  const absolute = resolve(cwd, path);
  return (
    files.get(absolute) ?? (existsSync(absolute) ? files.get(realpathSync(absolute)) : undefined)
  );
}

/** @param {string[]} found @returns {string[]} */
function askForFiles(found) {
  const answer = join(dirname(requestPath), `answer-${process.pid}-${threadId}-${questions++}`);
  channel.send({ type: 'found', files: found, answer });
  const sleeper = new Int32Array(new SharedArrayBuffer(4));
  while (!existsSync(answer)) {
    if (!channel.isOpen() || !existsSync(requestPath)) return [];
    Atomics.wait(sleeper, 0, 0, 2);
  }
  const { isFiltered, updatesSnapshots } = request;
  loadRequest(requestPath);
  Object.assign(request, { isFiltered, updatesSnapshots });
  return JSON.parse(readFileSync(answer, 'utf8'));
}

/**
 * Tells jtr which files the framework is about to run, and returns those that it may run. Call it
 * in every run, also for an empty list, and before any worker reads the request.
 * @template T
 * @param {T[]} found @param {(item: T) => string} [pathOf]
 * @returns {T[]}
 */
function chooseFiles(found, pathOf = String) {
  /** @param {T} item */
  const absolute = (item) => resolve(cwd, pathOf(item));
  const all = [...new Set(found.map(absolute))];
  const mustAsk =
    request.folders && (request.onlySearches || !all.every((path) => files.has(path)));
  if (!mustAsk) channel.send({ type: 'found', files: all });
  const chosen = new Set(mustAsk ? askForFiles(all) : all.filter(fileRequest));
  return found.filter((item) => chosen.has(absolute(item)));
}

/** @param {string[]} pieces @param {string} title */
function titleFits(pieces, title) {
  if (pieces.length === 1) return pieces[0] === title;
  if (!title.startsWith(pieces[0])) return false;
  let at = pieces[0].length;
  for (const piece of pieces.slice(1, -1)) {
    at = title.indexOf(piece, at);
    if (at < 0) return false;
    at += piece.length;
  }
  return title.slice(at).endsWith(pieces[pieces.length - 1]);
}

/** @param {TitlePath} path @param {string[]} titles */
const startsWith = (path, titles) =>
  path.length >= titles.length && titles.every((title, n) => titleFits(path[n], title));

/** Follows the declarations of one run of one file. */
class FileSelection {
  /** @type {Map<string, number>} */
  #twins = new Map();
  /** @type {Map<string, Pick[]>} by their titles; those with wildcards under '' */
  #picks = new Map();
  #count = 0;
  #lines;
  #hasSnapshot;
  #place;

  /** @param {string} path @param {string} [project] as in the file's frames */
  constructor(path, project) {
    this.#place = { file: path, project };
    this.request = fileRequest(path);
    this.#hasSnapshot = snapshotFinder(this.request?.picks && this.request.path);
    this.#lines = new Set(this.request?.lines);
    for (const pick of this.request?.picks ?? []) {
      const isKnown = pick.titles.every((pieces) => pieces.length === 1);
      const key = isKnown ? stringify(pick.titles.flat()) : '';
      this.#picks.set(key, [...(this.#picks.get(key) ?? []), pick]);
    }
  }

  /** @param {string[]} titles @param {boolean} isSuite @param {number} twin @param {number} [line] */
  #isPick(titles, isSuite, twin, line) {
    if (!this.request?.picks || (line && this.#lines.has(line))) return true;
    return [stringify(titles), '']
      .flatMap((key) => this.#picks.get(key) ?? [])
      .some(
        (pick) =>
          pick.suite === isSuite &&
          pick.titles.length === titles.length &&
          startsWith(pick.titles, titles) &&
          (pick.twin ?? twin) === twin &&
          (!line || (pick.within?.some(([first, last]) => first <= line && line <= last) ?? true)),
      );
  }

  /**
   * Twins number their snapshots in one series, so a later one finds its own only after the rest.
   * @param {string[]} titles @param {number} twin
   */
  #leadsToSnapshots(titles, twin) {
    /** @param {Pick} pick */
    const mayHoldLaterTwin = (pick) =>
      (pick.twin === undefined ? pick.within : pick.twin > (pick.suite ? 0 : twin)) &&
      (pick.suite ? pick.titles.length < titles.length : pick.titles.length === titles.length) &&
      startsWith(pick.titles, titles.slice(0, pick.titles.length)) &&
      pick.titles.every((pieces) => pieces.length === 1);
    return this.#hasSnapshot(titles) && Boolean(this.request?.picks?.some(mayHoldLaterTwin));
  }

  /**
   * Call it for every test and suite, in the order of their declaration.
   * @param {{ parent?: Declared, title: string, isSuite: boolean, line?: number }} declaration
   * @returns {Declared}
   */
  declare({ parent, title, isSuite, line }) {
    const titles = [...(parent?.titles ?? []), title];
    const identity = stringify([isSuite, titles]);
    const twin = this.#twins.get(identity) ?? 0;
    this.#twins.set(identity, twin + 1);
    const isAsked = Boolean(parent?.isInPick) || this.#isPick(titles, isSuite, twin, line);
    const isEarlierTwin = !isAsked && !isSuite && this.#leadsToSnapshots(titles, twin);
    const isInPick = isAsked || isEarlierTwin;
    const isNamed =
      !pattern ||
      Boolean(parent?.isNamed) ||
      (!isSuite && (pattern.test(titles.join(' ')) || pattern.test(titles.join(' > '))));
    const key = String(this.#count++);
    const isPicked = isInPick && isNamed && !request.collectOnly;
    if (request.collectOnly)
      channel.send({ type: 'declared', ...this.#place, key, titles, twin, line, suite: isSuite });
    return { key, titles, isSuite, twin, line, isInPick, isNamed, isPicked, isEarlierTwin };
  }

  /** @param {string[]} titles @param {number} place among its siblings with the same title */
  isListedSuite(titles, place) {
    return (this.request?.suites ?? []).some(
      (suite) =>
        suite.titles.length === titles.length &&
        startsWith(suite.titles, titles) &&
        (suite.place ?? place) === place,
    );
  }

  /** Whether a test has to run for the sake of a subtest. @param {Declared} test */
  leadsToPick({ titles, isSuite, isInPick }) {
    if (request.collectOnly) return isSuite;
    if (isInPick) return (this.request?.parents ?? []).some((path) => startsWith(path, titles));
    return (this.request?.picks ?? []).some(
      (pick) =>
        pick.titles.length > titles.length &&
        (isSuite || titles.length > (pick.outerSuites ?? 0)) &&
        startsWith(pick.titles, titles),
    );
  }
}

/**
 * @param {import('./channel.cjs').FilePlace} file @param {Declared} test
 * @returns {import('./channel.cjs').TestPlace}
 */
const placeOf = (file, { key, titles, twin, line }) => ({ ...file, key, titles, twin, line });

/** Whether some file is to run only in part. The framework's own filter counts for an update. */
const isNarrowed = () =>
  Boolean(pattern || (request.isFiltered && request.updatesSnapshots)) ||
  request.files.some((file) => file.picks);

module.exports = {
  FileSelection,
  chooseFiles,
  /** Whether the framework is to look for its files itself; `paths` is then only a prediction. */
  searches: () => Boolean(request.folders),
  /** Whether all of the project runs. `chooseFiles` can make it false. */
  isWhole: () => Boolean(request.isWhole),
  /** Whether the framework's own verdict counts if it finds no file. */
  mustFindFiles: () => Boolean(request.mustFindFiles),
  /** Whether files are only to be loaded: no test's body and no hook may run. */
  isCollecting: () => Boolean(request.collectOnly),
  /** Whether the user picked tests of the file by line or id. @param {string} path */
  namesTests: (path) => Boolean(fileRequest(path)?.namesTests),
  /** Whether so many failures stop the run. @param {number} failures */
  bailsAt: (failures) => failures >= (request.bail ?? Number.POSITIVE_INFINITY),
  /** Whether jtr limits the time of each test, and so must hear of its start at once. */
  hasTimeout: () => Boolean(request.hasTimeout),
  /** Whether a retry may mend a failure, which therefore must hide no other fault. */
  mayRetry: () => Boolean(request.mayRetry),
  keepRequestAt,
  /** The folder that jtr removes after this process. */
  privateFolder: () => dirname(requestPath),
  loadRequest,
  placeOf,
  /** Where to wait for a debugger: 0 for any port, undefined for not at all. */
  debugPort: request.debugPort,
  /** Whether a debugger has started jtr, and gets into each process by itself. */
  hasDebugger: request.hasDebugger,
  paths,
  /** @param {string} path */
  isRequested: (path) => Boolean(fileRequest(path)),
  isNarrowed,
  isUpdate: () => Boolean(request.updatesSnapshots),
  /** For an update that the framework's own config asks for. */
  noteUpdate() {
    request.updatesSnapshots = true;
  },
  /** For a name filter in the framework's own config, under which an update would lose snapshots. */
  noteFilter() {
    request.isFiltered = true;
  },
  isNarrowedUpdate: () => Boolean(request.updatesSnapshots) && isNarrowed(),
  /** See RunnerRequest.is_untested in src/framework/runner.h. */
  isUntested: () => Boolean(request.isUntested),
  /** The lower of a framework's own number of workers and jtr's. @param {unknown} own */
  limitWorkers: (own) =>
    typeof own === 'number' && own > 0 ? Math.min(own, request.workers ?? own) : request.workers,
};
