// Writes signals among Bun's output, where adapters/frameworks/bun/report.c reads them in order
// with Bun's own report. A signal is a line of the mark, a letter and a payload.
const { mark } = require('./command.cjs');

const { log } = console;

const LETTERS = {
  /** A file begins. The payload is its path in JSON. */
  file: 'F',
  /** The same, for a file that is emptied because it must not run. */
  leftOut: 'L',
  /** The file has declared these tests and suites. Their keys count from 0 in each file. */
  declared: 'D',
  /** The body of the test with this key begins. */
  start: 'S',
  /** A hook begins that comes between two tests. */
  hook: 'H',
  /** The body of a test that has a twin has ended as it should. */
  succeeded: 'Y',
  /** The body of a test that has a twin has ended as it should not. */
  failed: 'N',
  /** The lines up to `close` are the tests' own. */
  open: 'O',
  /** The same, for a `beforeEach` hook of the test that comes next. */
  openEarly: 'E',
  close: 'C',
  /** process.exit was called. The payload is an error report in JSON. */
  exit: 'X',
  /** Bun has exited, and the host waits for the outcomes of the files. */
  outcomes: 'U',
};

/** @param {keyof typeof LETTERS} kind @param {string | number} payload */
exports.tell = (kind, payload = '') => log(`${mark}${LETTERS[kind]}${payload}`);
