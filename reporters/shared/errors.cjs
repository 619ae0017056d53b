// Describes thrown values for frames. jtr itself removes colours and reads the stack.
const { resolve } = require('node:path');
const { pathToFileURL } = require('node:url');
const { inspect, stripVTControlCharacters } = require('node:util');

const TEXT_LIMIT = 1 << 20;
const CAUSE_LIMIT = 5;
const VALUE_STYLE = {
  depth: 20,
  compact: false,
  sorted: true,
  maxArrayLength: 10_000,
  maxStringLength: TEXT_LIMIT,
};

/** @typedef {{ message: string, stack?: string, expected?: string, actual?: string }} ErrorReport */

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
  const isTelling = error.name && !/^(Jest)?(Assertion)?Error$/.test(error.name) && error.message;
  const own = isTelling ? `${error.name}: ${error.message}` : error.message;
  const causes = [error.cause, ...(Array.isArray(error.errors) ? error.errors : [])]
    .filter((cause) => cause !== undefined && depth < CAUSE_LIMIT)
    .slice(0, CAUSE_LIMIT);
  return [own, ...causes.map((cause) => `Cause: ${messageOf(cause, depth + 1)}`)].join('\n');
}

// Jest 29 puts advice before Babel's error.
const BABEL_PLACE =
  /(?:^|\bDetails:\s+)SyntaxError: ((?:\/|\w:\\).*?): .*\((\d+):(\d+)\):?(?:\n|$)/;
const TYPESCRIPT_PLACE = /^(?:TSError: )?(.+?\.[cm]?[jt]sx?):(\d+:\d+) - error TS\d+:/;

/** A compiler's error has its place in its text, and not among its frames. @param {any} error */
function placeInText({ name, message, stack }) {
  const inNode = name === 'SyntaxError' && /^((?:file:|\/|\w:\\).*:\d+)\n/.exec(stack);
  if (inNode) return inNode[1];
  const inBabel = BABEL_PLACE.exec(stripVTControlCharacters(clip(stack)));
  if (inBabel) return `${inBabel[1]}:${inBabel[2]}:${Number(inBabel[3]) + 1}`;
  const inTypeScript = TYPESCRIPT_PLACE.exec(stripVTControlCharacters(clip(String(message))));
  return inTypeScript && `${resolve(inTypeScript[1])}:${inTypeScript[2]}`;
}

/** @param {any} error */
function stackOf(error) {
  if (typeof error?.stack !== 'string') return undefined;
  const place = placeInText(error);
  const stack = clipStack(error.stack);
  return place ? `    at ${place}\n${stack}` : stack;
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

/** For an `exit` listener, whose stack still holds the call of process.exit. @param {number} code */
function describeExit(code) {
  return describeError(
    new Error(`process.exit(${code}) was called before the tests had finished.`),
  );
}

module.exports = { clipReport, describeError, describeExit, lineInStack };
