// A reporter that writes Node's coverage as LCOV. Node's own numbers functions and branches through
// the whole file, so that they differ between test files, and it omits ignored lines, which Node
// counts as covered.
const { isOwnFile } = require('../shared/coverage.cjs');

/** @typedef {{ line: number, count: number, name?: string }} Point */

/** Each with its place among those of its line. @param {Point[]} points @param {Set<number>} measured */
function numbered(points, measured) {
  /** @type {Map<number, number>} */
  const counts = new Map();
  return points.map(({ line = 1, count, name }) => {
    const place = counts.get(line) ?? 0;
    counts.set(line, place + 1);
    return { line, name, place, count: count || Number(!measured.has(line)) };
  });
}

/** @param {{ path: string, totalLineCount: number, lines: Point[], functions: Point[], branches: Point[] }} file */
function recordOf({ path, totalLineCount, lines, functions, branches }) {
  const counts = new Map(lines.map(({ line, count }) => [line, count]));
  const measured = new Set(counts.keys());
  const named = numbered(functions, measured).map(({ line, name, place, count }) => ({
    line,
    count,
    name: name || `(anonymous_${line}_${place})`,
  }));
  return [
    `SF:${path}`,
    ...named.map(({ line, name }) => `FN:${line},${name}`),
    ...named.map(({ count, name }) => `FNDA:${count},${name}`),
    ...numbered(branches, measured).map(
      ({ line, place, count }) => `BRDA:${line},${place},0,${count}`,
    ),
    ...Array.from({ length: totalLineCount }, (_, n) => `DA:${n + 1},${counts.get(n + 1) ?? 1}`),
    'end_of_record\n',
  ].join('\n');
}

/** @param {AsyncIterable<{ type: string, data: any }>} events */
module.exports = async function* report(events) {
  for await (const { type, data } of events) {
    if (type === 'test:diagnostic' && data.message.includes('Could not report code coverage')) {
      console.error(data.message);
      process.exitCode = 1;
    }
    if (type !== 'test:coverage') continue;
    for (const file of data.summary.files) if (!isOwnFile(file.path)) yield recordOf(file);
  }
};
