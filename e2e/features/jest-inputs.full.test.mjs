// What Jest's test files use is recorded, so that `--cached` runs exactly those that an edit can break.
import assert from 'node:assert/strict';
import { cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { eventsOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';
import { startWarmServer } from '../lib/warm.mjs';

const ONE = 'module.exports = 1;';
const TWO = 'module.exports = 2;';
const textOf = (path) => `require('node:fs').readFileSync(${path}, 'utf8')`;
const environment = (members) =>
  `module.exports = class extends require('jest-environment-node').TestEnvironment { ${members} };`;

// A case is a test file that expects `value` to be 1, after `head`. Its `edit` to the `files`, where
// null removes one, or its variables in `env` make it fail, and so do the cases named in `also`.

const SANDBOX = {
  computed: {
    value: "require(['./parts', 'computed'].join('/'))",
    files: { 'parts/computed.js': ONE },
    edit: { 'parts/computed.js': TWO },
    also: ['again'],
  },
  again: { value: "(jest.resetModules(), require('./parts/computed'))" },
  json: {
    value: "require('./parts/data.json')",
    files: { 'parts/data.json': '1' },
    edit: { 'parts/data.json': '2' },
  },
  optional: {
    value: "(() => { try { return require('./parts/optional'); } catch { return 1; } })()",
    edit: { 'parts/optional.js': TWO },
  },
  entry: {
    value: "require('./parts/entry')",
    files: { 'parts/entry/package.json': { main: 'lib.js' }, 'parts/entry/lib.js': ONE },
    edit: { 'parts/entry.js': TWO },
  },
  replaced: {
    head: "jest.mock('./parts/replaced', () => 1);",
    value: "require('./parts/replaced')",
    files: { 'parts/replaced.js': TWO },
    edit: { 'parts/replaced.js': null },
  },
  automock: {
    head: "jest.mock('./parts/automock');",
    value: "require('./parts/automock').count",
    files: { 'parts/automock.js': 'exports.count = 1;' },
    edit: { 'parts/__mocks__/automock.js': 'exports.count = 2;' },
  },
  packageMock: {
    value: "require('outer')",
    files: {
      'node_modules/outer/index.js': "module.exports = require('inner');",
      'node_modules/inner/index.js': ONE,
    },
    edit: { 'deep/__mocks__/inner.js': TWO },
  },
  builtinMock: {
    head: "jest.mock('punycode');",
    value: "require('punycode').count ?? 1",
    edit: { '__mocks__/punycode.js': 'exports.count = 2;' },
  },
  mapped: {
    value: "require('settings')",
    files: { 'mapped/default.js': ONE },
    edit: { 'mapped/local.js': TWO },
  },
  data: {
    head: "const read = jest.requireActual('node:fs').promises.readFile; jest.mock('node:fs');",
    value: "await read('data.txt', 'utf8')",
    files: { 'data.txt': '1' },
    edit: { 'data.txt': '2' },
  },
  folder: {
    value: "require('graceful-fs').readdirSync('folder').length",
    files: { 'folder/a.txt': '' },
    edit: { 'folder/b.txt': '' },
  },
  variable: { value: 'process.env.OF_TEST ?? 1', env: { OF_TEST: '2' } },
  child: {
    value: "require('node:child_process').execFileSync(process.execPath, ['child.js']).toString()",
    files: { 'child.js': `process.stdout.write(${textOf("'child.txt'")});`, 'child.txt': '1' },
    edit: { 'child.txt': '2' },
  },
  snapshot: {
    value: "(expect('a').toMatchSnapshot(), 1)",
    files: {
      '__snapshots__/snapshot.test.js.snap':
        '// Jest Snapshot v1, LINK\n\nexports[`it 1`] = `"a"`;\n',
    },
    edit: {
      '__snapshots__/snapshot.test.js.snap':
        '// Jest Snapshot v1, LINK\n\nexports[`it 1`] = `"b"`;\n',
    },
  },
  docblock: {
    head: '/** @jest-environment ./environment.js */',
    value: 'fromEnvironment',
    files: {
      'environment.js': `let kept; ${environment(`constructor(...args) {
        super(...args);
        kept ??= ${textOf("'environment.txt'")};
        this.global.fromEnvironment = this.global.process.env.OF_ENVIRONMENT ?? kept;
      }`)}`,
      'environment.txt': '1',
    },
    edit: { 'environment.txt': '2' },
    env: { OF_ENVIRONMENT: '2' },
    also: ['docblockAgain'],
  },
  docblockAgain: { head: '/** @jest-environment ./environment.js */', value: 'fromEnvironment' },
};

/** Every test depends on these. */
const SHARED = {
  files: {
    'jest.config.js': `module.exports = {
      globals: { fromConfig: process.env.OF_CONFIG ?? require('./parts/config') },
      globalSetup: './global.js',
      setupFiles: ['./setup.js'],
      snapshotSerializers: ['./serializer.js'],
      reporters: ['./reporter.js'],
      resolver: './resolver.js',
      moduleNameMapper: { '^settings$': ['<rootDir>/mapped/local', '<rootDir>/mapped/default'] },
    };`,
    'parts/config.js': ONE,
    'global.js': `module.exports = () => { process.env.FROM_GLOBAL = ${textOf("'global.txt'")}; };`,
    'global.txt': '1',
    'setup.js': 'global.fromSetup = 1;',
    'serializer.js': 'module.exports = { test: () => false };',
    'reporter.js': 'module.exports = class {};',
    'resolver.js': `let aliases;
      module.exports = (name, options) => {
        aliases ??= JSON.parse(${textOf("__dirname + '/aliases.json'")});
        try {
          if (aliases[name]) return options.defaultResolver(aliases[name], options);
        } catch {}
        return options.defaultResolver(name, options);
      };`,
    'aliases.json': { './parts/entry': './preferred' },
  },
  edits: [
    'parts/config.js',
    'global.js',
    'global.txt',
    'setup.js',
    'serializer.js',
    'reporter.js',
    'aliases.json',
    'preferred.js',
    'babel.config.json',
  ],
};

const fileOf = (name, { extension = 'js' }) => `${name}.test.${extension}`;

async function createCases(cases, files, options) {
  const tests = Object.entries({ ...cases, bystander: { value: '1' } }).map(([name, one]) => [
    fileOf(name, one),
    `${one.head ?? ''}\ntest('it', async () => { expect(Number(${one.value})).toBe(1); });`,
  ]);
  const project = await createProject(
    Object.assign(
      { 'package.json': { scripts: { test: `jest ${options.flags ?? ''}` } } },
      Object.fromEntries(tests),
      ...Object.values(cases).map((one) => one.files),
      files,
    ),
    options,
  );
  project.env.TMPDIR = project.home; // for Jest's cache
  const link =
    options.toolkit === 'previous'
      ? 'https://goo.gl/fbAQLP'
      : 'https://jestjs.io/docs/snapshot-testing';
  /** Returns the edit that undoes it. */
  project.edit = (edit = {}) => {
    const undo = {};
    for (const [path, text] of Object.entries(edit)) {
      undo[path] = existsSync(project.path(path)) ? project.read(path) : null;
      if (text === null) rmSync(project.path(path));
      else project.write({ [path]: text.replace('LINK', link) });
    }
    return undo;
  };
  project.edit(cases.snapshot?.files);
  project.tests = tests.map(([path]) => path).sort();
  return project;
}

/** The files that `--cached` would run, with the reasons. */
async function wouldRun(project, options = {}) {
  const run = await project.jtr('run', '--cached', '--dry-run', '--json', options);
  const picks = eventsOf(run, 'picked');
  const reasons = picks.map(({ file, reason }) => `${file}: ${reason}`).join('\n');
  return { files: picks.map(({ file }) => file).sort(), reasons };
}

async function assertRuns(project, expected, { edit, ...options } = {}) {
  const undo = project.edit(edit);
  const { files, reasons } = await wouldRun(project, options);
  assert.deepEqual(files, [...expected].sort(), `${JSON.stringify([edit, options])}\n${reasons}`);
  project.edit(undo);
}

async function assertPasses(project, ...args) {
  const run = await project.jtr('run', ...args);
  assert.equal(run.code, 0, run.stdout + run.stderr);
  await assertRuns(project, []);
}

/** Each case's change must bring back its files, and no others. */
async function assertEachPicks(project, cases) {
  for (const [name, { edit, env, also = [] }] of Object.entries(cases)) {
    const expected = [name, ...also].map((one) => fileOf(one, cases[one]));
    if (edit) await assertRuns(project, expected, { edit });
    if (env) await assertRuns(project, expected, { env });
  }
}

/** All the changes together must really fail every case. */
async function assertAllBreak(project, cases) {
  for (const { edit } of Object.values(cases)) project.edit(edit);
  const env = Object.assign({}, ...Object.values(cases).map((one) => one.env));
  const run = await project.jtr('run', '--cached', '--json', { env });
  const passed = eventsOf(run, 'result').filter(({ status }) => status === 'passed');
  assert.deepEqual(
    passed.map(({ file, cached }) => [file, cached]),
    [['bystander.test.js', true]],
  );
}

describe("Jest's recordings", sideBySide, () => {
  for (const [name, options] of Object.entries({
    'in band': { toolkit: 'current', flags: '-i' },
    'in threads': { toolkit: 'current', flags: '-w2 --workerThreads' },
    'in workers of Jest 29': { toolkit: 'previous', node: 20, flags: '-w2' },
  })) {
    test(`hold what each file used ${name}`, async () => {
      await using project = await createCases(SANDBOX, SHARED.files, options);
      await assertPasses(project);
      await assertEachPicks(project, SANDBOX);
      for (const path of SHARED.edits)
        await assertRuns(project, project.tests, { edit: { [path]: '{}' } });
      await assertRuns(project, project.tests, { env: { OF_CONFIG: '2' } });
      await assertRuns(project, [], { edit: { 'parts/replaced.js': ONE, 'parts/util.js': ONE } });

      const copy = join(project.home, 'elsewhere', 'copy');
      cpSync(project.root, copy, { recursive: true, verbatimSymlinks: true });
      const env = { TERM: 'dumb', COLORTERM: 'truecolor', BUILD_ID: '7', GITHUB_RUN_ID: '7' };
      await assertRuns(project, [], { cwd: '../elsewhere/copy', env });
      if (name === 'in band') await assertAllBreak(project, SANDBOX);
    });
  }

  for (const toolkit of ['current', 'previous']) {
    test(`hold what ES modules import, for each project (${toolkit})`, async () => {
      const cases = {
        imported: {
          extension: 'mjs',
          head: "import value from './parts/imported.mjs';",
          value: 'value',
          files: { 'parts/imported.mjs': 'export default 1;' },
          edit: { 'parts/imported.mjs': 'export default 2;' },
        },
        optional: {
          extension: 'mjs',
          value: "await import('./parts/optional.mjs').then((found) => found.default, () => 1)",
          edit: { 'parts/optional.mjs': 'export default 2;' },
        },
        both: {
          extension: 'cjs',
          value: "require('target')",
          files: { 'parts/first.js': ONE, 'parts/second.js': ONE },
          edit: { 'parts/second.js': TWO },
        },
      };
      const projects = [
        ['first', '*.test.*'],
        ['second', 'both.test.*'],
      ].map(([name, pattern]) => ({
        displayName: name,
        testMatch: [`<rootDir>/${pattern}`],
        moduleNameMapper: { '^target$': `<rootDir>/parts/${name}.js` },
      }));
      const files = { 'jest.config.json': { projects } };
      await using project = await createCases(cases, files, { toolkit, flags: '-i' });
      project.env.NODE_OPTIONS = '--experimental-vm-modules';
      await assertPasses(project);
      await assertEachPicks(project, cases);
      await assertRuns(project, ['both.test.cjs'], { edit: { 'parts/first.js': TWO } });
    });
  }

  test("hold what a macro or a plugin read, also on a hit in Jest's cache", async () => {
    const inlining = (path) =>
      `const inline = require('./inline.macro'); module.exports = inline('${path}');`;
    const cases = {
      macro: {
        value: "require('./a')",
        files: { 'a.js': inlining('./a.txt'), 'a.txt': '1', 'b.js': inlining('./a.txt') },
        edit: { 'a.txt': '2' },
        also: ['sameModule', 'sameFile'],
      },
      sameModule: { value: "require('./a')" },
      sameFile: { value: "require('./b')" },
      other: {
        value: "require('./c')",
        files: { 'c.js': inlining('./c.txt'), 'c.txt': '1' },
        edit: { 'c.txt': '2' },
      },
    };
    const files = {
      'babel.config.json': { plugins: ['macros', './plugin.js'] },
      'inline.macro.js': `const texts = {};
        module.exports = require('babel-plugin-macros').createMacro(({ references, babel }) => {
          for (const { parentPath } of references.default) {
            const path = parentPath.node.arguments[0].value;
            parentPath.replaceWith(babel.types.stringLiteral((texts[path] ??= ${textOf('path')})));
          }
        });`,
      'plugin.js': `module.exports = () => {
        require('node:fs').statSync('c.js');
        const value = process.env.OF_PLUGIN ?? ${textOf("'plugin.txt'")};
        return { visitor: { NumericLiteral({ node }) { if (value !== '1') node.value = Math.random(); } } };
      };`,
      'plugin.txt': '1',
    };
    await using project = await createCases(cases, files, { toolkit: 'transformers', flags: '-i' });
    for (const _ of ['a miss', 'a hit']) {
      rmSync(project.env.JTR_CACHE_DIR, { recursive: true, force: true });
      await assertPasses(project);
      await assertEachPicks(project, cases);
      await assertRuns(project, ['other.test.js'], { edit: { 'c.js': TWO } });
      await assertRuns(project, project.tests, { edit: { 'plugin.txt': '2' } });
      await assertRuns(project, project.tests, { env: { OF_PLUGIN: '2' } });
    }
    await assertAllBreak(project, cases);
  });

  test('hold the types that ts-jest checks, for the tests that need them', async () => {
    const typed = (name) => ({
      extension: 'ts',
      head: `import { value } from './${name}';`,
      value: 'value',
      files: {
        [`${name}.ts`]: `import type { Count } from '@/${name}'; export const value: Count = 1;`,
        [`types/${name}.ts`]: `export type { Count } from './${name}-count';`,
        [`types/${name}-count.ts`]: 'export type Count = number;',
      },
      edit: { [`types/${name}-count.ts`]: 'export type Count = string;' },
    });
    const cases = { first: typed('first'), second: typed('second') };
    const files = {
      'jest.config.json': { preset: 'ts-jest' },
      'tsconfig.json': {
        compilerOptions: { lib: ['es2020'], types: [], paths: { '@/*': ['./types/*'] } },
      },
      'globals.d.ts': "declare const test: import('./types/declare').Test, expect: any;",
      'types/declare.ts': 'export type Test = Function;',
    };
    await using project = await createCases(cases, files, { toolkit: 'transformers', flags: '-i' });
    for (const _ of ['a miss', 'a hit']) {
      rmSync(project.env.JTR_CACHE_DIR, { recursive: true, force: true });
      await assertPasses(project);
      await assertEachPicks(project, cases);
      for (const path of ['globals.d.ts', 'types/declare.ts'])
        await assertRuns(project, project.tests, { edit: { [path]: 'export {};' } });
      const declares = 'export type Count = number; declare global { const test: 1; }';
      await assertRuns(project, project.tests, { edit: { 'types/first-count.ts': declares } });
    }
    await assertAllBreak(project, cases);
  });

  test('hold the config that SWC finds by itself', async () => {
    const cases = {
      nested: {
        value: "require('./nested/value')",
        files: { 'nested/value.js': 'module.exports = globalThis.VALUE ?? (typeof X, 1);' },
        edit: { 'nested/.swcrc': '{ "jsc": { "parser": { "syntax": "none" } } }' },
      },
    };
    const files = { 'jest.config.json': { transform: { '\\.js$': '@swc/jest' } } };
    await using project = await createCases(cases, files, { toolkit: 'transformers', flags: '-i' });
    await assertPasses(project);
    await assertEachPicks(project, cases);
    await assertAllBreak(project, cases);
  });

  test('are made by a warm runner, which stays warm', async () => {
    const { computed, again, data, docblock, docblockAgain } = SANDBOX;
    const cases = { computed, again, data, docblock, docblockAgain };
    const options = { toolkit: 'current', flags: '-i' };
    await using project = await createCases(cases, SHARED.files, options);
    await using server = await startWarmServer(project);
    await server.again('bystander.test.js');
    for (const path of project.tests) await server.runner(path);
    await assertRuns(project, []);
    await assertEachPicks(project, cases);
    for (const path of ['parts/config.js', 'global.txt', 'aliases.json'])
      await assertRuns(project, project.tests, { edit: { [path]: '{}' } });
  });

  test('leave out the sources that only a report on coverage reads', async () => {
    const cases = { computed: SANDBOX.computed, again: SANDBOX.again };
    const config = { collectCoverage: true, collectCoverageFrom: ['parts/*.js'] };
    const files = { 'jest.config.json': config, 'parts/unused.js': ONE, '.gitignore': 'coverage' };
    await using project = await createCases(cases, files, { toolkit: 'current', flags: '-i' });
    await assertPasses(project);
    await assertEachPicks(project, cases);
    await assertRuns(project, [], { edit: { 'parts/unused.js': TWO } });
  });

  test("are incomplete where the config's name filter left a test out", async () => {
    const cases = { filtered: { head: "test('other', () => {});", value: '1' } };
    const files = { 'jest.config.json': { testNamePattern: '^it$' } };
    await using project = await createCases(cases, files, { toolkit: 'previous', flags: '-i' });
    assert.equal((await project.jtr('run')).code, 0);
    await assertRuns(project, ['filtered.test.js']);
  });

  test('are incomplete where a file used what cannot be followed', async () => {
    const cases = {
      shell: { value: "require('node:child_process').execSync('echo 1').toString()" },
      native: { value: "require('@swc/core') && 1" },
      linted: { extension: 'json', value: '1' },
    };
    const files = {
      'jest.config.json': {
        projects: [{}, { runner: './runner.js', testMatch: ['**/*.test.json'] }],
      },
      'runner.js': `module.exports = class {
        async runTests(tests, _, onStart, onResult) {
          for (const test of tests) {
            await onStart(test);
            const result = require('@jest/test-result').createEmptyTestResult();
            const testResults = [{ title: 'lints', ancestorTitles: [], status: 'passed' }];
            await onResult(test, { ...result, testFilePath: test.path, testResults });
          }
        }
      };`,
    };
    await using project = await createCases(cases, files, { toolkit: 'transformers', flags: '-i' });
    assert.equal((await project.jtr('run')).code, 0);
    const results = eventsOf(await project.jtr('run', '--cached', '--json'), 'result');
    assert.deepEqual(Object.fromEntries(results.map(({ file, cached }) => [file, !!cached])), {
      'bystander.test.js': true,
      'linted.test.json': false,
      'native.test.js': false,
      'shell.test.js': false,
    });
  });
});
