// A file that cannot be loaded is reported at the place of the mistake, with the compiler's words.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { eventsOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';

/** Puts the text on line 6. */
const onLine6 = (text, head = '') => `${head}\n\n\n\n\n${text}\n`;
const MISTAKE = 'const b = 1 +* 2;';
const REAL_MESSAGE =
  /Unexpected|Expression expected|Cannot find|JSON|expected value|Expected|Failed to load url/;

const manifest = (script, type = 'module') => ({
  'package.json': JSON.stringify({ type, scripts: { test: script } }),
});

/** Each kind gives a test file, what it imports, and the place that its error must have. */
function kindsOf(head, extension, usesRequire) {
  const load = (path) => (usesRequire ? `require('${path}');` : `import '${path}';`);
  const loadJson = usesRequire
    ? load('./data.json')
    : "import data from './data.json' with { type: 'json' }; console.log(data);";
  const file = (name, text) => ({
    [`src/${name}.test.${extension}`]: `${onLine6(text, head)}test('t', () => {});\n`,
  });
  return {
    own: [file('own', MISTAKE), `src/own.test.${extension}:6:14`],
    imported: [
      {
        ...file('imported', load(`./lib.${extension}`)),
        [`src/lib.${extension}`]: onLine6(MISTAKE),
      },
      `src/lib.${extension}:6:14`,
    ],
    unclosed: [
      { [`src/unclosed.test.${extension}`]: onLine6("test('t', () => {", head).trimEnd() },
      `src/unclosed.test.${extension}:6`,
    ],
    missing: [file('missing', load('./gone.js')), `src/missing.test.${extension}:6`],
    json: [
      { ...file('json', loadJson), 'src/data.json': onLine6('  "a": ,\n}', '{') },
      'src/data.json:6',
    ],
  };
}

function assertPlace(error, place) {
  assert.ok(error?.failures?.length, `no failure at ${place}: ${JSON.stringify(error)}`);
  const [{ file, line, column }] = error.failures;
  assert.equal([file, line, column].slice(0, place.split(':').length).join(':'), place);
}

const ALL = 'own imported missing json';
const SYNTAX = 'own imported';
const importing = (name) => `import { test } from '${name}';`;
const vitest = (name, toolkit, kinds) => ({
  name,
  toolkit,
  kinds,
  files: manifest('vitest'),
  head: importing('vitest'),
});
const jest = (name, toolkit, kinds, transformer) => ({
  name,
  toolkit,
  kinds,
  usesRequire: true,
  files: {
    ...manifest('jest -i', 'commonjs'),
    'jest.config.json': JSON.stringify(transformer ? { transform: { '\\.ts$': transformer } } : {}),
    'tsconfig.json': '{ "compilerOptions": { "isolatedModules": true } }',
  },
});
const node = (name, kinds, more) => ({
  name,
  kinds,
  files: manifest('node --test'),
  head: importing('node:test'),
  ...more,
});

const SETUPS = [
  vitest('Vitest 5', 'current', { js: 'imported', ts: 'own' }),
  vitest('Vitest 5, other kinds @full', 'current', {
    js: 'own unclosed missing json',
    ts: 'imported',
  }),
  vitest('Vitest 4 @full', 'middle', { js: `${ALL} unclosed`, ts: SYNTAX }),
  vitest('Vitest 3 @full', 'previous', { js: `${ALL} unclosed`, ts: SYNTAX }),
  vitest('Vitest 2 @full', 'older', { js: `${ALL} unclosed`, ts: SYNTAX }),
  vitest('Vitest 1 @full', 'oldest', { js: `${ALL} unclosed`, ts: SYNTAX }),
  jest('Jest 30 @full', 'current', { js: 'own imported missing' }),
  jest('Jest 29 @full', 'previous', { js: 'imported' }),
  jest('ts-jest @full', 'transformers', { ts: SYNTAX }, 'ts-jest'),
  jest('Jest with SWC @full', 'transformers', { ts: SYNTAX }, '@swc/jest'),
  node('Node 24', { js: 'imported missing' }),
  node('Node 24, other kinds @full', { js: 'own json', ts: SYNTAX }),
  node('Node 20 @full', { js: ALL }, { node: 20 }),
  node(
    'Node with CommonJS @full',
    { cjs: ALL },
    { usesRequire: true, head: "const { test } = require('node:test');" },
  ),
  node(
    'tsx @full',
    { ts: ALL },
    { toolkit: 'current', files: manifest('node --import tsx --test src/*.test.ts') },
  ),
  {
    name: 'Mocha @full',
    toolkit: 'current',
    kinds: { js: ALL },
    files: manifest('mocha src/*.test.js'),
    head: 'const test = it;',
  },
  {
    name: 'Jasmine @full',
    toolkit: 'jasmine-ava',
    kinds: { js: ALL },
    files: manifest('jasmine src/*.test.js'),
    head: 'const test = it;',
  },
  {
    name: 'AVA @full',
    toolkit: 'jasmine-ava',
    kinds: { js: ALL },
    files: manifest('ava --timeout=2m'),
    head: "import test from 'ava';",
  },
  {
    name: 'Rstest @full',
    toolkit: 'current',
    kinds: { ts: ALL },
    files: manifest('rstest'),
    head: importing('@rstest/core'),
  },
  {
    name: 'Playwright @full',
    toolkit: 'current',
    kinds: { ts: 'imported' },
    files: { ...manifest('playwright test'), 'playwright.config.js': 'export default {};' },
    head: importing('@playwright/test'),
  },
  {
    name: 'Bun @full',
    runtimes: ['bun'],
    kinds: { ts: 'own imported missing' },
    files: manifest('bun test'),
    head: importing('bun:test'),
  },
  {
    name: 'Deno @full',
    runtimes: ['deno'],
    kinds: { ts: 'own imported missing' },
    files: { 'deno.json': '{}' },
    head: "Deno.test('first', () => {}); const { test } = Deno;",
  },
];

