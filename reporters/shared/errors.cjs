// Describes thrown values for frames. jtr itself removes colours and reads the stack.
const { pathToFileURL } = require('node:url');
const { inspect } = require('node:util');

const TEXT_LIMIT = 1 << 20;
const CAUSE_LIMIT = 5;
const CALLER_DEPTH = 16;
const VALUE_STYLE = {
  depth: 20,
  compact: false,
  sorted: true,
  maxArrayLength: 10_000,
  maxStringLength: TEXT_LIMIT,
};

/** A compiler's first line, which would hide the real message where only one line is shown. */
const PREAMBLE = /^(?:Parse failure: )?(?:Transform|Parse|Build) failed with \d+ errors?:\s+(?=\S)/;

/** @typedef {{ message: string, stack?: string, source?: string, step?: string, expected?: string, actual?: string }} ErrorReport */

/** @param {string} text */
const clip = (text) => (text.length > TEXT_LIMIT ? `${text.slice(0, TEXT_LIMIT)}…` : text);

/** A stack repeats the message, and has its frames after that. @param {string} stack */
const clipStack = (stack) => stack.slice(-TEXT_LIMIT);

/** For a report that `describeError` did not make. @param {ErrorReport} report @returns {ErrorReport} */
const clipReport = ({ message, stack, expected, actual }) => ({
  message: clip(message),
  stack: stack && clipStack(stack),
  expected: expected && clip(expected),
  actual: actual && clip(actual),
});

/**
 * Two strings stay as they are, so that they can be compared line by line.
 * @param {unknown} expected @param {unknown} actual
 */
function describeValues(expected, actual) {
  const areText = typeof expected === 'string' && typeof actual === 'string';
  const [left, right] = areText
    ? [expected, actual]
    : [expected, actual].map((value) => inspect(value, VALUE_STYLE));
  return left === right ? {} : { expected: clip(left), actual: clip(right) };
}

/** @param {any} error @param {number} depth @returns {string} */
function messageOf(error, depth = 0) {
  if (typeof error?.message !== 'string') return typeof error === 'string' ? error : inspect(error);
  if (PREAMBLE.test(error.message)) return error.message.replace(PREAMBLE, '');
  const isTelling = error.name && !/^(Jest)?(Assertion)?Error$/.test(error.name) && error.message;
  const own = isTelling ? `${error.name}: ${error.message}` : error.message;
  const causes = [error.cause, ...(Array.isArray(error.errors) ? error.errors : [])]
    .filter((cause) => cause !== undefined && depth < CAUSE_LIMIT)
    .slice(0, CAUSE_LIMIT);
  return [own, ...causes.map((cause) => `Cause: ${messageOf(cause, depth + 1)}`)].join('\n');
}

/** @param {any} error */
const hidesItsPlace = (error) =>
  /^SyntaxError.*\n +at .*\(node:internal\/modules\/esm\//.test(error.stack);

/**
 * Node keeps the place of a syntax error in an ES module out of sight, and puts it at the head of
 * the stack only when the error leaves a script.
 * @param {any} error
 */
function revealPlace(error) {
  if (!hidesItsPlace(error)) return;
  const { stack } = error;
  try {
    require('node:vm').runInNewContext('throw error', { error });
  } catch {
    if (!error.stack.startsWith('file:')) error.stack = stack;
  }
}

/** @param {any} error */
function stackOf(error) {
  if (typeof error?.stack !== 'string') return undefined;
  revealPlace(error);
  return clipStack(error.stack);
}

/**
 * @param {any} error anything that was thrown
 * @param {any} compared what holds `expected` and `actual`, if not the error
 * @returns {ErrorReport}
 */
function describeError(error, compared = error) {
  try {
    const hasValues =
      typeof compared === 'object' && compared && 'expected' in compared && 'actual' in compared;
    return {
      message: clip(messageOf(error)),
      stack: stackOf(error),
      ...(hasValues && describeValues(compared.expected, compared.actual)),
    };
  } catch {
    return { message: 'A value was thrown that cannot be printed.' };
  }
}

/** The line of a stack's first frame in a file. @param {unknown} stack @param {string} file */
function lineInStack(stack, file) {
  const names = [`${file}:`, `${pathToFileURL(file)}:`];
  const frame = String(stack)
    .split('\n')
    .find((text) => names.some((name) => text.includes(name)));
  return Number(/:(\d+):\d+\)?$/.exec(frame ?? '')?.[1]) || undefined;
}

function callerStack() {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = CALLER_DEPTH;
  const { stack } = new Error();
  Error.stackTraceLimit = stackTraceLimit;
  return String(stack);
}

/** The line of a file from which the present call came, through any helpers. @param {string} file */
const currentLine = (file) => lineInStack(callerStack(), file);

/** For an `exit` listener, whose stack still holds the call of process.exit. @param {number} code */
function describeExit(code) {
  return describeError(
    new Error(`process.exit(${code}) was called before the tests had finished.`),
  );
}

module.exports = {
  callerStack,
  clip,
  clipReport,
  currentLine,
  describeError,
  describeExit,
  describeValues,
  hidesItsPlace,
  lineInStack,
};
