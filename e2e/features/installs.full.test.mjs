// Runs in projects that pnpm and Yarn really installed.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { createProject, sideBySide } from '../lib/project.mjs';
import { serveToolkit } from '../lib/registry.mjs';
import { toolkitModules } from '../lib/tools.mjs';

const INSTALL_DEADLINE_MS = 300_000;

const manifest = (name, script, devDependencies) =>
  JSON.stringify({ name, scripts: { test: script }, devDependencies });

/** A workspace whose Jest test has `check` as its body. */
const workspace = (check) => ({
  'package.json': '{ "private": true, "workspaces": ["packages/*"] }',
  'packages/base/package.json': '{ "name": "base", "version": "1.0.0" }',
  'packages/base/index.js': "module.exports = { testMatch: ['**/*.check.js'] };",
  'packages/api/package.json': manifest('api', 'jest', { jest: '29', base: 'workspace:*' }),
  'packages/api/jest.config.js': "module.exports = { ...require('base') };",
  'packages/api/a.check.js': `test('answers', () => { ${check} });`,
  'packages/web/package.json': manifest('web', 'vitest run', { vitest: '3' }),
  'packages/web/a.test.js': "import { test } from 'vitest'; test('renders', () => {});",
  'packages/cli/package.json': manifest('cli', 'node --test', { base: 'workspace:*' }),
  'packages/cli/a.test.mjs': "import 'base'; import test from 'node:test'; test('parses');",
});

async function install(project, entry, args, env) {
  const manager = join(await toolkitModules('managers'), entry);
  const options = { env, timeout: INSTALL_DEADLINE_MS };
  const run = await project.spawn('node', [manager, 'install', ...args], options).done;
  assert.equal(run.code, 0, run.stdout + run.stderr);
}

async function assertAllPass(project) {
  const run = await project.jtr('run', '--json');
  const results = run.lines.filter(({ event }) => event === 'result');
  assert.deepEqual(
    results.map(({ titles, status }) => `${titles} ${status}`).sort(),
    ['answers passed', 'parses passed', 'renders passed'],
    run.stdout + run.stderr,
  );
  assert.equal(run.code, 0);
  const [explained] = (await project.jtr('explain', 'packages/api/a.check.js', '--json')).lines;
  assert.match(explained.version, /^29\./);
  assert.deepEqual(explained.problems, []);
}

describe('package managers', sideBySide, () => {
  test('pnpm: the real entry, with the NODE_PATH of its shim', async () => {
    await using registry = await serveToolkit('previous');
    await using project = await createProject({
      ...workspace("expect(process.env.NODE_PATH).toContain('.pnpm');"),
      'pnpm-workspace.yaml': "packages: ['packages/*']\nupdateNotifier: false\n",
    });
    await install(project, 'pnpm/bin/pnpm.cjs', [
      `--registry=${registry.url}`,
      `--store-dir=${join(project.home, 'store')}`,
      `--cache-dir=${join(project.home, 'pnpm')}`,
      '--ignore-scripts',
    ]);
    await assertAllPass(project);
  });

  test("Yarn Plug'n'Play: entries inside archives", async () => {
    await using registry = await serveToolkit('previous');
    await using project = await createProject(
      { ...workspace('expect(process.versions.pnp).toBeDefined();'), 'yarn.lock': '' },
      { folder: 'my app' },
    );
    await install(project, '@yarnpkg/cli-dist/bin/yarn.js', [], {
      YARN_NPM_REGISTRY_SERVER: registry.url,
      YARN_UNSAFE_HTTP_WHITELIST: '127.0.0.1',
      YARN_GLOBAL_FOLDER: join(project.home, 'yarn'),
      YARN_ENABLE_TELEMETRY: '0',
      YARN_ENABLE_SCRIPTS: '0',
    });
    assert.ok(!existsSync(project.path('node_modules/jest')));
    await assertAllPass(project);
  });
});
