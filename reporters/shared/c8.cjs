// Has the project's c8 turn V8's profiles into a report, with the project's settings.
const { existsSync, readFileSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { newFolder, newPath, reportShortfall, request, saveIstanbul } = require('./coverage.cjs');
const { runConverter } = require('./profiles.cjs');
const { isWhole } = require('./request.cjs');

/** c8 reads .nycrc, but not nyc's key in package.json. @param {string[]} flags */
function nycManifestFlags(flags) {
  const hasConfig = flags.some((flag) => flag.startsWith('--config'));
  if (request?.wrapper !== 'nyc' || hasConfig || !existsSync('package.json')) return [];
  const { nyc } = JSON.parse(readFileSync('package.json', 'utf8'));
  if (!nyc) return [];
  const path = newPath();
  const { include, exclude, extension, all, lines, branches, functions, statements } = nyc;
  const thresholds = {
    lines,
    branches,
    functions,
    statements,
    'check-coverage': nyc['check-coverage'] ?? nyc.checkCoverage,
    'per-file': nyc['per-file'] ?? nyc.perFile,
  };
  // To nyc these come on top of its own extensions.
  const extensions = extension && ['.js', '.cjs', '.mjs', '.ts', '.tsx', '.jsx'].concat(extension);
  writeFileSync(
    path,
    JSON.stringify({ include, exclude, all, extension: extensions, ...thresholds }),
  );
  return [`--config=${path}`];
}

/** @param {string} profiles @param {boolean} isTotal it may then list what nothing loaded */
exports.reportWithC8 = async (profiles, isTotal) => {
  const output = newFolder();
  const checks = isTotal && isWhole();
  const flags = (request?.wrapperArgs ?? []).filter(
    (flag) => checks || !/^--(check-coverage|100)(=|$)/.test(flag),
  );
  await runConverter([
    String(request?.tool),
    'report',
    ...(isTotal ? flags : [...flags.filter((flag) => !/^--all(=|$)/.test(flag)), '--all=false']),
    ...nycManifestFlags(flags),
    ...(checks ? [] : ['--check-coverage=false', '--100=false']),
    '--reporter=json',
    `--reports-dir=${output}`,
    `--temp-directory=${profiles}`,
  ]).catch((error) => {
    if (!/does not meet .*threshold/.test(error.message)) throw error;
    reportShortfall(error.message);
  });
  return saveIstanbul(JSON.parse(readFileSync(join(output, 'coverage-final.json'), 'utf8')));
};
