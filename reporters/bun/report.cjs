// Reads the report that Bun prints, for what its inspector leaves out: which file is loading, why
// one cannot, which suite a failing hook belongs to, and failures that nothing threw.
const { resolve } = require('node:path');
const { stripVTControlCharacters } = require('node:util');
const { sendOutput } = require('../shared/channel.cjs');
const { isRequested } = require('../shared/request.cjs');

const KEPT_LINES = 200;
const RULE = /^-{20,}$/;
const VERDICT = /^(\((pass|fail|skip|todo)\)|[✓✗»✎]) /;
const FAILED_HOOK = /^(?:\(fail\)|✗) (?:(.*) > )?\(unnamed\)(?: \[[\d.]+m?s\])?$/;
const SUMMARY = /^Ran \d+ tests? across \d+ files?\.|matched 0 tests\. Searched \d+ file/;
const FAILURE_COUNT = /^ *(\d+) (?:fail|errors?)$/;
const COVERAGE_ROW = /^-+\|[-|]+$|^File +\| % Funcs |\| +\d+\.\d\d \| +\d+\.\d\d \|/;
const NOISE = /^\s*(\d+ \|( .*)?|- \| .*|\^|::(error|group|endgroup).*|\.+)$/;
const INSPECTOR_BANNER =
  /Bun Inspector -|^(Listening( on |:)|Inspect in browser:)|^ +(ws:\/\/127|https:\/\/debug\.bun)/;

/** @typedef {{ file?: string, suite?: string, lines: string[] }} Fault */

/** @param {string[]} lines */
const messageOf = (lines) =>
  lines
    .join('\n')
    .trim()
    .replace(/^(error:|\^) /, '');

class Report {
  /** @type {Fault[]} errors outside tests, until they are taken */
  faults = [];
  /** @type {string[]} the files that have begun, until they are taken */
  files = [];
  /** @type {string[]} */
  tail = [];
  hasSummary = false;
  hasCoverage = false;
  /** The failed tests and errors that the summary counts. */
  failures = 0;
  /** @type {string | undefined} */
  #file;
  /** @type {string[]} since the last verdict */
  #lines = [];
  /** @type {Map<string, { lines: string[], verdict: string }>} by full title; failures and retries */
  #verdicts = new Map();
  /** @type {string[]} those before the last verdict */
  #explained = [];
  #rulesToCome = 0;
  #cwd;

  /** @param {string} cwd */
  constructor(cwd) {
    this.#cwd = cwd;
  }

  /** @param {string} line */
  #readHeading(line) {
    const heading = /^(?:::group::)?(.+):(?: \(run #\d+\))?$/.exec(line);
    const path = heading && resolve(this.#cwd, heading[1]);
    if (!path || !isRequested(path)) return false;
    this.#file = path;
    this.files.push(path);
    this.#lines = [];
    return true;
  }

  /** @param {string} line */
  #readVerdict(line) {
    const hook = FAILED_HOOK.exec(line);
    const title = line
      .replace(VERDICT, '')
      .replace(/( \((attempt|run) \d+\))?( \[[\d.]+m?s\])?$/, '');
    if (hook) this.faults.push({ file: this.#file, suite: hook[1], lines: this.#lines });
    else this.#verdicts.set(title, { lines: this.#lines, verdict: line });
    this.#explained = this.#lines;
    this.#lines = [];
  }

  /** @param {string} text one line */
  add(text) {
    const line = stripVTControlCharacters(text);
    if (COVERAGE_ROW.test(line)) {
      this.hasCoverage = true;
      return sendOutput({}, `${line}\n`);
    }
    if (this.#readHeading(line) || NOISE.test(line) || INSPECTOR_BANNER.test(line)) return;
    if (!VERDICT.test(line) && this.tail.push(line) > KEPT_LINES) this.tail.shift();
    if (line === '# Unhandled error between tests') {
      this.#rulesToCome = 2;
    } else if (this.#rulesToCome > 0 && RULE.test(line)) {
      if (--this.#rulesToCome === 0) this.faults.push({ file: this.#file, lines: this.#lines });
      this.#lines = [];
    } else if (VERDICT.test(line)) {
      this.#readVerdict(line);
    } else if (line.startsWith('  ^ ')) {
      this.#explained.push(line.trim());
    } else if (SUMMARY.test(line)) {
      for (const above of this.#lines) this.failures += Number(FAILURE_COUNT.exec(above)?.[1] ?? 0);
      this.hasSummary = true;
    } else if (this.#lines.length < KEPT_LINES || FAILURE_COUNT.test(line)) {
      this.#lines.push(line);
    }
  }

  /** What was printed about a test that has ended. @param {string[]} titles */
  about(titles) {
    const { lines = [], verdict = '' } = this.#verdicts.get(titles.join(' > ')) ?? {};
    return { message: messageOf(lines), wasRetried: / \(attempt \d+\)/.test(verdict) };
  }

  forgetTests() {
    this.#verdicts.clear();
  }
}

module.exports = { Report, messageOf };
