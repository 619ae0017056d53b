// Coverage of one file of a series, and after the last file that of them all, as one process of Bun
// would have reported it.
const { existsSync, readdirSync, readFileSync, writeFileSync } = require('node:fs');
const { basename, join, relative, resolve } = require('node:path');
const {
  deliver,
  folder,
  isOwnFile,
  reportShortfall,
  request,
  saveReport,
} = require('../shared/coverage.cjs');
const { isWhole, paths } = require('../shared/request.cjs');
const { config, cwd } = require('./command.cjs');
const { OUTLINES } = require('./functions.cjs');

/**
 * `functions` is absent where only their numbers, `found` and `hit`, are known.
 * @typedef {import('./functions.cjs').Func} Func
 * @typedef {import('./functions.cjs').Outline} Outline
 * @typedef {{ path: string, lines: Record<string, number>, found: number, hit: number, functions?: Func[] }} Source
 */

const DEFAULT_THRESHOLD = 0.9;
const NO_CODE = /^\s*($|\/\/|\/\*(?!.*\*\/\s*\S)|\*(\s|\/\s*$|$))/;

/** @param {Func[]} functions */
const countsOf = (functions) => ({
  found: functions.length,
  hit: functions.filter(({ count }) => count > 0).length,
});

/**
 * For its inspector Bun puts a source map after the code. The line end before that counts as one hit
 * of the last line, even if that is inside a function.
 * @param {Record<string, number>} lines @param {Omit<Outline, 'functions'>} outline
 */
function dropFinalLineEnd(lines, { lastLine, lastLineIsCode }) {
  if (lines[lastLine] > 0 && --lines[lastLine] === 0 && !lastLineIsCode) delete lines[lastLine];
}

/** @param {string} record @param {Record<string, Outline>} known @returns {Source} */
function readSource(record, known) {
  const field = (/** @type {string} */ key) => new RegExp(`^${key}:(.*)$`, 'm').exec(record)?.[1];
  const path = resolve(cwd, field('SF') ?? '');
  const counts = [...record.matchAll(/^DA:(\d+),(\d+)/gm)];
  const lines = Object.fromEntries(counts.map(([, line, count]) => [line, Number(count)]));
  const [found, hit] = [Number(field('FNF')), Number(field('FNH'))];
  const outline = known[path];
  // The inspector does not list a source without functions.
  dropFinalLineEnd(
    lines,
    outline ?? { lastLine: Number(counts.at(-1)?.[1]), lastLineIsCode: false },
  );
  const functions = outline?.functions;
  const fits = functions && countsOf(functions).found === found && countsOf(functions).hit === hit;
  return { path, lines, found, hit, ...(fits && { functions }) };
}

/** @param {Source} source */
function recordOf({ path, lines, found, hit, functions = [] }) {
  return [
    `SF:${path}`,
    ...functions.map(({ line, offset }) => `FN:${line},(anonymous_${offset})`),
    ...functions.map(({ count, offset }) => `FNDA:${count},(anonymous_${offset})`),
    `FNF:${found}`,
    `FNH:${hit}`,
    ...Object.entries(lines).map(([line, count]) => `DA:${line},${count}`),
    'end_of_record\n',
  ].join('\n');
}

/**
 * Bun lists every line of a function that did not run, but only the code of one that did. Added to
 * another file's coverage, its comments would stay uncovered.
 * @param {Source} source
 */
function withoutComments(source) {
  const text = existsSync(source.path) ? readFileSync(source.path, 'utf8').split('\n') : [];
  const lines = Object.entries(source.lines).filter(
    ([line, count]) => count > 0 || !NO_CODE.test(text[Number(line) - 1] ?? '?'),
  );
  return { ...source, lines: Object.fromEntries(lines) };
}

/** Bun leaves out the last line of a function that did not run. @param {Source} source */
function possibleLines({ lines, functions = [] }) {
  const ends = functions.filter(({ count }) => count === 0).map(({ endLine }) => String(endLine));
  return new Set([...Object.keys(lines), ...ends]);
}

/** Any other line that one of the two lacks is no code. @param {Source} a @param {Source} b @returns {Source} */
function merge(a, b) {
  const [inA, inB] = [a, b].map(possibleLines);
  const shared = Object.keys({ ...a.lines, ...b.lines })
    .map((line) => /** @type {const} */ ([line, (a.lines[line] ?? 0) + (b.lines[line] ?? 0)]))
    .filter(([line, count]) => count > 0 || (inA.has(line) && inB.has(line)));
  const merged = { path: a.path, lines: Object.fromEntries(shared) };
  if (!a.functions || !b.functions)
    return { ...merged, found: Math.max(a.found, b.found), hit: Math.max(a.hit, b.hit) };
  /** @type {Map<number, Func>} */
  const byOffset = new Map();
  for (const one of [...a.functions, ...b.functions])
    byOffset.set(one.offset, { ...one, count: one.count + (byOffset.get(one.offset)?.count ?? 0) });
  const functions = [...byOffset.values()].sort((x, y) => x.offset - y.offset);
  return { ...merged, ...countsOf(functions), functions };
}

/** Bun holds each source to the threshold. @param {Source[]} sources */
function checkThreshold(sources) {
  if (!existsSync(config)) return;
  const own = Reflect.get(globalThis, 'Bun').TOML.parse(readFileSync(config, 'utf8')).test
    ?.coverageThreshold;
  const least = typeof own === 'number' ? { lines: own, functions: own } : (own ?? {});
  if (!('lines' in least || 'functions' in least || 'statements' in least)) return;
  for (const { path, lines, found, hit } of sources) {
    const counts = Object.values(lines);
    const shares = { lines: counts.filter(Boolean).length / counts.length, functions: hit / found };
    for (const [name, share] of Object.entries(shares)) {
      const needed = least[name] ?? DEFAULT_THRESHOLD;
      if (share < needed)
        reportShortfall(
          `Coverage for ${name} (${(share * 100).toFixed(2)}%) in ${relative(cwd, path)} does not meet coverageThreshold (${needed}).`,
        );
    }
  }
}

/** @param {string} series */
function reportSeries(series) {
  const names = readdirSync(series).filter((name) => name.endsWith('.json'));
  if (names.length === 0) return undefined;
  /** @type {Map<string, Source>} */
  const all = new Map();
  for (const name of names) {
    for (const source of JSON.parse(readFileSync(join(series, name), 'utf8'))) {
      const earlier = all.get(source.path);
      all.set(source.path, earlier ? merge(earlier, source) : source);
    }
  }
  if (isWhole()) checkThreshold([...all.values()]);
  return saveReport('lcov', [...all.values()].map(recordOf).join(''));
}

async function reportCoverage() {
  const series = request?.series;
  const report = join(folder, 'lcov.info');
  await deliver({ file: paths[0] }, () => {
    if (!existsSync(report)) return undefined;
    const outlines = existsSync(OUTLINES) ? JSON.parse(readFileSync(OUTLINES, 'utf8')) : {};
    const sources = readFileSync(report, 'utf8')
      .split('end_of_record')
      .filter((record) => record.includes('SF:'))
      .map((record) => readSource(record, outlines))
      .filter(({ path }) => !isOwnFile(path));
    if (series) writeFileSync(join(series, `${basename(folder)}.json`), JSON.stringify(sources));
    return saveReport('lcov', sources.map(withoutComments).map(recordOf).join(''));
  });
  if (series && request?.isLast) await deliver(undefined, () => reportSeries(series));
}

module.exports = { reportCoverage };
