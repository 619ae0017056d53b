// Tells which functions ran from the counters that Istanbul puts into the code. It changes none.
const { isProjectFile, throughMap } = require('./positions.cjs');

/**
 * @typedef {object} Source
 * @property {any} data Istanbul's
 * @property {{ source: Source, id: string, count: number }[]} functions
 * @property {ReturnType<typeof throughMap>} [mapped]
 */

/**
 * @param {() => Record<string, any> | undefined} counters the global that holds them, by file
 * @param {boolean} [needsMaps] all of the code was transformed before it got its counters
 * @returns {import('./calls.cjs').Meter}
 */
exports.istanbulMeter = (counters, needsMaps) => {
  /** @type {WeakMap<object, Source>} */
  const sources = new WeakMap();

  /** @param {any} data */
  function sourceOf(data) {
    const known = sources.get(data);
    if (known) return known;
    /** @type {Source} */
    const source = { data, functions: [] };
    if (isProjectFile(data.path))
      source.functions = Object.keys(data.f).map((id) => ({ source, id, count: 0 }));
    sources.set(data, source);
    return source;
  }

  return {
    take() {
      const called = [];
      for (const data of Object.values(counters() ?? {})) {
        for (const counter of sourceOf(data).functions) {
          const count = data.f[counter.id];
          if (count !== counter.count && count > 0) called.push(counter);
          counter.count = count;
        }
      }
      return called;
    },

    /** @param {Source['functions'][number]} counter */
    locate({ source, id }) {
      const { fnMap, inputSourceMap, path } = source.data;
      const { decl, loc } = fnMap[id];
      const endColumn = loc.end.line === decl.start.line ? loc.end.column : undefined;
      const start = { path, line: decl.start.line, column: decl.start.column, endColumn };
      if (!inputSourceMap) return [{ ...start, isUnmapped: needsMaps }];
      source.mapped ??= throughMap(inputSourceMap, path);
      return source.mapped(start);
    },
  };
};
