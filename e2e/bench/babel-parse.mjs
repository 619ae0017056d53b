// The baseline: parses the files named in a JSON list, does nothing with them, and prints a count.
import { readFileSync } from 'node:fs';
import { parse } from '@babel/parser';

let parsed = 0;
for (const path of JSON.parse(readFileSync(process.argv[2], 'utf8'))) {
  parse(readFileSync(path, 'utf8'), {
    sourceType: path.endsWith('.js') ? 'commonjs' : 'module',
    plugins: path.endsWith('.ts') ? ['typescript'] : [],
  });
  parsed++;
}
console.log(parsed);
