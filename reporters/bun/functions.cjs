// Bun's report only counts a source's functions, and counts cannot be merged. Its inspector knows
// which ones they are.
const { writeFileSync } = require('node:fs');
const { SourceMap } = require('node:module');
const { folder } = require('./command.cjs');
const hooks = require('./hooks.cjs');
const { connect } = require('./inspector.cjs');

const PATIENCE_MS = 60_000;
/** Holds an Outline for each source's path. */
const OUTLINES = `${folder}/outlines.json`;

/**
 * @typedef {{ offset: number, line: number, endLine: number, count: number }} Func
 * @typedef {object} Outline
 * @property {Func[]} functions
 * @property {number} lastLine the source's line for the end of the code that Bun made of it
 * @property {boolean} lastLineIsCode whether Bun lists that line even if nothing on it ran
 * @typedef {{ startOffset: number, endOffset: number, hasExecuted: boolean }} Block
 * @typedef {{ scriptId: string, url: string, sourceMapURL?: string }} Script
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

/** @param {import('./inspector.cjs').Call} call @param {Script} script @returns {Promise<Outline>} */
async function outlineOf(call, { scriptId, sourceMapURL = '' }) {
  /** @type {[{ basicBlocks: Block[] }, { scriptSource: string }]} */
  const [{ basicBlocks }, { scriptSource }] = await Promise.all([
    call('Runtime.getBasicBlocks', { sourceID: scriptId }),
    call('Debugger.getScriptSource', { scriptId }),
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

/** A debugger slows code down, so this comes after the last test. @param {string} url the inspector's */
async function saveOutlines(url) {
  /** @type {Script[]} */
  const scripts = [];
  const call = await connect(url, (method, script) => {
    if (method === 'Debugger.scriptParsed' && !script.url.includes('/node_modules/'))
      scripts.push(script);
  });
  const isEnabled = await call('Debugger.enable');
  /** @type {Record<string, Outline>} */
  const outlines = {};
  await Promise.allSettled(
    scripts.map(async (script) => {
      outlines[script.url] = await outlineOf(call, script);
    }),
  );
  // Any script that Bun lists has functions, so none found means that the call has changed.
  hooks.functions.check(isEnabled && (Object.keys(outlines).length > 0 || scripts.length === 0));
  await call('Debugger.disable');
  writeFileSync(OUTLINES, JSON.stringify(outlines));
}

/** @param {(hook: () => unknown, timeoutMs: number) => void} afterAll */
function outlineAfterTests(afterAll) {
  const url = String(process.env.JTR_INSPECTOR);
  delete process.env.JTR_INSPECTOR;
  afterAll(() => saveOutlines(url), PATIENCE_MS);
}

module.exports = { OUTLINES, outlineAfterTests };
