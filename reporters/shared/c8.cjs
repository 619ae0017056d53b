// Has the project's c8 turn V8's profiles into a report, with the project's settings.
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { newFolder, request, saveIstanbul } = require('./coverage.cjs');
const { runChecker } = require('./profiles.cjs');
const { isWhole } = require('./request.cjs');

/** @param {string} profiles @param {boolean} isTotal it may then list what nothing loaded */
exports.reportWithC8 = async (profiles, isTotal) => {
  const output = newFolder();
  const checks = isTotal && isWhole();
  const flags = (request?.wrapperArgs ?? []).filter(
    (flag) => checks || !/^--(check-coverage|100)(=|$)/.test(flag),
  );
  await runChecker([
    String(request?.toolEntry),
    'report',
    ...(isTotal ? flags : [...flags.filter((flag) => !/^--all(=|$)/.test(flag)), '--all=false']),
    ...(checks ? [] : ['--check-coverage=false', '--100=false']),
    '--reporter=json',
    `--reports-dir=${output}`,
    `--temp-directory=${profiles}`,
  ]);
  return saveIstanbul(JSON.parse(readFileSync(join(output, 'coverage-final.json'), 'utf8')));
};
