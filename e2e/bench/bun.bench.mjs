// `jtr run` beside `bun test`, which is fast enough to show all that jtr adds.
import assert from 'node:assert/strict';
import { closeSync, openSync } from 'node:fs';
import { createProject } from '../lib/project.mjs';
import { jtrPath } from '../lib/tools.mjs';
import { printTiming, timeInterleaved } from './timing.mjs';

const HEAD = "import { expect, test } from 'bun:test';\n";
const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const adds = (n) => `test('adds one to ${n}', () => {\n  expect(${n} + 1).toBe(${n + 1});\n});\n`;
const loop = "for (let n = 0; n < 20000; n++) test('is ' + n, () => {\n  expect(n).toBe(n);\n});\n";
const fileOf = (count) => HEAD + times(count, adds).join('');

const CASES = [
  { name: 'One test', tests: 1, most: 2, rounds: 21, files: { 'a.test.js': fileOf(1) } },
  {
    name: 'One of 100',
    tests: 1,
    most: 2,
    rounds: 21,
    files: { 'a.test.js': fileOf(100) },
    own: ['./a.test.js', '-t', '^adds one to 0$'],
    picked: ['a.test.js:2'],
  },
  {
    name: '200 files of 100',
    tests: 20000,
    most: 1.5,
    rounds: 5,
    files: Object.fromEntries(times(200, (n) => [`${n}.test.js`, fileOf(100)])),
  },
  {
    name: 'A loop of 20,000',
    tests: 20000,
    most: 1.5,
    rounds: 5,
    files: { 'a.test.js': HEAD + loop },
  },
];

export default async function (expect) {
  for (const { name, tests, most, rounds, files, own = [], picked = [] } of CASES) {
    await using project = await createProject(
      { 'package.json': { scripts: { test: 'bun test' } }, ...files },
      { runtimes: ['bun'] },
    );
    // Bun's report goes to stderr, and is written to a file as jtr's is.
    const stderr = openSync(`${project.home}/stderr`, 'w');
    const commands = [
      ['bun', 'test', ...own],
      [jtrPath, 'run', ...picked],
    ].map((argv) => ({ argv, cwd: project.root, env: project.env, stderr }));
    const [direct, jtr] = timeInterleaved(commands, rounds);
    closeSync(stderr);
    assert.match(jtr.stdout.replaceAll(',', ''), new RegExp(`\\b${tests} passed`));
    printTiming(`${name}, bun test`, { ...direct, megabytes: undefined });
    printTiming(`${name}, jtr run`, { ...jtr, megabytes: undefined });
    const ratio = jtr.ms / direct.ms;
    expect(ratio <= most, `${ratio.toFixed(2)} times as long (target: ${most})`);
  }
}
