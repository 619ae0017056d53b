// Turns the errors that AVA has serialized into error reports.
const { spawnSync } = require('node:child_process');
const { pathToFileURL } = require('node:url');
const { stripVTControlCharacters } = require('node:util');
const { clipReport, describeError, hidesItsPlace } = require('../shared/errors.cjs');

/** @typedef {{ label?: string, formatted?: string }} Detail */

/** AVA hands on only its diff, whose gutter tells the two values apart. @param {string} diff */
function valuesIn(diff) {
  const lines = stripVTControlCharacters(diff).split('\n');
  /** @param {string} otherGutter */
  const side = (otherGutter) =>
    lines
      .filter((line) => !line.startsWith(otherGutter))
      .map((line) => line.slice(2).replace(/␊$/, ''))
      .join('\n');
  return { expected: side('-'), actual: side('+') };
}

/** @param {any} error a failed assertion */
function describeAssertion(error) {
  /** @type {Detail[]} */
  const details = error.formattedDetails ?? error.values ?? [];
  const diff = details.find(({ label }) => label?.startsWith('Difference'));
  const texts = details
    .filter((detail) => detail !== diff)
    .map(({ label, formatted }) => [label, formatted].filter(Boolean).join('\n'));
  const isRepeated = details[0]?.label === `${error.message}:`;
  const heading =
    (!isRepeated && error.message) || (diff && `The values of ${error.assertion} differ.`);
  return clipReport({
    message: [heading, ...texts].filter(Boolean).join('\n') || `${error.assertion} failed.`,
    stack: error.stack,
    ...(diff && valuesIn(diff.formatted ?? '')),
  });
}

/** @param {any} error @returns {import('../shared/errors.cjs').ErrorReport} */
exports.describeSerialized = (error) => {
  if (error.type === 'ava' || error.avaAssertionError) return describeAssertion(error);
  const formatted = error.formattedError ?? error.formatted;
  return formatted
    ? clipReport({ message: formatted })
    : describeError(error.originalError ?? error);
};

/**
 * The copy of an ES module's syntax error lacks its place, which Node prints only if the error ends
 * a process. No code runs in that process, as the import fails before that.
 * @param {any} error @param {string} file @param {string[]} nodeArguments the workers'
 */
exports.withPlace = (error, file, nodeArguments) => {
  if (!hidesItsPlace(error)) return error;
  const code = `import(${JSON.stringify(pathToFileURL(file).href)})`;
  const { stderr } = spawnSync(process.execPath, [...nodeArguments, '--eval', code], {
    encoding: 'utf8',
    timeout: 10_000,
  });
  const stack = /^file:.*:\d+\n[\s\S]*/m.exec(stderr ?? '')?.[0];
  return stack?.includes(error.message)
    ? { name: error.name, message: error.message, stack }
    : error;
};
