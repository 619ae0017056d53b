// Has the project's c8 turn V8's profiles into a report, with the project's settings.
const { existsSync, readFileSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { newFolder, newPath, request, saveIstanbul } = require('./coverage.cjs');
const { runConverter } = require('./profiles.cjs');

/** c8 reads .nycrc, but not nyc's key in package.json. @param {string[]} flags */
function nycManifestFlags(flags) {
  const hasConfig = flags.some((flag) => flag.startsWith('--config'));
  if (request?.wrapper !== 'nyc' || hasConfig || !existsSync('package.json')) return [];
  const { nyc } = JSON.parse(readFileSync('package.json', 'utf8'));
  if (!nyc) return [];
  const path = newPath();
  const { include, exclude, extension, all } = nyc;
  // To nyc these come on top of its own extensions.
  const extensions = extension && ['.js', '.cjs', '.mjs', '.ts', '.tsx', '.jsx'].concat(extension);
  writeFileSync(path, JSON.stringify({ include, exclude, all, extension: extensions }));
  return [`--config=${path}`];
}

/** @param {string} profiles @param {boolean} isWhole it may then list what nothing loaded */
exports.reportWithC8 = async (profiles, isWhole) => {
  const output = newFolder();
  const flags = request?.wrapperArgs ?? [];
  await runConverter([
    String(request?.tool),
    'report',
    ...(isWhole ? flags : [...flags.filter((flag) => !/^--all(=|$)/.test(flag)), '--all=false']),
    ...nycManifestFlags(flags),
    '--check-coverage=false',
    '--100=false',
    '--reporter=json',
    `--reports-dir=${output}`,
    `--temp-directory=${profiles}`,
  ]);
  return saveIstanbul(JSON.parse(readFileSync(join(output, 'coverage-final.json'), 'utf8')));
};
