// The user journeys of `./dev test editor`: checks the plans, then has Playwright Test follow them.
import { existsSync, globSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, relative } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { writeFiles } from '../../lib/files.mjs';
import { start } from '../../lib/process.mjs';
import { repository, runtimePath, toolkitModules } from '../../lib/tools.mjs';
import { startServer } from '../lib/server.mjs';
import { withAnalyses } from './analysis.mjs';
import { readPlan } from './plan.mjs';
import { outputFolder, reportPath, summarize } from './summary.mjs';

const SUITE_DEADLINE_MS = 3_000_000;

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

export const files = globSync('e2e/editor/plans/*.yaml', { cwd: repository }).sort();

export const mistakesIn = (paths) => paths.flatMap((path) => readPlan(path).mistakes);

/** Returns Playwright's report. */
async function runPlaywright(paths, vsix) {
  const { server, stop } = await startServer({ vsix });
  try {
    const cli = createRequire(import.meta.url).resolve('@playwright/test/cli');
    const env = { ...process.env, JTR_JOURNEYS: JSON.stringify({ server, paths }) };
    const options = { cwd: import.meta.dirname, env, timeout: SUITE_DEADLINE_MS };
    const { stdout, stderr } = await start(process.execPath, [cli, 'test'], options).done;
    if (!existsSync(reportPath)) throw new Error(`Playwright wrote no report\n${stdout}${stderr}`);
    return readJson(reportPath);
  } finally {
    await stop();
    rmSync(join(reportPath, '..'), { recursive: true, force: true });
  }
}

/** A plan's results.json, with Playwright's verdict, which also covers setting up and ending. */
function resultsOf({ name, about }, report) {
  const spec = report.suites.flatMap(({ specs }) => specs).find(({ title }) => title === name);
  const attempt = spec?.tests[0].results[0];
  const path = join(outputFolder, name, 'results.json');
  const results = existsSync(path) ? readJson(path) : { plan: name, about, steps: [] };
  if (attempt?.status === 'passed' && results.status === 'passed') return results;
  const errors = [...(attempt?.errors ?? []), ...report.errors].map(({ message }) => message);
  const error = results.error ?? (stripVTControlCharacters(errors.join('\n')) || 'It did not run.');
  return { ...results, status: 'failed', error };
}

/** Follows the plans whose `about` holds `name`, and returns `{ name, durationMs, error }` for each. */
export async function run(all, { vsix, name = '' }) {
  const paths = all.filter((path) => readPlan(path).plan.about.includes(name));
  if (paths.length === 0) return [];
  const plans = paths.map((path) => readPlan(path).plan);
  await runtimePath('chromium');
  for (const { setup } of plans) if (setup.toolkit) await toolkitModules(setup.toolkit);
  rmSync(outputFolder, { recursive: true, force: true });

  const report = await runPlaywright(paths, vsix);
  const results = plans.map((plan) => resultsOf(plan, report));
  writeFiles(outputFolder, { 'summary.md': summarize(results) });
  // The summary is there already, in case the user does not wait for the analyses.
  writeFiles(outputFolder, { 'summary.md': summarize(await withAnalyses(results, outputFolder)) });
  return results.map(({ plan, durationMs, error, steps }) => {
    const step = steps.find(({ status }) => status === 'failed')?.action ?? 'setup';
    const evidence = relative(repository, join(outputFolder, plan));
    return {
      name: `journey ${plan}`,
      durationMs,
      error: error && `${step}: ${error}\nSee ${evidence}`,
    };
  });
}
