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

/**
 * Runs the commands (`{ argv, cwd }`) in turns, so that a busy spell slows them alike. For each it
 * returns the stdout of a warm-up run, the median and range of wall times, and the peak memory.
 */
export function timeInterleaved(commands) {
  const outputs = commands.map((command) => readFileSync(measure(command).output, 'utf8'));
  const rounds = Array.from({ length: ROUNDS }, () => commands.map(measure));
  return outputs.map((stdout, index) => {
    const runs = rounds.map((round) => round[index]).sort((a, b) => a.ms - b.ms);
    return {
      stdout,
      ms: runs[Math.floor(ROUNDS / 2)].ms,
      fastestMs: runs[0].ms,
      slowestMs: runs.at(-1).ms,
      megabytes: Math.max(...runs.map(({ megabytes }) => megabytes)),
    };
  });
}

export function printTiming(name, { ms, fastestMs, slowestMs, megabytes }) {
  const time = `${ms.toFixed(0).padStart(5)} ms (${fastestMs.toFixed(0)}-${slowestMs.toFixed(0)})`;
  const memory = megabytes === undefined ? '' : `${megabytes.toFixed(0).padStart(4)} MB`;
  console.log(`  ${name.padEnd(28)} ${time.padEnd(22)} ${memory}`.trimEnd());
}
