// Runs before Rstest. It asks `rstest list` for the files, and names those that jtr chooses.
const { spawnSync } = require('node:child_process');
const { readFileSync } = require('node:fs');
const { leaveNodeOptions } = require('../shared/node-options.cjs');
const { chooseFiles, mustFindFiles } = require('../shared/request.cjs');

leaveNodeOptions(__filename);

function listFiles() {
  const answer = `${process.env.JTR_REQUEST}.files.json`;
  const args = JSON.parse(process.env.JTR_RSTEST_SEARCH ?? '[]');
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [...process.execArgv, process.argv[1], 'list', ...args, '--filesOnly', `--json=${answer}`],
    { encoding: 'utf8', maxBuffer: Infinity },
  );
  if (status !== 0) {
    process.stderr.write(stdout + stderr);
    process.exit(status ?? 1);
  }
  return JSON.parse(readFileSync(answer, 'utf8')).map((/** @type {any} */ { file }) => file);
}

const found = listFiles();
const chosen = chooseFiles(found);
if (chosen.length === 0 && (found.length > 0 || !mustFindFiles())) process.exit(0);
// Quotes make a name exact. The empty one matches nothing, and Rstest then gives its own verdict.
const names = chosen.length > 0 ? [...new Set(chosen)] : [''];
process.argv = [
  ...process.argv.slice(0, 3),
  ...names.map((name) => `"${name}"`),
  ...process.argv.slice(3),
];
