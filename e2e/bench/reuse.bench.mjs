// Times `jtr run --cached` on zod's tests beside Vitest.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseJsonLines } from '../lib/process.mjs';
import { jtrPath } from '../lib/tools.mjs';
import { git, installSuite, linkSuitePackages } from './suites.mjs';
import { benchFolder, measure, timeInterleaved } from './timing.mjs';

const LEAST_SPEEDUP = 100;

export default async function (expect) {
  const root = join(benchFolder, 'reuse', 'zod');
  await installSuite('zod', root);
  const vitest = measure({
    cwd: root,
    argv: [process.execPath, 'node_modules/vitest/vitest.mjs', 'run'],
    stderr: 'ignore',
  });
  const argv = [jtrPath, 'run', '--cached'];
  measure({ cwd: root, argv });
  const [second, events] = timeInterleaved([
    { cwd: root, argv },
    { cwd: root, argv: [...argv, '--json'] },
  ]);
  const results = parseJsonLines(events.stdout).filter(({ event }) => event === 'result');
  const reused = results.filter(({ cached }) => cached).length;
  expect(reused > 0 && reused === results.length, `${reused} of ${results.length} were reused`);

  const worktree = `${root}-worktree`;
  rmSync(worktree, { recursive: true, force: true });
  git(root, 'worktree', 'add', '--quiet', worktree);
  await linkSuitePackages('zod', worktree);
  const first = measure({ cwd: worktree, argv });
  console.log(`  ${'vitest run'.padEnd(28)} ${vitest.ms.toFixed(0)} ms`);
  const runs = { 'a second --cached': second, 'the first in a new worktree': first };
  for (const [label, { ms }] of Object.entries(runs)) {
    const figure = `${ms.toFixed(0)} ms, ${(vitest.ms / ms).toFixed(0)} times as fast`;
    expect(vitest.ms / ms >= LEAST_SPEEDUP, `${label}: ${figure} (target: ${LEAST_SPEEDUP})`);
  }
}
