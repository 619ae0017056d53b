// Holds the evaluator to Node: each line of testdata/expressions.txt becomes a title, worked out
// once by `jtr list` and once by really running it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import { compileFunction } from 'node:vm';
import { leafTestsOf } from '../lib/output.mjs';
import { createProject } from '../lib/project.mjs';

test('the evaluator agrees with Node on constant expressions', async () => {
  const expressions = readFileSync(
    new URL('../../testdata/expressions.txt', import.meta.url),
    'utf8',
  )
    .trimEnd()
    .split('\n');
  const calls = expressions.map((line) => `it('' + JSON.stringify(${line}), () => {});`).join('\n');
  const titles = [];
  compileFunction(calls, ['it', 'require'])((t) => titles.push(t), createRequire(import.meta.url));
  assert.equal(titles.length, expressions.length);

  await using project = await createProject({
    'package.json': '{}',
    'a.test.js': `const { it } = require('node:test');\n${calls}`,
    'a.test.mts': `import { it } from 'node:test';\n${calls}`,
  });
  const listed = leafTestsOf(await project.jtr('list', '--json')).map(({ title }) => title);
  assert.deepEqual(listed, [...titles, ...titles]);
});
