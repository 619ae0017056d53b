// Turns Jasmine's failed expectations into error reports.
const { clipReport, describeValues } = require('../shared/errors.cjs');
const hooks = require('./hooks.cjs');

const FRAME = /^\s+at /;

/** @type {Map<string, { expected?: string, actual?: string }[]>} by message, oldest first */
const compared = new Map();
let isKeeping = false;

/** A diff would show `jasmine.any(Number)` and its like as a difference. @param {any} value @returns {boolean} */
const hasMatcher = (value, depth = 0) =>
  typeof value === 'object' &&
  value !== null &&
  depth < 5 &&
  ('asymmetricMatch' in value || Object.values(value).some((one) => hasMatcher(one, depth + 1)));

/** @param {any} expector @param {string} message */
function keep({ matcherName, args: [actual, expected] }, message) {
  try {
    if (!/^to(Equal|Be)$/.test(matcherName) || hasMatcher(expected)) return;
    compared.set(message, [...(compared.get(message) ?? []), describeValues(expected, actual)]);
  } catch {
    // The message is enough for a value that cannot be printed.
  }
}

/**
 * From version 6 on, a reporter is not told what was compared. Call this while a spec runs.
 * @param {any} env
 */
exports.keepComparedValues = (env) => {
  compared.clear();
  if (isKeeping) return;
  isKeeping = true;
  const { expector } = env.expect(0);
  if (!expector && !env.configure) return;
  hooks.values.wrap(
    expector && Object.getPrototypeOf(expector),
    'buildMessage',
    (buildMessage) =>
      /** @this {unknown} @param {{ pass: boolean }} result */
      function (result) {
        const message = buildMessage.call(this, result);
        if (!result.pass) keep(this, message);
        return message;
      },
  );
};

/** @param {{ message: string, stack?: string }} failure */
exports.describeFailure = ({ message, stack }) => {
  const lines = (stack ?? '').split('\n');
  // Jasmine puts an error's properties and causes into the stack.
  const details = lines.filter(
    (line) => !FRAME.test(line) && !message.includes(line.replace(/^Error: /, '')),
  );
  return clipReport({
    message: [message.replace(/^Error: /, ''), ...details].join('\n'),
    stack: lines.filter((line) => FRAME.test(line) && !line.endsWith('<Jasmine>')).join('\n'),
    ...compared.get(message)?.shift(),
  });
};
