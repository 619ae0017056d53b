// Adds up readings of V8's precise coverage to the one reading that V8 would have given at the end.
const { rangesFrom, slotsOf } = require('./blocks.cjs');
const { isProjectFile, pathOf } = require('./positions.cjs');

/**
 * @typedef {import('node:inspector').Profiler.ScriptCoverage} Script
 * @typedef {import('node:inspector').Profiler.CoverageRange} Range
 * @typedef {object} FunctionSum
 * @property {string} scriptId
 * @property {string} url
 * @property {string} name
 * @property {number} start
 * @property {number} end
 * @property {number} count
 * @property {boolean} isBlockCoverage
 * @property {Record<number, number>} steps by how much the count changes at each offset
 * @property {number} shapes how many readings had ranges inside the function
 * @property {Range[]} shape those of the last of them, counted from the function's own count
 * @typedef {{ scriptId: string, url: string, functions: Record<string, FunctionSum> }} ScriptSum
 */

/** @param {FunctionSum} sum @param {Range[]} ranges the function's, then those inside it */
function addRanges(sum, [whole, ...inner]) {
  sum.count += whole.count;
  if (inner.length === 0) return;
  sum.shapes++;
  sum.shape = inner.map((range) => ({ ...range, count: range.count - whole.count }));
  const around = [whole];
  for (const range of inner) {
    while (around.length > 1 && around[0].endOffset <= range.startOffset) around.shift();
    const step = range.count - around[0].count;
    sum.steps[range.startOffset] = (sum.steps[range.startOffset] ?? 0) + step;
    sum.steps[range.endOffset] = (sum.steps[range.endOffset] ?? 0) - step;
    around.unshift(range);
  }
}

/** Ranges side by side that give each offset its count. @param {FunctionSum} sum @returns {Range[]} */
function flatRanges({ count: own, steps }) {
  const offsets = Object.keys(steps)
    .map(Number)
    .filter((offset) => steps[offset] !== 0);
  let count = own;
  return offsets.flatMap((startOffset, n) => {
    count += steps[startOffset];
    return count === own ? [] : [{ startOffset, endOffset: offsets[n + 1], count }];
  });
}

/** @param {FunctionSum} sum @param {import('./blocks.cjs').Slots[]} candidates all of its script */
function rangesOf(sum, candidates) {
  const whole = { startOffset: sum.start, endOffset: sum.end, count: sum.count };
  if (sum.shapes <= 1)
    return [whole, ...sum.shape.map((range) => ({ ...range, count: range.count + sum.count }))];
  const flat = flatRanges(sum);
  if (flat.length === 0) return [whole];
  // The slots of a function are those that can give these counts.
  for (const slots of candidates) {
    if (!slots.every(([start]) => start >= sum.start && start <= sum.end)) continue;
    const ranges = rangesFrom(slots, whole, flat);
    const trial = { ...sum, count: 0, steps: {} };
    addRanges(trial, ranges);
    if (JSON.stringify(flatRanges(trial)) === JSON.stringify(flat)) return ranges;
  }
  return [whole, ...flat];
}

class ProfileSum {
  /** @param {Record<string, ScriptSum>} scripts by id, as in another sum */
  constructor(scripts = {}) {
    this.scripts = scripts;
  }

  /** Returns the functions that ran. @param {Script[]} reading */
  add(reading) {
    const called = [];
    for (const { scriptId, url, functions } of reading) {
      if (url === '' || url.startsWith('node:')) continue;
      this.scripts[scriptId] ??= { scriptId, url, functions: {} };
      const sums = this.scripts[scriptId].functions;
      let previous = '';
      for (const { functionName: name, ranges, isBlockCoverage } of functions) {
        const [{ startOffset: start, endOffset: end }] = ranges;
        const place = `${start} ${end} ${name}`;
        // A script and the function that wraps it can look alike.
        const key = previous.startsWith(place) ? `${previous}+` : place;
        previous = key;
        sums[key] ??= {
          scriptId,
          url,
          name,
          start,
          end,
          count: 0,
          isBlockCoverage,
          steps: {},
          shapes: 0,
          shape: [],
        };
        sums[key].isBlockCoverage ||= isBlockCoverage;
        addRanges(sums[key], ranges);
        if (ranges.some(({ count }) => count > 0)) called.push(sums[key]);
      }
    }
    return called;
  }

  /** The ids of the project's scripts that have ranges inside a function. */
  scriptsWithRanges(leastShapes = 1) {
    return Object.values(this.scripts)
      .filter(({ functions }) => Object.values(functions).some((sum) => sum.shapes >= leastShapes))
      .filter(({ url }) => isProjectFile(pathOf(url)))
      .map(({ scriptId }) => scriptId);
  }

  /**
   * The count of each offset is right in any case. A report that takes each range for a branch
   * also needs the ranges cut as V8 cuts them, which takes the sources.
   * @param {(scriptId: string) => string | undefined} [sourceOf]
   * @returns {Script[]}
   */
  reading(sourceOf) {
    const ids = sourceOf ? this.scriptsWithRanges(2) : [];
    const slots = slotsOf(ids.map((id) => sourceOf?.(id) ?? ''));
    return Object.values(this.scripts).map(({ scriptId, url, functions }) => ({
      scriptId,
      url,
      functions: Object.values(functions)
        .sort((a, b) => a.start - b.start || b.end - a.end)
        .map((sum) => ({
          functionName: sum.name,
          ranges: rangesOf(sum, slots[ids.indexOf(scriptId)] ?? []),
          isBlockCoverage: sum.isBlockCoverage,
        })),
    }));
  }
}

module.exports = { ProfileSum };
