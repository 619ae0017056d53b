// Has the project's nyc measure one process, and report on it and on the series that it ends.
const { readFileSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { isOwnFile, newFolder, newPath, request, saveIstanbul } = require('./coverage.cjs');
const { hostCommand, profiles, profilesIn, runChecker } = require('./profiles.cjs');
const { isWhole } = require('./request.cjs');

/** nyc with the script's flags. @param {string} counts the folder of its raw data @param {string} output */
const nyc = (counts, output) => [
  String(request?.toolEntry),
  ...(request?.wrapperArgs ?? []),
  `--temp-dir=${counts}`,
  `--temp-directory=${counts}`,
  '--clean=false',
  '--silent=false',
  '--reporter=json',
  `--report-dir=${output}`,
];

/** @param {string} output */
const reportIn = (output) =>
  saveIstanbul(JSON.parse(readFileSync(join(output, 'coverage-final.json'), 'utf8')));

/** They would count towards the thresholds if jtr's cache is inside the project. @param {string} counts */
function dropOwnFiles(counts) {
  for (const name of profilesIn(counts)) {
    const files = Object.entries(JSON.parse(readFileSync(join(counts, name), 'utf8')));
    const others = files.filter(([path]) => !isOwnFile(path));
    if (others.length < files.length)
      writeFileSync(join(counts, name), JSON.stringify(Object.fromEntries(others)));
  }
}

/** `nyc report` would not add the files of `all`, so nyc gets a command that does nothing. @param {string} counts */
async function reportTotal(counts) {
  const output = newFolder();
  dropOwnFiles(counts);
  const unchecked = isWhole() ? [] : ['--check-coverage=false'];
  await runChecker([...nyc(counts, output), ...unchecked, process.execPath, '--version']);
  return reportIn(output);
}

exports.hostWithNyc = () => {
  const output = newPath();
  hostCommand({}, async (counts, isTotal) => (isTotal ? reportTotal(counts) : reportIn(output)), [
    process.execPath,
    ...nyc(profiles, output),
    '--all=false',
    '--check-coverage=false',
  ]);
};
