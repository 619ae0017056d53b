// Listing a large workspace with no cache, beside only parsing its test files with Babel.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { leafTestsOf } from '../lib/output.mjs';
import { parseJsonLines } from '../lib/process.mjs';
import { jtrPath } from '../lib/tools.mjs';
import { printTiming, timeInterleaved } from './timing.mjs';
import { babelCommand, createWorkspace } from './workspace.mjs';

const LEAST_SPEEDUP = 3;
const MOST_MEGABYTES = 100;

export default async function (expect) {
  const { root, testFiles } = await createWorkspace();
  const bytes = testFiles.reduce((sum, path) => sum + statSync(join(root, path)).size, 0);
  console.log(`  ${testFiles.length} test files, ${(bytes / 1e6).toFixed(1)} MB`);

  const [jtr, babel] = timeInterleaved([
    { cwd: root, argv: [jtrPath, 'list', '--json', '--no-cache'] },
    babelCommand({ root, testFiles }),
  ]);
  const lines = parseJsonLines(jtr.stdout);
  const tests = leafTestsOf({ lines });
  const dynamic = tests.filter((test) => test.dynamic).length;
  console.log(`  jtr found ${tests.length} tests, ${dynamic} of them dynamic`);
  printTiming('jtr list --json --no-cache', jtr);
  printTiming('@babel/parser', babel);

  const parsed = Number(babel.stdout);
  const odd = [...new Set(lines.map(({ file }) => file)).symmetricDifference(new Set(testFiles))];
  const examples = odd.length > 0 ? `; only one of them has ${odd.slice(0, 5).join(', ')}` : '';
  const speedup = babel.ms / jtr.ms;
  expect(
    lines.length === parsed && odd.length === 0,
    `jtr listed ${lines.length} files and Babel parsed ${parsed}${examples}`,
  );
  expect(tests.length > parsed, 'jtr found more tests than files');
  expect(
    speedup >= LEAST_SPEEDUP,
    `${speedup.toFixed(1)} times as fast (target: ${LEAST_SPEEDUP})`,
  );
  expect(
    jtr.megabytes < MOST_MEGABYTES,
    `${jtr.megabytes.toFixed(0)} MB at its peak (target: under ${MOST_MEGABYTES})`,
  );
}
