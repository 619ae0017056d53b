// Names the file that Vite could not transform, and the place in it.
const { existsSync, readFileSync, realpathSync } = require('node:fs');
const { createRequire } = require('node:module');
const { join } = require('node:path');
const { describeError } = require('../shared/errors.cjs');

const NOTE = '\nTransforming: ';

/** @typedef {{ id?: string, pos?: number, loc?: { file?: string, line?: number, column?: number } }} Details */

/**
 * Vite 5 names no file in an error of its parser, and Vitest 1 passes on only an error's message
 * and stack. So the details travel at the end of the stack.
 * @param {any} server Vite's
 */
function noteTransformErrors(server) {
  const transformRequest = server.transformRequest.bind(server);
  server.transformRequest = (/** @type {string} */ url, /** @type {unknown} */ options) =>
    transformRequest(url, options).catch((/** @type {any} */ error) => {
      const { id, pos, loc, code, stack } = error ?? {};
      if (typeof stack === 'string' && (id || code === 'PARSE_ERROR') && !stack.includes(NOTE))
        error.stack += NOTE + JSON.stringify({ id: id ?? url, pos: id ? undefined : pos, loc });
      throw error;
    });
}

/** @param {any} error @returns {Details} */
function detailsOf(error) {
  const noted = String(error?.stack).split(NOTE)[1];
  if (noted) return JSON.parse(noted.split('\n')[0]);
  return error?.__vitest_rollup_error__ ?? (error?.plugin || error?.loc?.file ? error : {});
}

/** @param {string} file @param {number | undefined} offset */
function placeAt(file, offset) {
  if (offset === undefined || !existsSync(file)) return undefined;
  const lines = readFileSync(file, 'utf8').slice(0, offset).split('\n');
  return { line: lines.length, column: lines.at(-1)?.length };
}

/**
 * Import analysis only lexes a file, so it gives no reason, and puts an unclosed bracket on line 1.
 * @param {string} file @returns {any} what Vite's parser throws, if it can be loaded
 */
function parseError(file) {
  try {
    const load = createRequire(realpathSync(process.argv[1]));
    // Vitest 1 does not export the parser.
    const parseAst =
      load('vitest/node').parseAst ??
      createRequire(load.resolve('vite'))('rollup/parseAst').parseAst;
    parseAst(readFileSync(file, 'utf8'));
  } catch (error) {
    return /** @type {any} */ (error).code === 'PARSE_ERROR' ? error : undefined;
  }
}

/**
 * Gives the report of a failed transform its `source`.
 * @param {import('../shared/errors.cjs').ErrorReport} report
 * @param {any} error @param {string} root of the project
 */
function withSource(report, error, root) {
  const { id, pos, loc } = detailsOf(error);
  const name = loc?.file ?? id;
  if (typeof name !== 'string') return report;
  // The name is a path, or a URL of Vite's server.
  const path = name.replace(/^\/@fs(\/(?=\w:))?|\?.*/g, '');
  const file = existsSync(join(root, path)) ? join(root, path) : path;
  const isLexed = report.message.includes('source for import analysis') && /\.[cm]?js$/.test(file);
  const parsed = isLexed ? parseError(file) : undefined;
  const place = placeAt(file, parsed?.pos) ?? loc ?? placeAt(file, pos);
  const reason = parsed && describeError(parsed).message.split('\n')[0];
  return {
    ...report,
    message: reason ? `${reason}\n${report.message}` : report.message,
    source: place?.line ? `${file}:${place.line}:${(place.column ?? 0) + 1}` : file,
  };
}

module.exports = { noteTransformErrors, withSource };
