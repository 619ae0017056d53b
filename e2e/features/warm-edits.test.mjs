// After any edit, a warm runner sees what a cold one would.
import assert from 'node:assert/strict';
import {
  cpSync,
  existsSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { describe, test } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import { sideBySide } from '../lib/project.mjs';
import { createRunProject } from '../lib/running.mjs';
import { verdictsOf } from '../lib/server.mjs';
import { startWarmServer, warmVariants } from '../lib/warm.mjs';

const snapshot = (text) => `exports[\`snapshot 1\`] = \`"${text}"\`;\n`;
const installed = (text) => `exports.value = '${text}';`;
const replacer = (text) =>
  `module.exports = () => ({ name: 'x', visitor: { StringLiteral({ node }) { if (node.value === 'BABEL') node.value = '${text}'; } } });`;

// Each file exports or sets a value, which the test hands over as it sees it.
const PROJECTS = {
  jest: {
    module: (text) => `exports.value = '${text}';`,
    head: "jest.mock('./mocked');",
    load: (name) => `require('${name}').value`,
    extra: "babel: 'BABEL', transformed: require('./x.txt'),",
    setup: (text) => `globalThis.fromSetup = '${text}';`,
    globalSetup: (text) =>
      `let runs = 0; module.exports = () => { process.env.GLOBAL = (process.env.GLOBAL ?? '') + '${text}' + runs++; };`,
    snapshotHead: '// Jest Snapshot v1, https://goo.gl/fbAQLP\n\n',
    configFile: 'jest.config.js',
    config: (
      text,
    ) => `process.env.DOT = require('node:fs').readFileSync(__dirname + '/.env', 'utf8').split('=')[1];
      module.exports = { globals: { fromConfig: '${text}', fromBase: require('./base').value }, cache: false,
        cacheDirectory: '<rootDir>/../jest-cache', setupFiles: ['./setup'], globalSetup: './global.js',
        transform: { 'txt$': './transformer.js', '\\\\.js$': 'babel-jest' } };`,
    files: {
      '.babelrc': { plugins: ['./plugin.js'] },
      'plugin.js': replacer('old'),
      'other-plugin.js': replacer('new'),
      'transformer.js': "exports.process = () => ({ code: 'module.exports = `old`' });",
      'x.txt': '',
    },
    restarts: [
      ['babel', { 'plugin.js': replacer('edited') }, 'edited'],
      ['babel', { '.babelrc': { plugins: ['./other-plugin.js'] } }],
      [
        'transformed',
        { 'transformer.js': "exports.process = () => ({ code: 'module.exports = `new`' });" },
      ],
    ],
  },
  vitest: {
    module: (text) => `export const value = '${text}';`,
    head: "import { vi } from 'vitest'; vi.mock('./mocked');",
    load: (name) => `(await import('${name}')).value`,
    extra:
      "typescript: (await import('./fields.ts')).value, transformed: (await import('./x.txt')).default,",
    setup: (text) =>
      `globalThis.fromSetup = '${text}'; process.env.DOT = import.meta.env.VITE_DOT;`,
    globalSetup: (text) =>
      `let runs = 0; export default () => { process.env.GLOBAL = (process.env.GLOBAL ?? '') + '${text}' + runs++; };`,
    snapshotHead: '// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html\n\n',
    configFile: 'vitest.config.js',
    config: (text) => `import { value } from './base'; import plugin from 'plugin';
      export default { plugins: [plugin], define: { fromConfig: '"${text}"', fromBase: JSON.stringify(value) },
        test: { setupFiles: ['./setup'], globalSetup: './global.js' } };`,
    files: {
      'tsconfig.json': { extends: './tsconfig.base.json' },
      'tsconfig.base.json': { compilerOptions: { useDefineForClassFields: false } },
      'fields.ts': "class A { a?: number } export const value = 'a' in new A() ? 'new' : 'old';",
      'node_modules/plugin/package.json': { name: 'plugin' },
      'node_modules/plugin/index.js':
        "module.exports = { name: 'x', enforce: 'pre', load: (id) => id.endsWith('.txt') ? 'export default `old`' : null };",
      'x.txt': '',
    },
    restarts: [
      [
        'typescript',
        { 'tsconfig.base.json': { compilerOptions: { useDefineForClassFields: true } } },
      ],
      [
        'transformed',
        {
          'node_modules/plugin/index.js':
            "module.exports = { name: 'x', enforce: 'pre', load: (id) => id.endsWith('.txt') ? 'export default `new`' : null };",
        },
      ],
    ],
  },
};

function filesOf(kind) {
  const { module, load } = kind;
  const seen = `own: 'old', deep: ${load('./near')}, mock: ${load('./mocked')}, shadow: ${load('./folder')},
    installed: ${load('dependency')}, mapped: ${load('#mapped')}, config: fromConfig, base: fromBase,
    setup: fromSetup, global: process.env.GLOBAL, dot: process.env.DOT, ${kind.extra}`;
  return {
    'a.test.js': `${kind.head}
      it('looks', async () => ran(JSON.stringify({ ${seen} })));
      it('snapshot', () => expect('old').toMatchSnapshot());`,
    '__snapshots__/a.test.js.snap': kind.snapshotHead + snapshot('old'),
    'near.js': module('').startsWith('export ')
      ? "export * from './deep';"
      : "module.exports = require('./deep');",
    'deep.js': module('old'),
    'mocked.js': module('real'),
    'folder/index.js': module('old'),
    'old.js': module('old'),
    'new.js': module('new'),
    'node_modules/dependency/package.json': { name: 'dependency' },
    'node_modules/dependency/index.js': installed('old'),
    [kind.configFile]: kind.config('old'),
    'base/index.js': module('old'),
    'setup/index.js': kind.setup('old'),
    'global.js': kind.globalSetup('old'),
    '.env': 'VITE_DOT=old',
    'ran.log': '',
    ...kind.files,
  };
}

/** Each is what changes, the files to write (null deletes), and the new value if not `new`. */
function editsOf(kind, project) {
  const { module } = kind;
  const manifest = JSON.parse(project.read('package.json'));
  const inPlace = [
    ['own', { 'a.test.js': project.read('a.test.js').replace("own: 'old'", "own: 'new'") }],
    ['deep', { 'deep.js': module('new') }],
    ['mock', { '__mocks__/mocked.js': module('new') }],
    ['mock', { '__mocks__/mocked.js': module('two') }, 'two'],
    ['shadow', { 'folder.js': module('new') }],
    ['shadow', { 'folder.js': null }, 'old'],
    ['installed', { 'node_modules/dependency/index.js': installed('new') }],
    ['setup', { 'setup/index.js': kind.setup('new') }],
  ];
  const restarts = [
    ['base', { 'base/index.js': module('new') }],
    ['dot', { '.env': 'VITE_DOT=new' }],
    ['config', { [kind.configFile]: kind.config('new') }],
    ['base', { 'base.js': module('two') }, 'two'],
    ['setup', { 'setup.js': kind.setup('two') }, 'two'],
    ['global', { 'global.js': kind.globalSetup('new') }, 'new0'],
    ['mapped', { 'package.json': { ...manifest, imports: { '#mapped': './new.js' } } }],
    [
      'installed',
      {
        'node_modules/dependency/package.json': { main: 'two.js' },
        'node_modules/dependency/two.js': installed('two'),
      },
      'two',
    ],
    ...kind.restarts,
  ];
  return { inPlace, restarts };
}

/** Keeps each file's time, as a quick second save does on a coarse clock. */
function applyEdit(project, files) {
  for (const [name, text] of Object.entries(files)) {
    const path = project.path(name);
    const old = statSync(path, { throwIfNoEntry: false });
    if (text === null) rmSync(path);
    else project.write({ [name]: text });
    if (old && text !== null) utimesSync(path, old.atime, old.mtimeMs / 1000);
  }
}

describe('edits under a warm runner', sideBySide, () => {
  for (const variant of warmVariants) {
    test(`${variant.name}${variant.framework === 'vitest' ? ' @full' : ''}`, async () => {
      const kind = PROJECTS[variant.framework];
      await using project = await createRunProject(variant, filesOf(kind));
      const manifest = JSON.parse(project.read('package.json'));
      project.write({ 'package.json': { ...manifest, imports: { '#mapped': './old.js' } } });
      await using server = await startWarmServer(project);
      const seen = () => JSON.parse(project.takeRan()[0] ?? '{}');

      const first = await server.again();
      assert.deepEqual(
        first.verdicts,
        ['passed looks', 'passed snapshot'],
        JSON.stringify(first.events),
      );
      const expected = seen();
      const { inPlace, restarts } = editsOf(kind, project);
      // Each restart costs a cold start.
      const all = variant.isNewest || process.env.JTR_EVERY_EDIT;
      for (const edit of [...inPlace, ...restarts.slice(0, all ? undefined : 1)]) {
        const [key, files, value = 'new'] = edit;
        const about = `${key}, after ${Object.keys(files)}`;
        assert.notEqual(expected[key], value, about);
        applyEdit(project, files);
        const { log, isWarm } = await server.again();
        assert.deepEqual(seen(), Object.assign(expected, { [key]: value }), `${about}\n${log}`);
        // Vitest 3 lists the root for a workspace file.
        const mayRestart = restarts.includes(edit) || log.includes(`${project.root} changed`);
        // A runner that had ended for another reason would prove nothing.
        assert.ok(isWarm || (mayRestart && /: \S+ changed/.test(log)), `${about}\n${log}`);
      }

      project.write({
        '__snapshots__/a.test.js.snap': kind.snapshotHead + snapshot('new'),
        'b.test.js': `${project.read('a.test.js').split('\n')[0]}\nit('fails', () => assert.equal(1, 2));\nit('passes', () => {});`,
      });
      assert.deepEqual((await server.again()).verdicts, ['failed snapshot', 'passed looks']);
      assert.deepEqual(seen(), expected);
      const lineOfFailure = ({ events }) =>
        events.find(({ failures }) => failures?.length).failures[0];
      const before = lineOfFailure(await server.again('b.test.js'));
      project.write({ 'b.test.js': project.read('b.test.js').replace('\n', '\n\n\n') });
      const after = lineOfFailure(await server.again('b.test.js'));
      assert.deepEqual([before.range.start.line, after.range.start.line], [1, 3]);
      const one = await server.again('b.test.js', { line: 4 });
      assert.deepEqual([one.verdicts, one.isWarm], [['passed passes'], true]);

      const warm = await server.again('.');
      assert.deepEqual([seen(), warm.isWarm], [expected, true]);
      assert.deepEqual(warm.verdicts, verdictsOf((await project.jtr('run', '--json')).lines));
      assert.deepEqual(seen(), expected);
      applyEdit(project, { 'deep.js': null });
      assert.ok((await server.again()).verdicts.includes('failed looks'));
    });
  }
});

describe('what Vitest keeps', sideBySide, () => {
  const vitests = warmVariants.filter(({ framework }) => framework === 'vitest');

  // The oldest Node and the newest read their modules in different ways.
  for (const variant of [vitests[0], vitests.at(-1)]) {
    test(`${variant.name}: a worker that waits, after an edit to a package that it alone loads`, async () => {
      await using project = await createRunProject(variant, {
        'vitest.config.js': "export default { test: { environment: 'happy-dom' } };",
        'a.test.js': "it('a', () => assert.equal(globalThis.fromDom, 'old'));",
        'node_modules/happy-dom/package.json': { type: 'module', main: 'index.js' },
        'node_modules/happy-dom/part.cjs': installed('old'),
        'node_modules/happy-dom/index.js': `import fs from 'node:fs'; import part from './part.cjs';
          globalThis.fromDom = part.value;
          fs.appendFileSync(process.env.RAN + '.loads', process.pid + '\\n');
          export class Window { happyDOM = { cancelAsync() {} }; close() {}
            constructor() { for (const key of Object.getOwnPropertyNames(globalThis))
              if (/^([A-Z]|performance)/.test(key)) this[key] = globalThis[key]; } }`,
      });
      // It finds the package from its own real place.
      const vitest = realpathSync(project.path('node_modules/vitest'));
      rmSync(project.path('node_modules/vitest'));
      cpSync(vitest, project.path('node_modules/vitest'), { recursive: true });
      project.env.RAN = project.path('../ran');
      await using server = await startWarmServer(project);
      const first = await server.again();
      assert.deepEqual(first.verdicts, ['passed a'], JSON.stringify(first.events));
      const second = await server.again();
      assert.deepEqual([second.verdicts, second.isWarm], [['passed a'], true]);
      assert.doesNotMatch(second.log, /replaces/);

      const isAlive = (pid) => existsSync(`/proc/${pid}`);
      while (!project.read('../ran.loads').trim().split('\n').some(isAlive)) await delay(20);
      applyEdit(project, { 'node_modules/happy-dom/part.cjs': installed('new') });
      const { verdicts, log } = await server.again();
      assert.deepEqual(verdicts, ['failed a']);
      assert.match(log, /replaces a worker: \S+part\.cjs changed/);
    });
  }

  for (const variant of vitests.slice(1)) {
    test(`${variant.name}: modules on disk, after edits to what they were made with`, async () => {
      const { module } = PROJECTS.vitest;
      const paths = (name) => ({ compilerOptions: { paths: { '@mapped': [`./${name}.js`] } } });
      const plugin = (text) => `import fs from 'node:fs';
        export default { name: 'x', transform(code, id) {
          if (id.endsWith('steady.js')) fs.appendFileSync(process.env.RAN, 'transformed\\n');
          return id.endsWith('plugged.js') ? ${JSON.stringify(module(text))} : null; } };`;
      const names = ['@mapped', 'linked', './plugged.js', './steady.js'];
      const cache = '{ fsModuleCache: true }';
      await using project = await createRunProject(variant, {
        'vitest.config.js': `import plugin from 'plugin'; export default { plugins: [plugin],
          resolve: { tsconfigPaths: true }, test: ${variant.isNewest ? '{}' : `{ experimental: ${cache} }`} };`,
        'a.test.js': `${names.map((name, n) => `import { value as v${n} } from '${name}';`).join('')}
          it('a', () => ran([v0, v1, v2].join()));`,
        'tsconfig.json': { extends: './base.json', compilerOptions: { allowJs: true } },
        'base.json': paths('old'),
        'linked/package.json': { main: '../old.js' },
        'plugin/package.json': { type: 'module', main: 'index.js' },
        'plugin/index.js': plugin('old'),
        ...Object.fromEntries(
          ['old', 'new', 'plugged', 'steady'].map((n) => [`${n}.js`, module(n)]),
        ),
      });
      for (const name of ['linked', 'plugin'])
        symlinkSync(`../${name}`, project.path('node_modules', name));
      const after = async (files) => {
        project.write(files);
        const { code, stdout } = await project.jtr('run');
        assert.equal(code, 0, stdout);
        return project.takeRan();
      };
      assert.deepEqual(await after({}), ['old,old,old', 'transformed']);
      assert.deepEqual(await after({ 'linked/package.json': { main: '../new.js' } }), [
        'old,new,old',
      ]);
      assert.equal((await after({ 'base.json': paths('new') }))[0], 'new,new,old');
      assert.equal((await after({ 'plugin/index.js': plugin('new') }))[0], 'new,new,new');
    });
  }
});
