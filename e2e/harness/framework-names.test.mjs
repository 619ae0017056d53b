import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createProject } from '../lib/project.mjs';
import { repository } from '../lib/tools.mjs';

const REFUSED = [
  'S("vitest")',
  'JestConfig config;',
  'DEBUGGER_BUN,',
  '"bun.lock", "bun"',
  'CALL("requireActual", LOADS),',
  'S("-environment ")',
];
const ALLOWED = ['size_t denominator, bundle;', '"npm pnpm yarn bun"', '"bun.lockb"'];

test("lint refuses a framework's name or call in src/, but for tests", async () => {
  const text = [...REFUSED, ...ALLOWED].join('\n');
  await using project = await createProject({ 'src/run/a.c': text, 'src/run/a_test.c': text });
  const args = [`${repository}/.dev/framework-names.mjs`, 'src/run/a.c', 'src/run/a_test.c'];
  const { code, stdout } = await project.spawn('node', args).done;
  assert.deepEqual([code, stdout.match(/(?<=frameworks\/: ).*/g)], [1, REFUSED]);
});
