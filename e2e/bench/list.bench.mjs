// Listing a large workspace with no cache, beside only parsing its test files with Babel and
// with oxc.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { leafTestsOf } from '../lib/output.mjs';
import { parseJsonLines } from '../lib/process.mjs';
import { jtrPath, toolkitModules } from '../lib/tools.mjs';
import { printTiming, timeInterleaved } from './timing.mjs';
import { babelCommand, createWorkspace } from './workspace.mjs';

const LEAST_SPEEDUP_OVER_BABEL = 6;
const LEAST_SPEEDUP_OVER_OXC = 2;
const MOST_MEGABYTES = 50;
// Speed must not cost a test.
const KNOWN_TESTS = 25_660;

/** The same command as Babel's, for another script. */
async function oxcCommand({ cwd, argv: [node, , list] }) {
  const script = join(import.meta.dirname, 'oxc-parse.mjs');
  return { cwd, argv: [node, script, list, await toolkitModules('oxc')] };
}

export default async function (expect) {
  const { root, testFiles } = await createWorkspace();
  const bytes = testFiles.reduce((sum, path) => sum + statSync(join(root, path)).size, 0);
  console.log(`  ${testFiles.length} test files, ${(bytes / 1e6).toFixed(1)} MB`);

  const baseline = babelCommand({ root, testFiles });
  const [jtr, babel, oxc] = timeInterleaved([
    { cwd: root, argv: [jtrPath, 'list', '--json', '--no-cache'] },
    baseline,
    await oxcCommand(baseline),
  ]);
  const lines = parseJsonLines(jtr.stdout);
  const tests = leafTestsOf({ lines });
  const dynamic = tests.filter((test) => test.dynamic).length;
  console.log(`  jtr found ${tests.length} tests, ${dynamic} of them dynamic`);
  printTiming('jtr list --json --no-cache', jtr);
  printTiming('@babel/parser', babel);
  printTiming('oxc-parser, raw transfer', oxc);

  const parsed = Number(babel.stdout);
  const odd = [...new Set(lines.map(({ file }) => file)).symmetricDifference(new Set(testFiles))];
  const examples = odd.length > 0 ? `; only one of them has ${odd.slice(0, 5).join(', ')}` : '';
  expect(
    lines.length === parsed && odd.length === 0,
    `jtr listed ${lines.length} files and Babel parsed ${parsed}${examples}`,
  );
  expect(Number(oxc.stdout) === parsed, `oxc parsed ${Number(oxc.stdout)} files`);
  expect(tests.length >= KNOWN_TESTS, `jtr found ${tests.length} tests (target: ${KNOWN_TESTS})`);
  for (const [name, peer, least] of [
    ['Babel', babel, LEAST_SPEEDUP_OVER_BABEL],
    ['oxc', oxc, LEAST_SPEEDUP_OVER_OXC],
  ]) {
    const speedup = peer.ms / jtr.ms;
    expect(speedup >= least, `${speedup.toFixed(1)} times as fast as ${name} (target: ${least})`);
  }
  expect(
    jtr.megabytes < MOST_MEGABYTES,
    `${jtr.megabytes.toFixed(0)} MB at its peak (target: under ${MOST_MEGABYTES})`,
  );
}
