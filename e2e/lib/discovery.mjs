// Updates the expected trees of testdata/discovery to what discovery finds now.
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { outputOf } from './process.mjs';
import { build, repository } from './tools.mjs';

const PROGRAM = 'zig-out/sanitized/src/discover/discover_test';

export const isDiscoveryFixture = (path) =>
  dirname(resolve(path)) === join(repository, 'testdata/discovery');

export async function recordTrees(path) {
  const before = readFileSync(path, 'utf8');
  if (!(await build(PROGRAM))) throw new Error(`${PROGRAM} did not build`);
  const after = await outputOf(join(repository, PROGRAM), [resolve(path)]);
  if (after === before) return 'unchanged';
  writeFileSync(path, after);
  return "updated with jtr's own answers, so read the diff";
}
