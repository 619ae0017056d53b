// A Vue application as create-vue lays it out: single-file components under Vitest and jsdom.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createProject } from '../lib/project.mjs';
import { assertSameVerdicts } from '../lib/stack.mjs';
import { startWatch } from '../lib/watch.mjs';

const counter = (step) => `<script setup lang="ts">
import { useCount } from '@/composables/count';
const { count, add } = useCount();
</script>

<template><button @click="add(${step})">{{ count }}</button></template>

<style scoped>
button { color: teal; }
</style>
`;

const FILES = {
  'package.json': { type: 'module', scripts: { 'test:unit': 'vitest' } },
  '.gitignore': 'node_modules\n',
  'vite.config.ts': `import { fileURLToPath } from 'node:url';
import vue from '@vitejs/plugin-vue';
import { defineConfig } from 'vite';

export default defineConfig({
  plugins: [vue()],
  resolve: { alias: { '@': fileURLToPath(new URL('./src', import.meta.url)) } },
});
`,
  'vitest.config.ts': `import { configDefaults, defineConfig, mergeConfig } from 'vitest/config';
import viteConfig from './vite.config';

const test = { environment: 'jsdom', exclude: [...configDefaults.exclude, 'e2e/**'] };
export default mergeConfig(viteConfig, defineConfig({ test }));
`,
  'src/composables/count.ts': `import { ref } from 'vue';

export function useCount() {
  const count = ref(0);
  return { count, add: (step: number) => (count.value += step) };
}
`,
  'src/composables/__tests__/count.spec.ts': `import { expect, it } from 'vitest';
import { useCount } from '../count';

it.each([1, 5])('adds %i', (step) => expect(useCount().add(step)).toBe(step));
it.todo('stops at a limit');
`,
  'src/components/Counter.vue': counter(1),
  'src/components/__tests__/Counter.spec.ts': `import { mount } from '@vue/test-utils';
import { describe, expect, it } from 'vitest';
import Counter from '../Counter.vue';

describe('Counter', () => {
  it('counts a click', async () => {
    const counter = mount(Counter);
    await counter.trigger('click');
    expect(counter.text()).toBe('1');
  });
  it('has a label', () => expect(mount(Counter).attributes('aria-label')).toBe('Add'));
});
`,
};

test("Vue: the verdicts of the project's own command, and of a watch after an edit", async () => {
  await using project = await createProject(FILES, { toolkit: 'vue' });
  const { verdicts } = await assertSameVerdicts(project, {
    framework: 'vitest',
    command: 'npm run test:unit -- --run',
  });
  assert.deepEqual(
    verdicts.map((line) => line.split(' ')[0]),
    ['failed', 'passed', 'passed', 'passed', 'todo'],
  );

  await using watch = startWatch(project);
  await watch.nextRun();
  project.write({ 'src/components/Counter.vue': counter(2) });
  assert.deepEqual((await watch.nextRun()).statuses, {
    'Counter > counts a click': 'failed',
    'Counter > has a label': 'failed',
  });
});
