// Bun's report only counts a source's functions, and counts cannot be merged. Its inspector knows
// which ones they are.
const { SourceMap } = require('node:module');
const hooks = require('./hooks.cjs');

/**
 * @typedef {{ offset: number, line: number, endLine: number, count: number }} Func
 * @typedef {object} Outline
 * @property {Func[]} functions
 * @property {number} lastLine the source's line for the end of the code that Bun made of it
 * @property {boolean} lastLineIsCode whether Bun lists that line even if nothing on it ran
 * @typedef {{ startOffset: number, endOffset: number, hasExecuted: boolean }} Block
 * @typedef {{ scriptId: string, url: string, sourceMapURL?: string }} Script
 * @typedef {InstanceType<typeof import('./inspector.cjs').Inspector>} Inspector
 */

/** From an offset in Bun's code to the source's line. @param {string} code @param {SourceMap} map */
function createLineFinder(code, map) {
  const starts = [0, ...Array.from(code.matchAll(/\n/g), ({ index }) => index + 1)];
  return (/** @type {number} */ offset) => {
    let low = 0;
    for (let high = starts.length; high - low > 1; ) {
      const middle = (low + high) >> 1;
      if (starts[middle] <= offset) low = middle;
      else high = middle;
    }
    const entry = /** @type {{ originalLine?: number }} */ (
      map.findEntry(low, offset - starts[low])
    );
    return (entry.originalLine ?? 0) + 1;
  };
}

/** @param {Inspector} inspector @param {Script} script @returns {Promise<Outline>} */
async function outlineOf(inspector, { scriptId, sourceMapURL = '' }) {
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
  const lineAt = createLineFinder(scriptSource, map);
  const functions = blocks.map(({ startOffset, endOffset, hasExecuted }) => ({
    offset: startOffset,
    line: lineAt(startOffset),
    endLine: lineAt(endOffset),
    count: Number(hasExecuted),
  }));
  const code = scriptSource.slice(0, scriptSource.lastIndexOf('//# sourceMappingURL=')).trimEnd();
  const around = blocks.find(({ endOffset }) => endOffset >= code.length - 1);
  const lastLineIsCode = around ? around.hasExecuted : !code.endsWith('\n}');
  return { functions, lastLine: lineAt(code.length), lastLineIsCode };
}

class Functions {
  /** @type {Script[]} */
  #scripts = [];
  /** @type {Map<string, Outline>} by path */
  found = new Map();

  /** @param {string} method @param {any} event */
  add(method, event) {
    if (method === 'Debugger.scriptParsed' && !event.url.includes('/node_modules/'))
      this.#scripts.push(event);
  }

  /** Call it after the last test: a debugger slows code down. @param {Inspector} inspector */
  async collect(inspector) {
    const isEnabled = await inspector.call('Debugger.enable');
    await Promise.allSettled(
      this.#scripts.map(async (script) => {
        this.found.set(script.url, await outlineOf(inspector, script));
      }),
    );
    // Any script that Bun lists has functions, so none found means that the call has changed.
    hooks.functions.check(isEnabled && (this.found.size > 0 || this.#scripts.length === 0));
    await inspector.call('Debugger.disable');
  }
}

module.exports = { Functions };
