// Mocha inside a real extension host, with the packaged extension installed.
import { globSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { writeFiles } from '../../lib/files.mjs';
import { createProject } from '../../lib/project.mjs';
import { repository } from '../../lib/tools.mjs';
import { startEditor } from '../lib/editor.mjs';

const WINDOW_DEADLINE_MS = 1_500_000;
const logFolder = join(repository, 'zig-out/editor/host');

export const files = globSync('e2e/editor/host/tests/*.test.cjs', { cwd: repository }).sort();

const runs = (script) => ({ scripts: { test: script } });

// Each test adds the files that it needs.
const PACKAGES = {
  'first/jest/package.json': runs('jest'),
  'first/vitest/package.json': runs('vitest'),
  'first/node/package.json': runs('node --test'),
  'second/package.json': runs('node --test'),
  'both.code-workspace': { folders: [{ path: 'first' }, { path: 'second' }] },
  'untrusted/package.json': runs('node --test'),
  'untrusted/.vscode/settings.json': { 'jtr.path': './own-jtr' },
};

const needsDistrust = (path) => basename(path) === 'untrusted.test.cjs';

async function runWindow(editor, workspace, job) {
  const { server } = editor;
  const isTrusted = !job.files.some(needsDistrust);
  server.writeSettings({
    'jtr.verboseLog': true,
    'security.workspace.trust.enabled': !isTrusted,
    'security.workspace.trust.startupPrompt': 'never',
    'testing.automaticallyOpenTestResults': 'neverOpen',
  });
  writeFiles(job.home, { 'job.json': job, 'results.json': [] });
  const page = await editor.newPage();
  const ended = Promise.withResolvers();
  const errors = [];
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  page.on('crash', () => ended.resolve('a crash of the browser'));
  await page.exposeFunction('codeAutomationExit', ended.resolve);
  await page.exposeFunction('codeAutomationLog', () => {});
  const extensionDevelopmentPath = server.uriOf(import.meta.dirname);
  const extensionTestsPath = `${extensionDevelopmentPath}/index.cjs`;
  await page.goto(server.addressOf(workspace, { extensionDevelopmentPath, extensionTestsPath }));
  const late = delay(WINDOW_DEADLINE_MS, 'a timeout', { ref: false });
  const code = await Promise.race([ended.promise, late]);
  await page.close();
  server.endExtensionHosts();

  const results = JSON.parse(readFileSync(job.resultsPath, 'utf8'));
  if (code === 0 && (results.length > 0 || job.name)) return results;
  const error = `It ended with ${code} after ${results.length} tests.\n${errors.slice(-10).join('\n')}`;
  return [...results, { name: `The window on ${basename(workspace)}`, error }];
}

/** Runs the tests whose name holds `name`, and returns `{ name, durationMs, error }` for each. */
export async function run(paths, { vsix, name = '' }) {
  rmSync(logFolder, { recursive: true, force: true });
  await using project = await createProject(PACKAGES, { toolkit: 'current' });
  const { home, root } = project;
  const env = { JTR_HOST_JOB: join(home, 'job.json') };
  await using editor = await startEditor({ vsix, env, workspaceTrust: true, runtimes: ['deno'] });
  const windows = Object.groupBy(paths, (path) =>
    needsDistrust(path) ? 'untrusted' : 'both.code-workspace',
  );
  const results = [];
  for (const [workspace, group] of Object.entries(windows)) {
    const files = group.map((path) => join(repository, path));
    const job = { home, root, name, files, logFolder, resultsPath: join(home, 'results.json') };
    results.push(...(await runWindow(editor, project.path(workspace), job)));
  }
  return results.map((result) => ({
    ...result,
    error: result.error && `${result.error}\nSee zig-out/editor/host`,
  }));
}
