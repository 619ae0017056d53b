// Playwright and Vitest's browser mode in a real Chromium, and the evidence of their failures.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { resolve } from 'node:path';
import { describe, test } from 'node:test';
import { launchOptions, vitestBrowser } from '../lib/browser.mjs';
import { resultOf, statusesOf } from '../lib/output.mjs';
import { createProject } from '../lib/project.mjs';
import { assertSameVerdicts } from '../lib/stack.mjs';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

const playwrightFiles = (port) => ({
  'package.json': { type: 'module', scripts: { test: 'playwright test' } },
  'server.js': `import { createServer } from 'node:http';
    createServer((_, response) => response.setHeader('content-type', 'text/html').end('<button>Count 1</button>'))
      .listen(${port}, '127.0.0.1');`,
  'playwright.config.js': `export default {
    webServer: { command: 'node server.js', url: 'http://127.0.0.1:${port}' },
    use: { baseURL: 'http://127.0.0.1:${port}', trace: 'retain-on-failure', screenshot: 'only-on-failure', launchOptions: ${launchOptions} },
  };`,
  'shop.spec.js': `import { expect, test } from '@playwright/test';
    test('shows', async ({ page }) => { await page.goto('/'); await expect(page.getByRole('button')).toBeVisible(); });
    test('counts', async ({ page }, info) => {
      await page.goto('/');
      await info.attach('api-log', { body: 'GET /cart 500', contentType: 'text/plain' });
      await info.attach('before', { body: await page.screenshot(), contentType: 'image/png' });
      await test.step('buy', () => test.step('check it', () => expect(page.getByRole('button')).toHaveText('Count 2', { timeout: 1000 })));
    });`,
});

const VITEST_FILES = {
  'package.json': { type: 'module', scripts: { test: 'vitest run' } },
  'vitest.config.js': `import { playwright } from '@vitest/browser-playwright';
    export default { server: { host: '127.0.0.1' }, test: { projects: [
      { test: { name: 'unit', include: ['unit.test.js'] } },
      { test: { name: 'browser', include: ['page.test.js'], browser: ${vitestBrowser} } },
    ] } };`,
  'unit.test.js': "import { test } from 'vitest';\ntest('unit', () => {});",
  'page.test.js': `import { beforeAll, describe, expect, test } from 'vitest'; import { commands } from 'vitest/browser';
    test('twin', () => commands.writeFile('first-ran', ''));
    test('twin', () => commands.writeFile('second-ran', ''));
    describe('cart', () => {
      beforeAll(() => commands.writeFile('hook-ran', ''));
      test('fails', async ({ annotate }) => { await annotate('the cart is empty'); document.body.innerHTML = '<b>x</b>'; expect(1).toBe(2); });
    });`,
};

const attachment = (result, name) => result.attachments.find((one) => one.name === name);
const isImage = (project, { file }) =>
  readFileSync(resolve(project.root, file)).toString('latin1', 1, 4) === 'PNG';

describe('in a browser', () => {
  test('Playwright starts its server, and a failure keeps its evidence', async () => {
    await using project = await createProject(playwrightFiles(await freePort()), {
      toolkit: 'browser',
    });
    const run = await assertSameVerdicts(project, {
      framework: 'playwright',
      command: 'playwright test',
    });
    const result = resultOf(run, 'counts');
    assert.equal(result.failures[0].step, 'buy › check it');
    assert.match(result.failures[0].message, /Call log/);
    assert.equal(attachment(result, 'api-log').text, 'GET /cart 500');
    for (const name of ['before', 'screenshot'])
      assert.ok(isImage(project, attachment(result, name)), name);

    const { stdout } = await project.jtr('run', 'shop.spec.js:3', '--junit', 'report.xml');
    assert.match(stdout, /In step: buy › check it/);
    assert.match(stdout, /Call log:/);
    assert.match(stdout, /api-log\n +GET \/cart 500/);
    const [, trace] = /Open it: npx playwright show-trace (\S+trace\.zip)/.exec(stdout);
    assert.ok(existsSync(project.path(trace)));
    assert.ok(project.read('report.xml').includes(`[[ATTACHMENT|${trace}]]`));
  });

  test('Vitest runs one test alone, and names the screenshot of a failure', async () => {
    await using project = await createProject(VITEST_FILES, { toolkit: 'browser' });
    const alone = await project.jtr('run', '--json', 'page.test.js:3');
    assert.deepEqual([statusesOf(alone), alone.code], [{ twin: 'passed' }, 0], alone.stdout);
    const ran = ['first-ran', 'second-ran', 'hook-ran'].filter((name) =>
      existsSync(project.path(name)),
    );
    assert.deepEqual(ran, ['second-ran']);

    const result = resultOf(await assertSameVerdicts(project, { framework: 'vitest' }), 'fails');
    assert.equal(result.failures[0].line, 6);
    assert.ok(isImage(project, attachment(result, 'screenshot')));
    assert.equal(attachment(result, 'notice').text, 'the cart is empty');
  });
});
