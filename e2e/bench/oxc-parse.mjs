// The fastest parser that Node has: as babel-parse.mjs, with oxc and its raw transfer of trees.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

const [list, modules] = process.argv.slice(2);
const { parseSync } = createRequire(join(modules, 'index.js'))('oxc-parser');

let parsed = 0;
for (const path of JSON.parse(readFileSync(list, 'utf8'))) {
  const { program, errors } = parseSync(path, readFileSync(path, 'utf8'), {
    sourceType: path.endsWith('.js') ? 'commonjs' : 'module',
    rawTransfer: true,
  });
  if (errors.length > 0) throw new Error(`${path}: ${errors[0].message}`);
  if (program.body.length > 0) parsed++;
}
console.log(parsed);
