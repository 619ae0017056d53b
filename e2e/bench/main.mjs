// `./dev bench [NAME...]`: runs each NAME.bench.mjs of this folder. Its default export prints its
// figures, and calls `expect(isMet, description)` for each target. One that exports the names of
// `parts` gets those of them that follow its own name, or else all.
import { globSync, rmSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { basename, join } from 'node:path';
import { build, buildJtr } from '../lib/tools.mjs';
import { benchFolder } from './timing.mjs';

const all = globSync('*.bench.mjs', { cwd: import.meta.dirname })
  .map((file) => basename(file, '.bench.mjs'))
  .sort();
const chosen = [];
for (const word of process.argv.length > 2 ? process.argv.slice(2) : all) {
  const { parts = [], named } = chosen.at(-1) ?? {};
  if (parts.includes(word)) {
    named.push(word);
  } else if (all.includes(word)) {
    chosen.push({ ...(await import(`./${word}.bench.mjs`)), name: word, named: [] });
  } else {
    console.error(
      `No benchmark is called '${word}'. Choose from: ${[...parts, ...all].join(', ')}.`,
    );
    process.exit(2);
  }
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
for (const { name, default: run, parts, named } of chosen) {
  console.log(`\n${name}`);
  await run(expect, named.length > 0 ? named : parts);
}
