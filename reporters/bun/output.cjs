// One of the two streams of `bun test`, with the preload's signals in it.
const { stripVTControlCharacters } = require('node:util');
const { sendOutput } = require('../shared/channel.cjs');
const { MARK } = require('./signals.cjs');

const LONGEST_LINE = 1 << 20;
/** How Bun begins to report an error or a verdict. */
const REPORT = /^\s*\d+ \| |^\w*[Ee]rror\b|^\((pass|fail|skip|todo)\) |^[✓✗»✎] |^# Unhandled|^::/;

/** How much of an unfinished line to pass on. A signal may have begun in it. @param {string} line */
function endOfPart(line) {
  if (line.length <= LONGEST_LINE) return 0;
  const mark = line.lastIndexOf(MARK[0]);
  return mark > 0 ? mark : line.length;
}

class Output {
  /** @type {Partial<import('../shared/channel.cjs').TestPlace>} whose text this is */
  place = {};
  /** @type {import('./signals.cjs').Signal[]} those that wait for an answer */
  questions = [];
  /** How many tests have begun and not ended. */
  openTests = 0;
  #unread = '';
  #depth = 0;
  /** Whether a test is running about which Bun has printed nothing yet. */
  #isBeforeReport = false;
  #onSignal;
  #onReport;

  /**
   * @param {import('node:stream').Readable} stream
   * @param {() => void} onSignal
   * @param {(line: string) => void} [onReport] for stderr, where unmarked text is Bun's own
   */
  constructor(stream, onSignal, onReport) {
    this.#onSignal = onSignal;
    this.#onReport = onReport;
    stream.setEncoding('utf8').on('data', (text) => this.#read(text));
  }

  /** @param {string} text */
  #pass(text) {
    if (!this.#onReport || this.#depth > 0) {
      sendOutput(this.place, text.replace(/^bun test v\d.*\n/, ''));
    } else if (text) {
      for (const line of text.replace(/\n$/, '').split('\n')) {
        // Until then, the text is from a child process that inherited stderr.
        this.#isBeforeReport &&= !REPORT.test(stripVTControlCharacters(line));
        if (this.#isBeforeReport && line) sendOutput(this.place, `${line}\n`);
        this.#onReport(line);
      }
    }
  }

  /** @param {import('./signals.cjs').Signal} signal */
  #obey(signal) {
    if (signal.kind === 'open' || signal.kind === 'close') {
      this.#depth += signal.kind === 'open' ? 1 : -1;
      return;
    }
    this.#isBeforeReport = signal.kind === 'test';
    if (signal.kind === 'done') {
      this.openTests = Math.max(this.openTests - 1, 0);
      this.place = {};
    } else {
      if (signal.kind === 'test') this.openTests++;
      this.questions.push(signal);
    }
    this.#onSignal();
  }

  /** @param {string} text */
  #read(text) {
    const all = this.#unread + text;
    const end = all.lastIndexOf('\n') + 1 || endOfPart(all);
    this.#unread = all.slice(end);
    const [first, ...marked] = all.slice(0, end).split(MARK);
    this.#pass(first);
    for (const part of marked) {
      const lineEnd = part.indexOf('\n');
      this.#obey(JSON.parse(part.slice(0, lineEnd)));
      this.#pass(part.slice(lineEnd + 1));
    }
  }

  flush() {
    this.#pass(this.#unread);
    this.#unread = '';
  }
}

module.exports = { Output };
