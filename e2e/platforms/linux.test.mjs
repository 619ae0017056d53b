// The published Linux binaries.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { outputOf } from '../lib/process.mjs';
import { builtPaths, runtimePath, toolkitModules } from '../lib/tools.mjs';
import { assertRuns, createMixedProject } from './mixed.mjs';

const [x64] = await builtPaths('cross', 'linux-x64');
const [arm64] = await builtPaths('cross', 'linux-arm64');
const qemu = await runtimePath('qemu');

function segmentKinds(path) {
  const elf = readFileSync(path);
  const [start, size, count] = [elf.readUInt32LE(32), elf.readUInt16LE(54), elf.readUInt16LE(56)];
  return Array.from({ length: count }, (_, index) => elf.readUInt32LE(start + index * size));
}

test('the Linux binaries need no loader, and so no C library', () => {
  const INTERPRETER = 3;
  assert.ok(segmentKinds(process.execPath).includes(INTERPRETER));
  for (const binary of [x64, arm64]) assert.ok(!segmentKinds(binary).includes(INTERPRETER), binary);
});

test('the arm64 binary runs tests under QEMU', async () => {
  await using project = await createMixedProject();
  await assertRuns(project, [qemu, arm64]);
});

test('both Linux binaries list a real suite alike', async () => {
  const cwd = `${dirname(await toolkitModules('corpus'))}/node_modules/zod`;
  const args = ['list', '--json', '--no-cache'];
  const listing = await outputOf(x64, args, { cwd });
  assert.ok(listing.match(/"kind":"test"/g).length > 1000);
  assert.equal(await outputOf(qemu, [arm64, ...args], { cwd }), listing);
});
