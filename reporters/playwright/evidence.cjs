// What Playwright shows beside a failure: the failing step, and the attachments.
const { TRACE_VIEWER, describeAttachment } = require('../shared/attachments.cjs');

/** The titles of the test's own steps that lead to an error. @param {any[]} steps @param {any} error @returns {string[]} */
function stepsTo(steps, error) {
  /** A soft assertion's error is only on its own step. @param {any} step @returns {boolean} */
  const holdsError = (step) => step.error?.message === error.message || step.steps.some(holdsError);
  const step = error.message && steps.find(holdsError);
  if (!step) return [];
  return [...(step.category === 'test.step' ? [step.title] : []), ...stepsTo(step.steps, error)];
}

/** @param {any} result @param {any} error */
const failingStep = (result, error) => stepsTo(result.steps, error).join(' › ') || undefined;

/** A trace is often taken in one retry only, so every attempt counts. @param {any} test */
function attachmentsOf({ results }) {
  return results.flatMap((/** @type {any} */ { attachments, retry }) =>
    attachments
      .filter((/** @type {any} */ { name }) => !name.startsWith('_')) // Playwright hides these.
      .map((/** @type {any} */ attachment) => ({
        ...describeAttachment(`${attachment.name}${retry ? ` (retry ${retry})` : ''}`, attachment),
        viewer: attachment.name === 'trace' ? TRACE_VIEWER : undefined,
      })),
  );
}

module.exports = { attachmentsOf, failingStep };
