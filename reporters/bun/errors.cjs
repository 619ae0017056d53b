// Turns the errors of Bun's inspector, which hold the compared values only as text, into reports.
const { stripVTControlCharacters } = require('node:util');
const { clipReport } = require('../shared/errors.cjs');

/** @typedef {{ name: string, message: string, urls: string[], lineColumns: number[] }} BunError */

/** @param {string} message */
function comparedValues(message) {
  const pair = /^Expected: (?!not )(.*)\nReceived: (.*)$/m.exec(message);
  if (pair) return { expected: pair[1], actual: pair[2] };
  const diff = /\n\n((?:[-+ @].*\n)+)\n- Expected +- \d+\n\+ Received +\+ \d+\n*$/.exec(message);
  if (!diff) return {};
  const lines = diff[1].trimEnd().split('\n');
  /** @param {string} sign */
  const without = (sign) =>
    lines
      .filter((line) => !line.startsWith(sign))
      .map((line) => (line.startsWith('@') ? '…' : line.slice(2)))
      .join('\n');
  return { expected: without('+'), actual: without('-'), message: message.slice(0, diff.index) };
}

/** @param {BunError} error @returns {import('../shared/errors.cjs').ErrorReport} */
function describeBunError({ name, message, urls, lineColumns }) {
  const text = stripVTControlCharacters(message);
  const isTelling = name && !/^(Assertion)?Error$/.test(name);
  return clipReport({
    message: isTelling ? `${name}: ${text}` : text,
    stack: urls
      .map((url, n) => `    at ${url}:${lineColumns[2 * n]}:${lineColumns[2 * n + 1]}`)
      .join('\n'),
    ...comparedValues(text),
  });
}

/** The line of its first frame in a file, or 0. @param {BunError} error @param {string} url */
const lineOfError = ({ urls, lineColumns }, url) => lineColumns[2 * urls.indexOf(url)] ?? 0;

module.exports = { describeBunError, lineOfError };
