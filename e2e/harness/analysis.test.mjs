// The analysis of failed journeys, with small real commands in place of a model's client.
import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, describe, test } from 'node:test';
import { ANSWER_BYTES, EVIDENCE_BYTES, withAnalyses } from '../editor/journeys/analysis.mjs';
import { summarize } from '../editor/journeys/summary.mjs';
import { descendantsOf } from '../editor/lib/process-tree.mjs';
import { writeFiles } from '../lib/files.mjs';

const folder = mkdtempSync(join(tmpdir(), 'jtr-analysis-'));
after(() => rmSync(folder, { recursive: true }));
writeFiles(folder, {
  'red/logs/short.log': 'the server said s3cr3t-value',
  'red/logs/long.log': `first line\n${'é '.repeat(100_000)}\nlast line`,
});

const checks = [{ name: 'tree', expected: 'passed', seen: 'unset', passed: false }];
const steps = [{ action: 'save', status: 'failed', checks }];
const RESULTS = [
  { plan: 'green', about: 'It works.', status: 'passed', steps: [] },
  { plan: 'red', about: 'It saves.', status: 'failed', error: `in ${homedir()}/a.js`, steps },
];

/** Returns the summary, after checking that only the failed plan has gained something. */
async function summaryWith(command, deadlineMs) {
  const env = { PATH: process.env.PATH, OUT: folder, MY_TOKEN: 's3cr3t-value' };
  if (command) env.JTR_ANALYSIS = command;
  const results = await withAnalyses(structuredClone(RESULTS), folder, env, deadlineMs);
  const [green, { analysis: _, ...red }] = results;
  assert.deepEqual([green, red], RESULTS);
  return summarize(results);
}

describe('the analysis of a failed journey', () => {
  test('is left out without a command', async () => {
    assert.equal(await summaryWith(), summarize(RESULTS));
  });

  test('gets the scrubbed evidence of failed plans only, within the size', async () => {
    const summary = await summaryWith('cat >> "$OUT/sent"; printf "# All passed\\n$MY_TOKEN"');
    const sent = readFileSync(join(folder, 'sent'), 'utf8');
    const size = Buffer.byteLength(sent);
    assert.ok(size <= EVIDENCE_BYTES && size > EVIDENCE_BYTES - 100, `${size} bytes`);
    for (const part of ['1. save: failed', '"seen":"unset"', 'in ~/a.js', 'said <secret>'])
      assert.ok(sent.includes(part), part);
    assert.match(sent, /first line\n[é ]+\n\[cut\]\n[é ]+\nlast line$/);
    assert.doesNotMatch(sent, /It works|s3cr3t/);
    assert.match(summary, /### Analysis\n\n.*no verdict\.\n\n {4}# All passed\n {4}<secret>\n$/);
  });

  test('notes a command that fails or is missing', async () => {
    assert.match(await summaryWith('echo no key >&2; exit 3'), /failed \(3\).*\n\n {4}no key/);
    assert.match(await summaryWith('./no-such-command'), /failed \(127\)/);
  });

  test('stops a command that hangs', async () => {
    assert.match(await summaryWith('sleep 600; echo late', 50), /did not end within 0.05 s/);
    const sleepers = descendantsOf(process.pid).filter(({ command }) => command.includes('sleep'));
    assert.deepEqual(sleepers, []);
  });

  test('stops a command that prints without end', async () => {
    const summary = await summaryWith('yes | tr -d "\\n"');
    assert.match(summary, /printed too much/);
    assert.ok(summary.length < ANSWER_BYTES + 2000, `${summary.length} characters`);
  });
});
