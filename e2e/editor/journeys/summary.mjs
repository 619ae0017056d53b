// Where the plans leave their evidence, and the page that sums it up.
import { join } from 'node:path';
import { repository } from '../../lib/tools.mjs';

export const outputFolder = join(repository, 'zig-out/editor/journeys');
export const reportPath = join(outputFolder, '.playwright/report.json');

const cell = (text) => text.replace(/[\\`*_<>[\]|&~]/g, '\\$&').replace(/\s+/g, ' ');
const row = (...cells) => `| ${cells.join(' | ')} |`;
const table = (heads, rows) => [row(...heads), row(...heads.map(() => '---')), ...rows].join('\n');
const seconds = (ms) => (ms === undefined ? '' : `${(ms / 1000).toFixed(1)} s`);

function describeCheck({ name, expected, seen, passed }) {
  const wanted = `${name}: ${JSON.stringify(expected)}`;
  return cell(passed === false ? `${wanted}, but saw ${JSON.stringify(seen)}` : wanted);
}

/** As a block of code, so that no text can pass for a part of the summary or load an image. */
const quote = (text) => text?.replace(/^/gm, '    ');

function describeAnalysis({ answer, problem }) {
  const outcome = problem || (answer ? 'gave this answer' : 'gave no answer');
  const note = `The command in JTR_ANALYSIS ${outcome}. An analysis may be wrong, and changes no verdict.`;
  return ['### Analysis', cell(note), answer && quote(answer)];
}

function describePlan({ plan, about, error, steps, analysis }) {
  const rows = steps.map((step) => {
    const moments = ['before', 'after'].filter((moment) => step[moment]);
    const links = moments.map((moment) => `[${moment}](${plan}/${step[moment]})`);
    const checks = step.checks.map(describeCheck).join('<br>');
    return row(cell(step.action), checks, step.status, seconds(step.durationMs), links.join(' '));
  });
  const heads = ['Action', 'Checks', 'Result', 'Time', 'Screenshots'];
  return [
    `## ${cell(plan)}`,
    cell(about),
    table(heads, rows),
    quote(error),
    ...(analysis ? describeAnalysis(analysis) : []),
  ];
}

/** `results` holds the results.json of each plan. */
export function summarize(results) {
  const passed = results.filter(({ status }) => status === 'passed').length;
  const rows = results.map(({ plan, status, durationMs }) =>
    row(`[${cell(plan)}](${plan}/results.json)`, status, seconds(durationMs)),
  );
  const parts = [
    '# User journeys',
    `${passed} passed, ${results.length - passed} failed`,
    table(['Plan', 'Result', 'Time'], rows),
    ...results.flatMap(describePlan),
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}
