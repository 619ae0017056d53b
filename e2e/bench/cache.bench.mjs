// Listing a large workspace with a filled cache, beside only parsing its test files with Babel.
import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { jtrPath } from '../lib/tools.mjs';
import { printTiming, timeInterleaved } from './timing.mjs';
import { babelCommand, createWorkspace } from './workspace.mjs';

const LEAST_SPEEDUP = 40;

export default async function (expect) {
  const { root, testFiles } = await createWorkspace();
  const list = { cwd: root, argv: [jtrPath, 'list', '--json'] };
  const [uncached, filling, cached, edited, babel] = timeInterleaved([
    { ...list, argv: [...list.argv, '--no-cache'] },
    { ...list, prepare: () => rmSync(process.env.JTR_CACHE_DIR, { recursive: true, force: true }) },
    list,
    { ...list, prepare: () => appendFileSync(join(root, testFiles[0]), '// edited\n') },
    babelCommand({ root, testFiles }),
  ]);
  printTiming('jtr list --json --no-cache', uncached);
  printTiming('with an empty cache', filling);
  printTiming('with a filled cache', cached);
  printTiming('after an edit to one file', edited);
  printTiming('@babel/parser', babel);

  const listed = cached.stdout.trimEnd().split('\n').length;
  expect(
    listed === Number(babel.stdout),
    `jtr listed ${listed} files and Babel parsed ${Number(babel.stdout)}`,
  );
  expect(
    [filling, cached, edited].every(({ stdout }) => stdout === uncached.stdout),
    'the output is the same with and without the cache',
  );
  const speedup = babel.ms / cached.ms;
  expect(
    speedup >= LEAST_SPEEDUP,
    `${speedup.toFixed(1)} times as fast (target: ${LEAST_SPEEDUP})`,
  );
}
