import { execFileSync } from 'node:child_process';
import { setTimeout } from 'node:timers/promises';

const PROMISED_MS = 5000;

/** The command lines that hold `mark`. */
export const processesWith = (mark) =>
  execFileSync('ps', ['-e', '-ww', '-o', 'args='], { encoding: 'utf8' })
    .split('\n')
    .filter((line) => line.includes(mark));

export async function untilNoProcessHas(mark) {
  const deadline = Date.now() + PROMISED_MS;
  while (processesWith(mark).length > 0) {
    if (Date.now() > deadline) throw new Error(`still running: ${processesWith(mark)}`);
    await setTimeout(100);
  }
}
