// Times whole processes.
import { spawnSync } from 'node:child_process';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { repository } from '../lib/tools.mjs';

export const benchFolder = join(repository, 'zig-out/bench');

const ROUNDS = 7;

/** Output goes to a file, so that no reader competes for the cores. `prepare` is not timed. */
export function measure({ argv, cwd, env, prepare, stderr = 'inherit' }) {
  prepare?.();
  const [report, output] = ['report.json', 'stdout'].map((name) => join(benchFolder, name));
  const stdout = openSync(output, 'w');
  const stdio = ['ignore', stdout, stderr];
  const { status } = spawnSync(join(benchFolder, 'measure'), [report, ...argv], {
    cwd,
    env,
    stdio,
  });
  closeSync(stdout);
  if (status !== 0) throw new Error(`${argv.join(' ')} failed`);
  const { nanoseconds, peakBytes } = JSON.parse(readFileSync(report, 'utf8'));
  return { ms: nanoseconds / 1e6, megabytes: peakBytes / 1e6, output };
}

/** The median and range of some times. */
export function summarize(times) {
  const sorted = times.toSorted((a, b) => a - b);
  return {
    ms: sorted[Math.floor(sorted.length / 2)],
    fastestMs: sorted[0],
    slowestMs: sorted.at(-1),
  };
}

/**
 * Runs the commands (`{ argv, cwd }`) in turns, so that a busy spell slows them alike. For each it
 * returns the stdout of a warm-up run, the median and range of wall times, and the peak memory.
 */
export function timeInterleaved(commands, count = ROUNDS) {
  const outputs = commands.map((command) => readFileSync(measure(command).output, 'utf8'));
  const rounds = Array.from({ length: count }, () => commands.map(measure));
  return outputs.map((stdout, index) => {
    const runs = rounds.map((round) => round[index]);
    return {
      stdout,
      ...summarize(runs.map(({ ms }) => ms)),
      megabytes: Math.max(...runs.map(({ megabytes }) => megabytes)),
    };
  });
}

export function printTiming(name, { ms, fastestMs, slowestMs, megabytes }) {
  const time = `${ms.toFixed(0).padStart(5)} ms (${fastestMs.toFixed(0)}-${slowestMs.toFixed(0)})`;
  const memory = megabytes === undefined ? '' : `${megabytes.toFixed(0).padStart(4)} MB`;
  console.log(`  ${name.padEnd(28)} ${time.padEnd(22)} ${memory}`.trimEnd());
}
