// The three forms of src/base/bytes.h, each on a processor that runs it.
import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { outputOf } from '../lib/process.mjs';
import { repository, runtimePath, toolsFolder } from '../lib/tools.mjs';

const COMPILE_DEADLINE_MS = 300_000;

async function compile(name, flags) {
  const program = join(repository, 'zig-out/vectors', name);
  mkdirSync(dirname(program), { recursive: true });
  const cache = join(toolsFolder, 'zig-cache');
  const sources = ['e2e/platforms/vectors.c', 'src/base/bytes.c'];
  await outputOf(
    await runtimePath('zig'),
    ['cc', '-O2', '-Isrc', ...flags, ...sources, '-o', program],
    {
      cwd: repository,
      env: { ...process.env, ZIG_GLOBAL_CACHE_DIR: cache, ZIG_LOCAL_CACHE_DIR: cache },
      timeout: COMPILE_DEADLINE_MS,
    },
  );
  return program;
}

test("this processor's vectors find what a loop finds", async () => {
  const variant = { x64: 'SSE2', arm64: 'NEON' }[process.arch] ?? 'portable';
  assert.equal(await outputOf(await compile('native', []), []), `${variant}: 0 errors\n`);
});

test('so does the portable form', async () => {
  const program = await compile('portable', ['-DBYTES_PORTABLE']);
  assert.equal(await outputOf(program, []), 'portable: 0 errors\n');
});

if (process.arch !== 'arm64') {
  test('so does NEON, under emulation', async () => {
    const program = await compile('neon', ['-target', 'aarch64-linux-gnu.2.17']);
    const qemu = await runtimePath('qemu');
    const libraries = join(dirname(qemu), '../aarch64-conda-linux-gnu/sysroot');
    assert.equal(await outputOf(qemu, ['-L', libraries, program]), 'NEON: 0 errors\n');
  });
}
