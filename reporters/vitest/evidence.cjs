// What Vitest shows beside a failure: annotations, screenshots, visual diffs and traces.
const { TRACE_VIEWER, describeAttachment } = require('../shared/attachments.cjs');

/** @typedef {import('../shared/attachments.cjs').Attachment} Attachment */

/** @type {Record<string, string>} */
const ARTIFACT_NAMES = { 'internal:failureScreenshot': 'screenshot' };

/** Vitest takes a string for base64 unless it is told otherwise. @param {string} name @param {any} attachment */
function describe(name, { contentType, path, body = '', bodyEncoding = 'base64' }) {
  if (/^https?:/.test(path)) return { name, contentType, text: path };
  return describeAttachment(name, { contentType, path, body: Buffer.from(body, bodyEncoding) });
}

/** @param {any} annotation @returns {Attachment} */
function fromAnnotation({ message, type, attachment }) {
  if (!attachment) return { name: type, text: message };
  if (type === 'traces') return { ...describe('trace', attachment), viewer: TRACE_VIEWER };
  return describe(message, attachment);
}

/** @param {any} artifact @returns {Attachment[]} */
function fromArtifact({ type, attachments = [] }) {
  return attachments.map((/** @type {any} */ attachment) =>
    describe(attachment.name ?? ARTIFACT_NAMES[type] ?? type, attachment),
  );
}

/** @param {any} task a test's @returns {Attachment[]} */
function attachmentsOf({ annotations = [], artifacts = [], meta }) {
  // Before Vitest 4.1 a failure's screenshot is no artifact.
  const screenshot = { contentType: 'image/png', path: meta?.failScreenshotPath };
  return [
    ...annotations.map(fromAnnotation),
    ...artifacts.flatMap(fromArtifact),
    ...(screenshot.path ? [describe('screenshot', screenshot)] : []),
  ];
}

module.exports = { attachmentsOf };
