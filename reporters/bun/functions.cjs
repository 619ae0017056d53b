// Bun's report only counts a source's functions, and counts cannot be merged. Its inspector knows
// which ones they are.
const { SourceMap } = require('node:module');

/**
 * @typedef {{ offset: number, line: number, count: number }} Func
 * @typedef {{ startOffset: number, endOffset: number, hasExecuted: boolean }} Block
 * @typedef {{ scriptId: string, url: string, sourceMapURL?: string }} Script
 * @typedef {InstanceType<typeof import('./inspector.cjs').Inspector>} Inspector
 */

/** @param {Inspector} inspector @param {Script} script @returns {Promise<Func[]>} */
async function functionsOf(inspector, { scriptId, sourceMapURL = '' }) {
  /** @type {[{ basicBlocks: Block[] }, { scriptSource: string }]} */
  const [{ basicBlocks }, { scriptSource }] = await Promise.all([
    inspector.call('Runtime.getBasicBlocks', { sourceID: scriptId }),
    inspector.call('Debugger.getScriptSource', { scriptId }),
  ]);
  const map = new SourceMap(
    JSON.parse(Buffer.from(sourceMapURL.split(',')[1], 'base64').toString()),
  );
  // The functions come last, after the module itself.
  const first = basicBlocks.findLastIndex(({ startOffset }) => startOffset === 0) + 1;
  const blocks = basicBlocks.slice(first).sort((a, b) => a.startOffset - b.startOffset);
  let line = 0;
  let lineStart = 0;
  return blocks.map(({ startOffset, hasExecuted }) => {
    for (let end = scriptSource.indexOf('\n', lineStart); end >= 0 && end < startOffset; line++) {
      lineStart = end + 1;
      end = scriptSource.indexOf('\n', lineStart);
    }
    const entry = /** @type {{ originalLine?: number }} */ (
      map.findEntry(line, startOffset - lineStart)
    );
    return { offset: startOffset, line: (entry.originalLine ?? 0) + 1, count: Number(hasExecuted) };
  });
}

class Functions {
  /** @type {Script[]} */
  #scripts = [];
  /** @type {Map<string, Func[]>} by path */
  found = new Map();

  /** @param {string} method @param {any} event */
  add(method, event) {
    if (method === 'Debugger.scriptParsed' && !event.url.includes('/node_modules/'))
      this.#scripts.push(event);
  }

  /** Call it after the last test: a debugger slows code down. @param {Inspector} inspector */
  async collect(inspector) {
    await inspector.call('Debugger.enable');
    await Promise.allSettled(
      this.#scripts.map(async (script) => {
        this.found.set(script.url, await functionsOf(inspector, script));
      }),
    );
    await inspector.call('Debugger.disable');
  }
}

module.exports = { Functions };