describe('a file that does not load', sideBySide, () => {
  for (const { name, kinds, files, head = '', usesRequire, ...options } of SETUPS) {
    test(`has its error at the mistake (${name})`, async () => {
      const cases = Object.entries(kinds).flatMap(([extension, names]) =>
        names.split(' ').map((kind) => kindsOf(head, extension, usesRequire)[kind]),
      );
      const all = Object.assign({}, files, ...cases.map(([texts]) => texts));
      await using project = await createProject(all, options);
      const errors = eventsOf(await project.jtr('run', '--json'), 'error');
      for (const [texts, place] of cases) {
        const error = errors.find(({ file }) => file in texts);
        assertPlace(error, place);
        assert.match(error.message.split('\n')[0], REAL_MESSAGE);
      }
    });
  }

  for (const [name, toolkit, script, config] of [
    ['Vitest 5', 'current', 'vitest', 'vitest.config.ts'],
    ['Vitest 3', 'previous', 'vitest', 'vitest.config.ts'],
    ['Jest 30', 'current', 'jest', 'jest.config.cjs'],
  ]) {
    test(`has its place also if it is the config (${name}) @full`, async () => {
      const files = { [config]: onLine6(MISTAKE), 'a.test.js': "test('t', () => {});" };
      await using project = await createProject({ ...manifest(script), ...files }, { toolkit });
      assertPlace(eventsOf(await project.jtr('run', '--json'), 'error')[0], `${config}:6:14`);
    });
  }

  test("is found in a Vitest project's own root, and by import analysis @full", async () => {
    const head = importing('vitest');
    const files = {
      ...manifest('vitest'),
      'vitest.config.js': "export default { test: { projects: ['app'] } };",
      'lib.js': '',
      'app/package.json': '{ "name": "app", "type": "module" }',
      'app/lib.js': onLine6(MISTAKE),
      'app/a.test.js': `${head} import './lib.js'; test('t', () => {});`,
      'app/b.test.js': onLine6("const a = <a>x</a>; test('t', () => {});", head),
    };
    await using project = await createProject(files, { toolkit: 'previous' });
    const errors = eventsOf(await project.jtr('run', '--json'), 'error');
    const errorOf = (path) => errors.find(({ file }) => file === path);
    assertPlace(errorOf('app/a.test.js'), 'app/lib.js:6:14');
    assertPlace(errorOf('app/b.test.js'), 'app/b.test.js:6');
  });

  test('has its line quoted in the terminal, but does not move the failure of a test', async () => {
    const head = "const { test } = require('node:test');";
    await using project = await createProject({
      ...manifest('node --test', 'commonjs'),
      'lib.js': onLine6(MISTAKE),
      'a.test.js': `${head} require('./lib.js'); test('t', () => {});`,
      'b.test.js': `${head}\ntest('t', () => require('./lib.js'));`,
    });
    assert.match((await project.jtr('run', 'a.test.js')).stdout, /6 . const b = 1 \+\* 2;/);
    const [result] = eventsOf(await project.jtr('run', '--json', 'b.test.js'), 'result');
    assertPlace(result, 'b.test.js:2');
    assert.deepEqual(result.failures[0].stack[0], { file: 'lib.js', line: 6, column: 14 });
  });
});
