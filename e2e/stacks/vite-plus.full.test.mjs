// Vite+, whose `vp test` starts the Vitest that it depends on.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { describe, test } from 'node:test';
import { leafTestsOf, resultOf, statusesOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';
import { assertSameVerdicts } from '../lib/stack.mjs';

const manifestOf = (scripts) => ({
  type: 'module',
  scripts,
  devDependencies: { 'vite-plus': '*' },
});

const FILES = {
  'vite.config.ts': `import { defineConfig, lazyPlugins } from 'vite-plus';
export default defineConfig({
  plugins: lazyPlugins(() => []),
  test: { include: ['src/*.check.ts'] },
});
`,
  'src/sum.ts': 'export const sum = (a: number, b: number) => a + b;',
  'src/sum.check.ts': `import { describe, expect, test } from 'vite-plus/test';
import { sum } from './sum';
describe('sum', () => {
  test.each([1, 2])('adds %i', (n) => expect(sum(n, 0)).toBe(n));
  test('is wrong', () => expect(sum(1, 1)).toBe(3));
  test('is stored', () => expect(sum(1, 1)).toMatchInlineSnapshot('2'));
});
`,
  'src/mocked.check.ts': `import { expect, test as check, vi } from 'vite-plus/test';
import { name } from './name';
vi.mock('./name', () => ({ name: 'mock' }));
check('mocks', () => expect(name).toBe('mock'));
`,
  'src/name.ts': "export const name = 'real';",
  'src/other.test.ts': "import { test } from 'vite-plus/test'; test('is not included', () => {});",
};

async function listedFiles(project, ...args) {
  const { lines } = await project.jtr('list', '--json', ...args);
  return lines.map(({ file }) => file).sort();
}

describe('Vite+', sideBySide, () => {
  test('gives the verdicts of `vp test` where, as under pnpm, Vitest is not at the top', async () => {
    await using project = await createProject(
      { ...FILES, 'package.json': manifestOf({ test: 'vp test' }) },
      { toolkit: 'vite-plus' },
    );
    project.env.DO_NOT_TRACK = '1';
    for (const name of ['vitest', 'vite', '@vitest'])
      rmSync(project.path('node_modules', name), { recursive: true });

    const run = await assertSameVerdicts(project, { framework: 'vitest' });
    assert.equal(run.verdicts.length, leafTestsOf(await project.jtr('list', '--json')).length);
    assert.equal(resultOf(run, 'is wrong').failures[0].line, 5);
    assert.deepEqual(await listedFiles(project, '--related', 'src/sum.ts'), ['src/sum.check.ts']);

    project.write({ 'package.json': manifestOf({}) });
    const alone = await project.jtr('run', '--json', '-u', 'src/sum.check.ts:6');
    assert.deepEqual([alone.code, statusesOf(alone)], [0, { 'sum > is stored': 'passed' }]);
  });

  test('measures coverage, with the thresholds of its config', async () => {
    await using project = await createProject(
      {
        ...FILES,
        'package.json': manifestOf({ test: 'vp test --coverage' }),
        'vite.config.ts': `export default { test: { include: ['src/mocked.check.ts'],
          coverage: { include: ['src/sum.ts'], thresholds: { lines: 50 } } } };`,
      },
      { toolkit: 'vite-plus' },
    );
    const run = await project.jtr('run', '--script', 'test');
    assert.match(run.stdout, /threshold[\s\S]*sum\.ts/, run.stderr);
    assert.equal(run.code, 1);
  });

  test('its commands for checks and scripts are followed', async () => {
    const scripts = { test: 'vp check && vp run unit', unit: 'vp test run sum --reporter verbose' };
    await using project = await createProject(
      { ...FILES, 'package.json': manifestOf(scripts) },
      { toolkit: 'vite-plus' },
    );
    assert.deepEqual(await listedFiles(project), ['src/sum.check.ts']);
    const { stdout } = await project.jtr('run', '--dry-run');
    assert.match(stdout, /^[^\n]*vitest\.mjs run [^\n]*\n$/);
  });
});
