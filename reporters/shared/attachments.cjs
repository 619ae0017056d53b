// Describes what a test has attached to its result, for a frame.
const { mkdtempSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { clip } = require('./errors.cjs');
const { privateFolder } = require('./request.cjs');

const TEXT_TYPE = /^text\/|[/+](json|javascript)\b|\/xml\b/;

/** @typedef {{ name: string, contentType?: string, path?: string, text?: string, isPrivate?: boolean, viewer?: string[] }} Attachment */

/** An editor opens a file by its extension. @param {string} contentType */
const extensionOf = (contentType) => /\/([a-z0-9]{1,5})\b/.exec(contentType)?.[1] ?? 'bin';

/**
 * @param {string} name
 * @param {{ contentType?: string, path?: string, body?: Buffer }} content
 * @returns {Attachment}
 */
function describeAttachment(name, { contentType, path, body = Buffer.alloc(0) }) {
  if (path) return { name, contentType, path };
  if (!contentType || body.length === 0 || TEXT_TYPE.test(contentType))
    return { name, contentType, text: clip(body.toString()) };
  const folder = mkdtempSync(join(privateFolder(), 'body-'));
  const file = join(folder, `attachment.${extensionOf(contentType)}`);
  writeFileSync(file, body);
  return { name, contentType, path: file, isPrivate: true };
}

/** The command that shows one of Playwright's traces. */
const TRACE_VIEWER = ['npx', 'playwright', 'show-trace'];

module.exports = { TRACE_VIEWER, describeAttachment };
