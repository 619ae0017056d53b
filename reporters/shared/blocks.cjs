// Cuts a function into ranges as V8 does. V8 keeps a counter for each slot of a function, and joins
// slots with equal counts in a reading, so the ranges of several readings do not show those of
// their sum.
const { spawnSync } = require('node:child_process');
const { createHash } = require('node:crypto');
const { existsSync, readFileSync, renameSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { threadId } = require('node:worker_threads');
const { folder } = require('./coverage.cjs');

/**
 * @typedef {[start: number, end: number][]} Slots of one function; an end of -1 is open
 * @typedef {import('node:inspector').Profiler.CoverageRange} Range
 * @typedef {Range & { children: Block[] }} Block
 */

/** @param {string} trace what V8 prints as it compiles a script @returns {Slots[]} */
const parseSlots = (trace) =>
  trace
    .split('Coverage info (')
    .map((text) =>
      Array.from(
        text.matchAll(/^\{(\d+),(-?\d+)\}/gm),
        ([, start, end]) => /** @type {Slots[number]} */ ([Number(start), Number(end)]),
      ),
    )
    .filter((slots) => slots.length > 0);

/** Asks another process, and keeps its answers for the run's other files. @param {string[]} sources @returns {Slots[][]} */
function slotsOf(sources) {
  const paths = sources.map((source) =>
    join(folder, `slots-${createHash('sha1').update(source).digest('hex')}`),
  );
  const unknown = [...paths.keys()].filter((n) => !existsSync(paths[n]));
  if (unknown.length > 0) {
    const { stdout } = spawnSync(
      process.execPath,
      ['--experimental-vm-modules', join(__dirname, 'print-slots.cjs')],
      {
        input: JSON.stringify(unknown.map((n) => sources[n])),
        env: { NODE_V8_COVERAGE: '' },
        maxBuffer: Number.POSITIVE_INFINITY,
      },
    );
    const traces = String(stdout).split('\0').slice(1);
    for (const [place, n] of unknown.entries()) {
      const draft = `${paths[n]}-${process.pid}-${threadId}`;
      writeFileSync(draft, JSON.stringify(parseSlots(traces[place] ?? '')));
      renameSync(draft, paths[n]);
    }
  }
  return paths.map((path) => JSON.parse(readFileSync(path, 'utf8')));
}

/** An open slot reaches to the next one, or to the end of what is around it. @param {Slots} slots @param {Range} whole */
function nest(slots, whole) {
  const sorted = slots
    .toSorted((a, b) => a[0] - b[0] || b[1] - a[1])
    .filter(
      ([start, end], n, all) => start !== all[n - 1]?.[0] || (end >= 0 && end !== all[n - 1][1]),
    );
  /** @type {Block} */
  const root = { ...whole, children: [] };
  const around = [root];
  for (const [n, [startOffset, end]] of sorted.entries()) {
    while (around.length > 1 && around[0].endOffset <= startOffset) around.shift();
    const [parent] = around;
    const next = sorted[n + 1]?.[0] ?? parent.endOffset;
    // The closing brace of a function is in none of its ranges.
    const last = parent === root ? parent.endOffset - 1 : parent.endOffset;
    const openEnd = next < parent.endOffset ? next : last;
    const block = { startOffset, endOffset: end < 0 ? openEnd : end, count: 0, children: [] };
    if (block.endOffset <= startOffset) continue;
    parent.children.push(block);
    around.unshift(block);
  }
  return root;
}

/** A block takes the count of its first offset outside its children. @param {Block} parent @param {(offset: number) => number} countAt */
function fillCounts(parent, countAt) {
  for (const block of parent.children) {
    let offset = block.startOffset;
    for (const child of block.children) if (child.startOffset === offset) offset = child.endOffset;
    block.count = offset < block.endOffset ? countAt(offset) : parent.count;
    fillCounts(block, countAt);
  }
}

/** V8 joins a block to the next only if it has no children. @param {Block} parent */
function joinNeighbours(parent) {
  parent.children = parent.children.filter((block, n, all) => {
    const next = all[n + 1];
    const joins =
      block.children.length === 0 &&
      next?.startOffset === block.endOffset &&
      next.count === block.count;
    if (joins) next.startOffset = block.startOffset;
    return !joins;
  });
  parent.children.forEach(joinNeighbours);
}

/** The blocks that are left when those with their parent's count go. @param {Block} parent @returns {Block[]} */
const distinctChildren = (parent) =>
  parent.children.flatMap((block) => {
    const children = distinctChildren(block);
    return block.count === parent.count ? children : [{ ...block, children }];
  });

/** @param {Block} block @returns {Range[]} */
const flatten = ({ children, ...range }) => [range, ...children.flatMap(flatten)];

/**
 * @param {Slots} slots @param {Range} whole the function
 * @param {Range[]} counts side by side, wherever the count is not the function's
 */
function rangesFrom(slots, whole, counts) {
  const root = nest(slots, whole);
  fillCounts(
    root,
    (at) =>
      (counts.find((range) => range.startOffset <= at && at < range.endOffset) ?? whole).count,
  );
  joinNeighbours(root);
  root.children = distinctChildren(root);
  joinNeighbours(root);
  return flatten(root);
}

module.exports = { rangesFrom, slotsOf };
