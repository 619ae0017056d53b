// Measures the phases and the files of `./dev test`.
import { existsSync, readFileSync } from 'node:fs';

const STAT = '/proc/self/stat';
const TICKS_PER_SECOND = 100;

export const knowsCpuTime = existsSync(STAT);

/** The user and system time of this process, and of the descendants that were waited for. */
export function cpuSeconds() {
  if (!knowsCpuTime) return 0;
  const afterName = readFileSync(STAT, 'utf8').split(') ').at(-1).split(' ');
  return afterName.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) / TICKS_PER_SECOND;
}

export function timeTable(title, rows) {
  const cell = (seconds) => `${seconds.toFixed(1)} s`.padStart(10);
  const line = (clock, cpu, name) => `${clock}${knowsCpuTime ? cpu : ''}  ${name}`;
  return [
    line('Clock'.padStart(10), 'CPU'.padStart(10), title),
    ...rows.map(({ name, seconds, cpu }) => line(cell(seconds), cell(cpu), name)),
  ].join('\n');
}
