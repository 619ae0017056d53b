// Compares jtr with the own command of a project that is built on a real stack.
import assert from 'node:assert/strict';
import { runNatively } from './cases/native.mjs';
import { eventsOf } from './output.mjs';

const lineOf = ({ file, titles, status }) => `${status} ${file} > ${titles.join(' > ')}`;

/** The results of a `jtr run --json`, as sorted `status file > titles` lines. */
export const verdictsOf = (run) => eventsOf(run, 'result').map(lineOf).sort();

/**
 * Runs the project's own command and then `jtr run`, and asserts that they give each test the same
 * verdict. Returns jtr's run, with those `verdicts`.
 * - `framework`: whose report the command writes; a key of FRAMEWORKS in cases/native.mjs.
 * - `command`: takes that framework's flags for a report at its end.
 * - `args`: further arguments for jtr.
 */
export async function assertSameVerdicts(project, options) {
  const { framework, command = 'npm test --', folder = '.', args = [] } = options;
  const own = await runNatively(project, { framework, command, folder });
  const run = await project.jtr('run', '--json', ...args, { cwd: folder });
  const verdicts = verdictsOf(run);
  assert.deepEqual(verdicts, own.map(lineOf).sort(), run.stdout + run.stderr);
  assert.equal(run.code, own.some(({ status }) => status === 'failed') ? 1 : 0, run.stdout);
  return { ...run, verdicts };
}
