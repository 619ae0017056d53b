// `./dev bench [NAME...]`: runs each NAME.bench.mjs of this folder. Its default export prints its
// figures, and calls `expect(isMet, description)` for each target.
import { globSync, rmSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { basename, join } from 'node:path';
import { build, buildJtr } from '../lib/tools.mjs';
import { benchFolder } from './timing.mjs';

const all = globSync('*.bench.mjs', { cwd: import.meta.dirname })
  .map((file) => basename(file, '.bench.mjs'))
  .sort();
const names = process.argv.length > 2 ? process.argv.slice(2) : all;
const unknown = names.find((name) => !all.includes(name));
if (unknown) {
  console.error(`No benchmark is called '${unknown}'. Choose from: ${all.join(', ')}.`);
  process.exit(2);
}
if (!(await buildJtr()) || !(await build('measure'))) process.exit(1);

process.env.JTR_CACHE_DIR = join(benchFolder, 'cache');
rmSync(process.env.JTR_CACHE_DIR, { recursive: true, force: true });

function expect(isMet, description) {
  console.log(`  ${isMet ? 'ok    ' : 'MISSED'} ${description}`);
  if (!isMet) process.exitCode = 1;
}

console.log(`${availableParallelism()} cores, ${cpus()[0].model}, Node ${process.version}`);
console.log('Times are medians, with their range; memory is the peak resident size.');
for (const name of names) {
  console.log(`\n${name}`);
  const { default: run } = await import(`./${name}.bench.mjs`);
  await run(expect);
}
