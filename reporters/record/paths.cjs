// Paths in one form. Node's own functions for this are slow while they are cold, as in each new worker,
// so what is plain already is passed through.
const { isAbsolute, resolve, sep } = require('node:path');
const { fileURLToPath } = require('node:url');

// Taken now, before a test can mock it.
const cwd = process.cwd.bind(process);
const IS_POSIX = sep === '/';
const NOT_NORMAL = /\/\.{0,2}(\/|$)/;
const PLAIN_URL = /^file:\/\/\/[^%?#]*$/;

/** Nothing for any other kind of URL. @param {string} url */
function pathOfUrl(url) {
  if (IS_POSIX && PLAIN_URL.test(url)) return url.slice('file://'.length);
  return url.startsWith('file:') ? fileURLToPath(url) : undefined;
}

/** @param {any} value a path in any of its forms @returns {string | undefined} */
function textOf(value) {
  if (typeof value === 'string') return value;
  if (ArrayBuffer.isView(value))
    return Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString();
  try {
    return value?.protocol === 'file:' ? pathOfUrl(value.href) : undefined;
  } catch {
    return undefined;
  }
}

/** @param {string} path an absolute one */
const normalized = (path) => (IS_POSIX && !NOT_NORMAL.test(path) ? path : resolve(path));

/** The absolute path that one of `fs`'s functions was given, if any. @param {unknown} value */
function pathOf(value) {
  const text = textOf(value);
  if (!text || text.includes('\0')) return undefined;
  return isAbsolute(text) ? normalized(text) : resolve(cwd(), text);
}

module.exports = { cwd, normalized, pathOf, pathOfUrl, textOf };
