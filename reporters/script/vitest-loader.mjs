// Module hooks that hand Vitest's main class to vitest.cjs. Vitest does not export it, and `startVitest`
// returns its instance only when the tests are over.
const CHUNK = /\/vitest\/dist\/.*\.js$/;
const DECLARATION = /^(class Vitest\b|\w+ Vitest = class\b)/m;

/** @param {string} url @param {any} loaded */
export function amend(url, loaded) {
  if (!CHUNK.test(url) || !loaded.source) return loaded;
  const text = Buffer.from(loaded.source).toString();
  if (!DECLARATION.test(text)) return loaded;
  const call = "globalThis[Symbol.for('jtr.vitest')]?.(Vitest, import.meta.url);";
  return { ...loaded, source: `${text}\n;${call}\n` };
}

/** @param {string} url @param {unknown} context @param {Function} next */
export const load = async (url, context, next) => amend(url, await next(url, context));
