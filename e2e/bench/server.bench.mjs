// How soon lenses follow an edit to a big test file, and whether a long session grows the server.
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from '@babel/parser';
import { createNodeProject, testFile } from '../lib/node-project.mjs';
import { at, span, startServer } from '../lib/server.mjs';
import { toolkitModules } from '../lib/tools.mjs';

const ZOD_FILE = 'zod/src/v4/classic/tests/to-json-schema.test.ts';
const FILE_BYTES = 150_000;
const WARM_UP = 100;
const ROUNDS = 200;
const EDITS = 10_000;
const RUNS = 200;
const MOST_GROWTH_MEGABYTES = 2;

/** A harder case: many of fastify's files, each in a suite with all its imports and subtests. */
function stitchedFile(corpus) {
  const folder = join(corpus, 'fastify/test');
  let text = "const { describe } = require('node:test')\n";
  for (const name of globSync('*.test.js', { cwd: folder }).sort()) {
    const suite = `describe('${name}', () => {\n${readFileSync(join(folder, name), 'utf8')}})\n`;
    if (text.length < FILE_BYTES && text.length + suite.length < FILE_BYTES * 1.02) text += suite;
  }
  return text;
}

/** Adds a new statement at the top, or takes it away again, which moves every lens. */
const toggleLine = (server, path, round) =>
  round % 2 === 0
    ? server.edit(path, `const added = ${round};\n`, span(at(1)))
    : server.edit(path, '', span(at(1), at(2)));

async function millisecondsOf(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

function medianOf(name, times) {
  const sorted = times.slice(WARM_UP).sort((a, b) => a - b);
  const [least, median, most] = [0, ROUNDS / 2, -1].map((index) => sorted.at(index));
  console.log(
    `  ${name.padEnd(28)} ${median.toFixed(2)} ms (${least.toFixed(2)}-${most.toFixed(2)})`,
  );
  return median;
}

async function measureLenses(server, path, syntax, expect) {
  const text = server.project.read(path);
  const times = { jtr: [], babel: [] };
  const lastLines = new Set();
  let lenses;
  for (let round = 0; round < WARM_UP + ROUNDS; round++) {
    const editAndAsk = async () => {
      toggleLine(server, path, round);
      lenses = await server.lenses(path);
    };
    times.jtr.push(await millisecondsOf(editAndAsk));
    times.babel.push(await millisecondsOf(() => parse(text, syntax)));
    lastLines.add(lenses.at(-1).range.start.line - (round % 2 === 0 ? 1 : 0));
  }
  console.log(`  ${path}: ${(text.length / 1000).toFixed(0)} KB, ${lenses.length} lenses`);
  const jtr = medianOf('edit, then codeLens', times.jtr);
  const share = jtr / medianOf('@babel/parser, warm', times.babel);
  expect(lastLines.size === 1, 'every answer followed its edit');
  expect(share < 0.5, `${share.toFixed(2)} of Babel's time (target: under 0.5)`);
}

async function measureMemory(server, expect) {
  const include = [{ uri: server.uri('small.test.js') }];
  const sizes = [];
  let failed = 0;
  for (let run = 1; run <= RUNS; run++) {
    for (let edit = 0; edit < EDITS / RUNS; edit++) {
      toggleLine(server, 'big.test.js', edit);
      toggleLine(server, 'small.test.js', edit);
      await server.lenses('big.test.js');
    }
    failed += (await server.run({ include })).end.failed;
    server.messages.length = 0;
    if (run % (RUNS / 10) === 0) sizes.push(server.residentMegabytes());
  }
  console.log(`  MB after each tenth: ${sizes.map((size) => size.toFixed(1)).join(' ')}`);
  const growth = sizes.at(-1) - sizes[0];
  expect(failed === RUNS, `each of ${RUNS} runs reported its failure`);
  expect(
    growth < MOST_GROWTH_MEGABYTES,
    `${growth.toFixed(1)} MB of growth over ${EDITS} edits and ${RUNS} runs (target: under ${MOST_GROWTH_MEGABYTES})`,
  );
}

export default async function (expect) {
  const corpus = await toolkitModules('corpus');
  await using project = await createNodeProject({
    'big.test.js': stitchedFile(corpus),
    'zod.test.ts': readFileSync(join(corpus, ZOD_FILE)),
    'small.test.js': testFile(
      "test('a', () => console.log('a'));",
      "test('b', () => assert.equal(1, 2));",
    ),
  });
  await using server = await startServer(project);
  await server.open('big.test.js');
  await server.open('small.test.js');
  await server.open('zod.test.ts');
  const typed = { sourceType: 'module', plugins: ['typescript'] };
  await measureLenses(server, 'zod.test.ts', typed, expect);
  await measureLenses(server, 'big.test.js', { sourceType: 'commonjs' }, expect);
  await server.request('jtr/tree');
  await measureMemory(server, expect);
}
