// Has Bun search for the test files, in a process that loads none of the project's code.
const { spawnSync } = require('node:child_process');
const { existsSync, readFileSync, writeFileSync } = require('node:fs');
const { isAbsolute, join, relative } = require('node:path');
const { chooseFiles, mustFindFiles } = require('../shared/request.cjs');
const { amendConfig } = require('./bunfig.cjs');
const { cwd, patterns, searchArgv } = require('./command.cjs');
const { FOLDER } = require('./signals.cjs');

/** @returns {string[]} */
function search() {
  const answer = join(FOLDER, 'found.json');
  const [runtime, ...args] = amendConfig(searchArgv, cwd, ({ test = {} }) => ({
    test: { root: test.root, pathIgnorePatterns: test.pathIgnorePatterns },
  }));
  const { status, stderr } = spawnSync(
    runtime,
    [...args, `--preload=${join(__dirname, 'list.cjs')}`, '--pass-with-no-tests', ...patterns],
    { cwd, env: { ...process.env, JTR_ANSWER: answer }, maxBuffer: Number.POSITIVE_INFINITY },
  );
  if (status !== 0) {
    writeFileSync(2, stderr ?? 'Bun could not be started.');
    process.exit(1);
  }
  const lines = existsSync(answer) ? readFileSync(answer, 'utf8').split('\n') : [];
  return [...new Set(lines.filter(Boolean).flatMap((line) => JSON.parse(line)))];
}

/** Any other argument is a substring of paths. @param {string} file */
function argumentFor(file) {
  const path = relative(cwd, file);
  return isAbsolute(path) ? path : `./${path}`;
}

/** The arguments that name the files to run. Ends the process if there are none. */
exports.findFiles = () => {
  const found = search();
  const chosen = chooseFiles(found);
  if (found.length === 0 && mustFindFiles() && !searchArgv.includes('--pass-with-no-tests')) {
    writeFileSync(2, 'No tests found.');
    process.exit(1);
  }
  if (chosen.length === 0) process.exit(0);
  return chosen.length === found.length ? patterns : chosen.map(argumentFor);
};
