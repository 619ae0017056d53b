// Pipes the evidence of each failed plan to a command of the user's choice, and keeps its answer.
import { spawn } from 'node:child_process';
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { repository } from '../../lib/tools.mjs';
import { endTree } from '../lib/process-tree.mjs';
import { scrub } from '../lib/scrub.mjs';

export const EVIDENCE_BYTES = 64 * 1024;
export const ANSWER_BYTES = 16 * 1024;
const DEADLINE_MS = 120_000;
const CUT = '\n[cut]\n';
const REQUEST =
  'This user journey of a test runner failed in VS Code. Say what most likely went wrong.\n';

const clean = (text, env) =>
  scrub(stripVTControlCharacters(text), { '<repository>': repository }, env);

/** Cuts the middle out of a text that has more than `limit` bytes. */
function shorten(text, limit) {
  const bytes = Buffer.from(text);
  if (bytes.length <= limit) return text;
  const kept = Math.max(limit - CUT.length, 0);
  const head = Math.floor(kept / 4);
  const ends = [bytes.subarray(0, head), bytes.subarray(bytes.length - (kept - head))];
  // Half a character would be decoded as a replacement, which takes more bytes.
  return ends.map((end) => end.toString().replace(/^\uFFFD+|\uFFFD+$/g, '')).join(CUT);
}

function describeSteps({ plan, about, error, steps }) {
  const lines = steps.flatMap(({ action, status, checks }, index) => [
    `${index + 1}. ${action}: ${status}`,
    ...checks.map((check) => `   check ${JSON.stringify(check)}`),
  ]);
  return [`\n# Plan ${plan}`, about, `Error: ${error}`, ...lines].join('\n');
}

/** The steps may take half of the room. The logs share the rest, and short ones stay whole. */
function evidenceOf(result, folder, env) {
  let evidence = REQUEST + shorten(clean(describeSteps(result), env), EVIDENCE_BYTES / 2);
  const logs = globSync('logs/*', { cwd: folder })
    .map((name) => clean(`\n\n# ${name}\n${readFileSync(join(folder, name), 'utf8')}`, env))
    .sort((a, b) => Buffer.byteLength(a) - Buffer.byteLength(b));
  for (const [index, log] of logs.entries()) {
    const room = EVIDENCE_BYTES - Buffer.byteLength(evidence);
    evidence += shorten(log, Math.floor(room / (logs.length - index)));
  }
  return evidence;
}

/** Resolves to `{ answer, problem }`, whatever the command does. */
function ask(command, evidence, env, deadlineMs) {
  const { promise, resolve } = Promise.withResolvers();
  const child = spawn(command, { shell: true, cwd: repository, env });
  const output = { stdout: Buffer.alloc(0), stderr: Buffer.alloc(0) };
  const finish = (problem) => {
    clearTimeout(timer);
    const isRunning = child.pid && child.exitCode === null && child.signalCode === null;
    if (isRunning) endTree(child.pid);
    for (const stream of child.stdio) stream.destroy();
    const printed = problem ? Buffer.concat([output.stdout, output.stderr]) : output.stdout;
    // It is scrubbed before it is cut, as half a secret would not be recognized.
    resolve({ answer: shorten(clean(printed.toString(), env).trim(), ANSWER_BYTES), problem });
  };
  const timer = setTimeout(finish, deadlineMs, `did not end within ${deadlineMs / 1000} s`);
  child.stdout.on('data', (bytes) => {
    output.stdout = Buffer.concat([output.stdout, bytes]);
    if (output.stdout.length > 4 * ANSWER_BYTES) finish('printed too much, and was stopped');
  });
  child.stderr.on('data', (bytes) => {
    output.stderr = Buffer.concat([output.stderr, bytes]).subarray(-4 * ANSWER_BYTES);
  });
  child.on('error', (error) => finish(`did not start (${error.code})`));
  child.on('close', (code, signal) => finish(code === 0 ? '' : `failed (${signal ?? code})`));
  // A command need not read all of its input.
  child.stdin.on('error', () => {}).end(evidence);
  return promise;
}

/**
 * Returns a copy of `results` in which each failed plan has an `analysis`, if JTR_ANALYSIS names a
 * command. `folder` holds the plans' folders.
 */
export async function withAnalyses(results, folder, env = process.env, deadlineMs = DEADLINE_MS) {
  const command = env.JTR_ANALYSIS?.trim();
  const analyse = async (result) =>
    ask(command, evidenceOf(result, join(folder, result.plan), env), env, deadlineMs);
  const analysed = [];
  for (const result of results) {
    const analysis =
      command &&
      result.status === 'failed' &&
      (await analyse(result).catch((error) => ({ problem: `was not run (${error.code})` })));
    analysed.push(analysis ? { ...result, analysis } : result);
  }
  return analysed;
}
