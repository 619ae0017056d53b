// Playwright's errors arrive as text, with the compared values only inside the message.
const { stripVTControlCharacters } = require('node:util');
const { clipReport } = require('../shared/errors.cjs');

const DIFF = /^- Expected +- \d+\n\+ Received +\+ \d+\n\n((?:[-+ @].*(?:\n|$))+)/m;
const EXPECTED = /^Expected(?: string| value)?: +(?!not |[<>]=? )(.*)$/m;
const RECEIVED = /^Received(?: string| value)?: +(.*)$/m;

/** @param {string} message */
function comparedValues(message) {
  const diff = DIFF.exec(message)?.[1].trimEnd().split('\n');
  if (diff) {
    /** @param {string} otherSign */
    const side = (otherSign) =>
      diff
        .filter((line) => !line.startsWith(otherSign))
        .map((line) => (line.startsWith('@') ? '…' : line.slice(2)))
        .join('\n');
    return { expected: side('+'), actual: side('-') };
  }
  const [expected, actual] = [EXPECTED, RECEIVED].map((label) => label.exec(message)?.[1]);
  return expected && actual && actual !== 'serializes to the same string' && { expected, actual };
}

/** @param {any} error @returns {string} */
function messageOf({ message, value, cause }) {
  const own = stripVTControlCharacters(message ?? value ?? '').replace(/^Error: /, '');
  return cause ? `${own}\nCause: ${messageOf(cause)}` : own;
}

/** @param {any} error a TestError @returns {import('../shared/errors.cjs').ErrorReport} */
function describeTestError(error) {
  const message = messageOf(error);
  const { location, stack = '' } = error;
  const place = location && `${location.file}:${location.line}:${location.column}`;
  return clipReport({
    message,
    stack: place && !stack.includes(place) ? `    at ${place}\n${stack}` : stack,
    ...comparedValues(message),
  });
}

module.exports = { describeTestError };
