// Holds jtr's globs to the libraries that the frameworks use, on seeded random patterns.
import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { test } from 'node:test';
import { createProject } from '../lib/project.mjs';
import { toolkitModules } from '../lib/tools.mjs';

const FILES = ['a.js', 'b.test.js', 'ab.spec.ts', '.c.js'].flatMap((name) =>
  ['', 'a/', 'b/', 'a/b/', '.d/', 'a/a/b/'].map((folder) => folder + name),
);
const FOLDERS = ['a', 'b', '*', '**', '**', '{a,b}', '{a,a/b}', '[ab]', '?', '@(a|.d)', '!(a)'];
const DETOURS = ['.', '', 'a/..'];
const STEMS = [
  '*',
  '*',
  'a',
  '?',
  '[ab]*',
  '[^a]*',
  '{a,b.test}',
  '*.+(test|spec)',
  '?(*.)test',
  '.*',
];
const ENDINGS = ['.js', '.{js,ts}', '.[jt]s', '.?s', '.(js|ts)', '.*', '.[jt]s?(x)'];
const PATTERN_COUNT = 150;

function randomPatterns(seed, folders) {
  const below = (limit) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return (seed >>> 8) % limit;
  };
  const oneOf = (list) => list[below(list.length)];
  return Array.from({ length: PATTERN_COUNT }, () => {
    const path = Array.from({ length: below(4) }, () => oneOf(folders));
    return ['.', ...path, oneOf(STEMS) + oneOf(ENDINGS)].join('/');
  });
}

/** Gives each pattern a package of its own, and compares one listing with `expectedIn`. */
async function compare(patterns, configOf, expectedIn) {
  const files = patterns.flatMap((pattern, n) => [
    ...Object.entries(configOf(pattern)).map(([name, text]) => [`${n}/${name}`, text]),
    ...FILES.map((name) => [`${n}/${name}`, "test('t', () => {});"]),
  ]);
  await using project = await createProject(Object.fromEntries(files));
  const listed = (await project.jtr('list', '--json')).lines.map(({ file }) => file);
  const filesOf = (n) =>
    listed.filter((file) => file.startsWith(`${n}/`)).map((file) => file.slice(`${n}/`.length));
  const table = (of) => Object.fromEntries(patterns.map((pattern, n) => [pattern, of(n).sort()]));
  const expected = table((n) => expectedIn(patterns[n], project.path(String(n))));
  assert.ok(Object.values(expected).filter((found) => found.length > 0).length > PATTERN_COUNT / 3);
  assert.deepEqual(table(filesOf), expected);
}

const library = async (name) => createRequire(join(await toolkitModules('current'), 'a.js'))(name);

test("Vitest's patterns find what tinyglobby finds", async () => {
  const { globSync } = await library('tinyglobby');
  await compare(
    randomPatterns(1, [...FOLDERS, ...DETOURS]),
    (pattern) => ({
      'vitest.config.mjs': `export default { test: { globals: true, include: ['${pattern}'] } };`,
    }),
    (pattern, cwd) => globSync(pattern, { cwd, dot: true, expandDirectories: false }),
  );
});

test("Jest's patterns match what picomatch matches", async () => {
  const picomatch = await library('picomatch');
  await compare(
    randomPatterns(2, FOLDERS).map((pattern) => pattern.replace('.', '<rootDir>')),
    (pattern) => ({ 'jest.config.json': { testMatch: [pattern] } }),
    (pattern, root) => {
      const matches = picomatch(pattern.replace('<rootDir>', root), { dot: true });
      return FILES.filter((name) => matches(`${root}/${name}`));
    },
  );
});
