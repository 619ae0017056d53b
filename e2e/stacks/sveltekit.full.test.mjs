// A SvelteKit application with Vitest, and with Playwright against its production build.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { test } from 'node:test';
import { runNatively } from '../lib/cases/native.mjs';
import { createProject } from '../lib/project.mjs';
import { assertSameVerdicts } from '../lib/stack.mjs';
import { startWatch } from '../lib/watch.mjs';

const greeting = (word) => `export const greet = (name: string) => \`${word}, \${name}!\`;\n`;

const filesFor = (port) => ({
  'package.json': {
    type: 'module',
    scripts: {
      build: 'vite build',
      preview: 'vite preview',
      prepare: 'svelte-kit sync',
      'test:unit': 'vitest',
      'test:e2e': 'playwright test',
      test: 'npm run test:unit -- --run && npm run test:e2e',
    },
  },
  '.gitignore': 'node_modules\n.svelte-kit\ntest-results\n',
  'svelte.config.js': 'export default {};\n',
  'tsconfig.json': { extends: './.svelte-kit/tsconfig.json' },
  'vite.config.ts': `import { sveltekit } from '@sveltejs/kit/vite';
import { defineConfig } from 'vitest/config';

const server = { name: 'server', environment: 'node', include: ['src/**/*.spec.ts'] };
export default defineConfig({
  plugins: [sveltekit()],
  test: { projects: [{ extends: './vite.config.ts', test: server }] },
});
`,
  'playwright.config.ts': `import { defineConfig } from '@playwright/test';

export default defineConfig({
  testMatch: '**/*.e2e.ts',
  webServer: {
    command: 'npm run build && npm run preview -- --host 127.0.0.1 --port ${port}',
    url: 'http://127.0.0.1:${port}',
    timeout: 150_000,
  },
});
`,
  'src/app.html':
    '<html><head>%sveltekit.head%</head><body><div>%sveltekit.body%</div></body></html>\n',
  'src/lib/greet.ts': greeting('Hello'),
  'src/lib/greet.spec.ts': `import { browser } from '$app/environment';
import { greet } from '$lib/greet';
import { expect, it } from 'vitest';

it('greets by name', () => expect(greet('Ada')).toBe('Hello, Ada!'));
it('runs on the server', () => expect(browser).toBe(false));
`,
  'src/routes/+page.svelte': `<script>
  import { greet } from '$lib/greet';
</script>

<h1>{greet('world')}</h1>
`,
  'src/routes/page.spec.ts': `import { render } from 'svelte/server';
import { expect, it } from 'vitest';
import Page from './+page.svelte';

it('has a heading', () => expect(render(Page).body).toContain('<h1>'));
it('has a footer', () => expect(render(Page).body).toContain('<footer>'));
`,
  'src/routes/page.e2e.ts': `import { expect, test } from '@playwright/test';

test('serves the greeting', async ({ request }) => {
  const page = await request.get('http://127.0.0.1:${port}');
  expect(await page.text()).toContain('Hi, world!');
});
`,
});

async function findFreePort() {
  await using server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  return server.address().port;
}

test('SvelteKit: the verdicts of its own commands, and no build on a save', async () => {
  await using project = await createProject(filesFor(await findFreePort()), {
    toolkit: 'sveltekit',
  });
  assert.equal((await project.shell('npm run prepare')).code, 0);
  const { verdicts } = await assertSameVerdicts(project, {
    framework: 'vitest',
    command: 'npm run test:unit -- --run',
    args: ['--exclude', '**/*.e2e.ts'],
  });
  assert.equal(verdicts.filter((line) => line.startsWith('passed')).length, 3);

  await using watch = startWatch(project);
  const unitTests = ['src/lib/greet.spec.ts', 'src/routes/page.spec.ts'];
  assert.deepEqual((await watch.nextRun()).files, unitTests);
  project.write({ 'src/lib/greet.ts': greeting('Hi') });
  const saved = await watch.nextRun();
  assert.deepEqual([saved.files, saved.statuses['greets by name']], [unitTests, 'failed']);
  assert.ok(!existsSync(project.path('.svelte-kit/output')));

  watch.press('d');
  const { statuses } = await watch.nextRun();
  watch.press('q');
  await watch.done;
  const command = 'npm run --silent test:e2e --';
  const [own] = await runNatively(project, { framework: 'playwright', folder: '.', command });
  assert.deepEqual([statuses, own.status], [{ 'serves the greeting': 'passed' }, 'passed']);
});
