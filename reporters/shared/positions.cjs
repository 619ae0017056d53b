// Finds where a function of a running script starts in its original source.
const { Buffer } = require('node:buffer');
const { readFileSync } = require('node:fs');
const { SourceMap } = require('node:module');
const { dirname, isAbsolute, resolve } = require('node:path');
const { fileURLToPath } = require('node:url');
const { isOwnFile } = require('./coverage.cjs');

/**
 * @typedef {object} Position
 * @property {string} path
 * @property {number} line from 1
 * @property {number} column from 0
 * @property {number} [endColumn] where the function ends, counted on from this line
 * @property {boolean} [isUnmapped] it is in transformed code whose source map was not at hand
 */

/** What Jest before 30 and Vitest put before a module, on its first line. */
const WRAPPER = /^(\(\{"Object\.<anonymous>":function\(.*?\)\{|'use strict';async \(.*?\)=>\{\{)/;
const LINE_END = /\r\n|[\n\r\u2028\u2029]/g;
const HEAD_COLUMNS = 200;
const MAP_COMMENT = '//# sourceMappingURL=';

/** The file that a script's URL names, if any. Vite's may end in a query. @param {string} url */
function pathOf(url) {
  try {
    if (url.startsWith('file:')) return fileURLToPath(url);
  } catch {
    return undefined;
  }
  return isAbsolute(url) ? url : undefined;
}

/** @param {string | undefined} path @returns {path is string} */
const isProjectFile = (path) =>
  path !== undefined && !/[\\/]node_modules[\\/]/.test(path) && !isOwnFile(path);

/** @param {string | URL} path */
function textOf(path) {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return undefined;
  }
}

/**
 * The first mapping inside a function. The one before it may belong to any other code.
 * @param {InstanceType<typeof SourceMap>} map @param {Position} start
 */
function firstMapping(map, { line, column, endColumn = column + HEAD_COLUMNS }) {
  for (let at = column; at < Math.min(endColumn, column + HEAD_COLUMNS); at++) {
    /** @type {Partial<import('node:module').SourceMapping>} */
    const entry = map.findEntry(line - 1, at);
    if (entry.generatedLine === line - 1 && entry.generatedColumn === at) return entry;
  }
  return undefined;
}

/**
 * @param {any} payload a source map @param {string} path of the file that holds it
 * @returns {(start: Position) => Position[]} none for code that a compiler added
 */
function throughMap(payload, path) {
  const map = new SourceMap(payload);
  return (start) => {
    const entry = firstMapping(map, start);
    if (entry?.originalLine === undefined) return [];
    const name = entry.originalSource || path;
    const root = pathOf(payload.sourceRoot ?? '') ?? payload.sourceRoot ?? '';
    const source = resolve(dirname(path), root, pathOf(name) ?? name).replace(/\?.*/, '');
    if (!isProjectFile(source)) return [];
    return [{ path: source, line: entry.originalLine + 1, column: entry.originalColumn ?? 0 }];
  };
}

/** @param {string} code @param {string} path @param {string} [mapPath] for code that names no map */
function mapOf(code, path, mapPath) {
  const at = code.lastIndexOf(`\n${MAP_COMMENT}`);
  const url = at < 0 ? mapPath : /\S*/.exec(code.slice(at + 1 + MAP_COMMENT.length))?.[0];
  if (!url) return undefined;
  const isInline = url.startsWith('data:');
  const holder = isInline ? path : resolve(dirname(path), pathOf(url) ?? url);
  const text = isInline ? Buffer.from(url.slice(url.indexOf(',') + 1), 'base64') : textOf(holder);
  try {
    return throughMap(JSON.parse(String(text)), holder);
  } catch {
    return undefined;
  }
}

/** Whether all is where it is in the file, as it is after Node strips types. @param {string} code @param {string} path */
function keepsPositions(code, path) {
  const [saved, running] = [textOf(path), code].map((text) =>
    text?.replace(/^\uFEFF/, '').split(LINE_END),
  );
  return saved?.every(
    (line, n) => line.length === running?.[n]?.length || /^(#!|\/\/# |$)/.test(line),
  );
}

/**
 * @param {string} source as V8 runs it @param {string} path @param {string} [mapPath]
 * @returns {(start: number, end: number) => Position[]} from a function's offsets
 */
function positionsIn(source, path, mapPath) {
  const prefix = WRAPPER.exec(source)?.[0].length ?? 0;
  const code = source.slice(prefix);
  const starts = [0, ...Array.from(code.matchAll(LINE_END), (end) => end.index + end[0].length)];
  const mapped = mapOf(code, path, mapPath);
  const isInPlace = keepsPositions(code, path);
  return (start, end) => {
    if (start < prefix) return [];
    const line = starts.findLastIndex((offset) => offset <= start - prefix) + 1;
    const lineStart = starts[line - 1] + prefix;
    const own = { path, line, column: start - lineStart, endColumn: end - lineStart };
    if (!mapped) return [{ ...own, isUnmapped: !isInPlace }];
    const originals = mapped(own);
    // A built file with a map may be reported as itself or as its source.
    const isOwnSource = originals.some((original) => original.path === path);
    return isInPlace && !isOwnSource ? [own, ...originals] : originals;
  };
}

module.exports = { isProjectFile, pathOf, positionsIn, textOf, throughMap };
