// What a warm Vitest does ahead of a run never shows in that run's verdicts.
import assert from 'node:assert/strict';
import { existsSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { eventsOf } from '../lib/output.mjs';
import { sideBySide } from '../lib/project.mjs';
import { createRunProject, variantsOf } from '../lib/running.mjs';
import { toolkitModules } from '../lib/tools.mjs';
import { startWarmServer } from '../lib/warm.mjs';

const [, vitest4, vitest5] = variantsOf('vitest');
const POOLS = [
  [vitest4, 'threads'],
  [vitest5, 'forks'],
];
const READY = /has a worker ready/;

const module = (text) => `export const value = '${text}';`;
const paths = (...names) => ({ compilerOptions: { allowJs: true, paths: { '@mapped': names } } });
const failureOf = (events) => events.find(({ failures }) => failures?.length).failures[0];

/** Returns a function that waits for the runner to be ready, edits (null deletes) and runs. */
function editing(project, server) {
  return async (files, awaited = READY) => {
    await server.logged(awaited);
    for (const [name, text] of Object.entries(files)) {
      if (text === null) rmSync(project.path(name));
      else project.write({ [name]: text });
    }
    return server.again();
  };
}

const PLUGIN = `const fs = require('node:fs');
  const read = (name) => fs.readFileSync(name, 'utf8');
  let remembered;
  module.exports = { name: 'x', enforce: 'pre',
    load: (id) => (id.endsWith('.txt') ? 'export const value = ' + JSON.stringify(read(id)) : null),
    transform(code) {
      if (code.includes('fresh.word')) return code.replace('fresh.word', read('fresh.word'));
      if (code.includes('kept.word')) return code.replace('kept.word', (remembered ??= read('kept.word')));
    } };`;
const MODULES = {
  deep: './near.js',
  shadow: './folder',
  mapped: '@mapped',
  linked: 'linked',
  globbed: './globbed.js',
  loaded: './x.txt',
  fresh: './fresh.js',
  kept: './kept.js',
};

describe('a warm Vitest', sideBySide, () => {
  for (const [variant, pool] of POOLS) {
    test(`${variant.name}: modules that were transformed early, after edits`, async () => {
      const imports = Object.entries(MODULES).map(
        ([key, from]) => `import { value as ${key} } from '${from}';`,
      );
      await using project = await createRunProject(variant, {
        'vitest.config.js': `import plugin from 'plugin';
          export default { plugins: [plugin], resolve: { tsconfigPaths: true }, test: { pool: '${pool}' } };`,
        'node_modules/plugin/package.json': { name: 'plugin' },
        'node_modules/plugin/index.js': PLUGIN,
        'a.test.js': `${imports.join('')} it('a', async () => {
          const text = fs.readFileSync('written.word', 'utf8');
          if (text) fs.writeFileSync('written.js', text);
          const { value: written } = await import('./written.js');
          ran(JSON.stringify({ ${Object.keys(MODULES)}, written })); });`,
        'tsconfig.json': paths('./first/mapped.js', './old.js'),
        'first/other.js': '',
        'near.js': "export * from './deep';",
        'linked/package.json': { main: '../old.js' },
        'globbed.js': "export const value = Object.keys(import.meta.glob('./all/*.js')).join();",
        'all/a.js': '',
        'fresh.js': module('fresh.word'),
        'kept.js': module('kept.word'),
        'written.word': '',
        ...Object.fromEntries(['x.txt', 'fresh.word', 'kept.word'].map((name) => [name, 'old'])),
        ...Object.fromEntries(
          ['deep', 'folder/index', 'old', 'written'].map((name) => [`${name}.js`, module('old')]),
        ),
        'new.js': module('new'),
      });
      symlinkSync('../linked', project.path('node_modules/linked'));
      project.takeRan();
      await using server = await startWarmServer(project);
      const after = editing(project, server);
      const first = await server.again();
      assert.deepEqual(first.verdicts, ['passed a'], JSON.stringify(first.events));
      const expected = JSON.parse(project.takeRan()[0]);
      await server.logged(/has transformed [1-9]/);

      const [SAME, AGAIN] = [/has a head start/, /reads the config again[\s\S]*runs again/];
      for (const [key, files, way, value = 'new'] of [
        ['kept', { 'kept.word': 'new' }, /ends: \S+kept.word changed/],
        ['deep', { 'deep.js': module('new') }, SAME],
        ['fresh', { 'fresh.word': 'new' }, SAME],
        ['loaded', { 'x.txt': 'new' }, SAME],
        ['written', { 'written.word': module('new') }, SAME],
        ['globbed', { 'all/b.js': '' }, SAME, './all/a.js,./all/b.js'],
        ['shadow', { 'folder.js': module('new') }, AGAIN],
        ['shadow', { 'folder.js': null }, AGAIN, 'old'],
        ['mapped', { 'first/mapped.js': module('two') }, AGAIN, 'two'],
        ['mapped', { 'tsconfig.json': paths('./new.js') }, /tsconfig.json changed/],
        ['linked', { 'linked/package.json': { main: '../new.js' } }, /package.json changed/],
      ]) {
        const { log } = await after(files);
        const about = `after ${Object.keys(files)}\n${log}`;
        assert.deepEqual(
          JSON.parse(project.takeRan()[0] ?? '{}'),
          Object.assign(expected, { [key]: value }),
          about,
        );
        assert.match(log, way, about);
      }
    });

    test(`${variant.name}: a worker with a head start, after edits`, async () => {
      const installed = (text) => `exports.value = '${text}' + (globalThis.before ?? '');
        afterEach(() => require('node:fs').appendFileSync(process.env.RAN + '.hooks', '+'));`;
      const body =
        "import { appendFileSync } from 'node:fs'; import { fail } from './fail.js';\n" +
        "it('a', () => { appendFileSync(process.env.RAN, value + '\\n'); fail(); });";
      const plain = `import { value } from 'dependency'; ${body}`;
      await using project = await createRunProject(variant, {
        'vitest.config.js': `export default { test: { pool: '${pool}', globals: true } };`,
        'node_modules/dependency/package.json': { name: 'dependency' },
        'node_modules/dependency/index.js': installed('old'),
        'node_modules/reader/package.json': { name: 'reader' },
        'node_modules/reader/index.js':
          "exports.value = String(require('node:fs').existsSync('../mark'));",
        'before.js': "globalThis.before = '!';",
        'fail.js': "export function fail() { if (process.env.RAN) throw new Error('x'); }",
      });
      project.write({ 'a.test.js': plain });
      await using server = await startWarmServer(project);
      const after = editing(project, server);
      const cold = await server.again();
      assert.deepEqual(project.takeRan(), ['old']);
      const warm = await after({}, /ready with 1 packages/);
      assert.match(warm.log, /has a head start/);
      assert.deepEqual(failureOf(warm.events), failureOf(cold.events));
      assert.equal(project.read('ran.log.hooks'), '++');
      assert.deepEqual(project.takeRan(), ['old']);

      const check = async (files, value, way, awaited) => {
        const { log } = await after(files, awaited);
        assert.deepEqual(project.takeRan(), [value], log);
        assert.match(log, way);
      };
      const imports = /replaces a worker: the imports have changed/;
      await check(
        { 'node_modules/dependency/index.js': installed('new') },
        'new',
        /replaces a worker: \S+ changed/,
      );
      await check({ 'a.test.js': `import './before.js'; ${plain}` }, 'new!', imports);
      await check({ 'a.test.js': plain }, 'new', /has a head start/);
      await check(
        { 'a.test.js': `${plain} vi.mock('dependency', () => ({ value: 'mock' }));` },
        'mock',
        imports,
      );
      await check(
        { 'a.test.js': `import { value } from 'reader'; ${body}` },
        'false',
        /runs again/,
      );
      await check({ '../mark': '' }, 'true', /runs again/, /reader\S+ cannot be loaded early/);

      // Another file needs another worker, and what a run with a head start records is complete.
      await server.logged(READY);
      project.write({ 'b.test.js': "import './before.js'; it('b', () => {});" });
      assert.deepEqual((await server.again('b.test.js')).verdicts, ['passed b']);
      await server.logged(READY);
      assert.match((await server.again('b.test.js')).log, /has a head start/);
      const picked = async () =>
        eventsOf(
          await project.jtr('run', '--json', '--cached', '--dry-run', 'b.test.js'),
          'picked',
        );
      assert.deepEqual(await picked(), []);
      project.write({ 'before.js': '' });
      assert.equal((await picked())[0].reason, 'before.js changed');
      await server.logged(READY);
      const other = await server.again();
      assert.deepEqual([other.verdicts, other.isWarm], [['failed a'], true]);
    });
  }

  for (const variant of variantsOf('vitest')) {
    test(`${variant.name}: the config's coverage is for runs of all tests`, async () => {
      await using project = await createRunProject(variant, {
        'vitest.config.js': `export default { test: { typecheck: { enabled: true },
          coverage: { enabled: true, reporter: ['json'], reportsDirectory: 'out/coverage', thresholds: { functions: 100 } } } };`,
        'out/other': '',
        'half.js': 'export const used = () => 1;\nexport const unused = () => 2;',
        'a.test.js': "import { used } from './half.js'; it('a', () => { used(); });",
      });
      await using server = await startWarmServer(project);
      const hasReport = () => existsSync(project.path('out/coverage/coverage-final.json'));
      const missesThreshold = ({ events }) => /does not meet/.test(JSON.stringify(events));
      assert.deepEqual([missesThreshold(await server.again()), hasReport()], [false, false]);
      const whole = await server.again('.');
      assert.deepEqual(
        [missesThreshold(whole), hasReport(), whole.isWarm],
        [true, true, true],
        whole.log,
      );
      const one = await server.again();
      assert.deepEqual(
        [one.verdicts, missesThreshold(one), hasReport(), one.isWarm],
        [['passed a'], false, true, true],
        one.log,
      );
    });
  }

  test('type tests are checked anew in each run that has them', async () => {
    const checker = join(await toolkitModules('transformers'), '.bin/tsc');
    const typed = (type) => `export const value: ${type} = null as never;`;
    await using project = await createRunProject(vitest5, {
      'vitest.config.js': `export default ${JSON.stringify({ test: { typecheck: { enabled: true, checker } } })};`,
      'tsconfig.json': {
        compilerOptions: { module: 'preserve', skipLibCheck: true, lib: ['es5'], types: [] },
        files: ['a.test-d.ts'],
      },
      'value.ts': typed('string'),
      'a.test-d.ts': `import { value } from './value';
        declare const test: (title: string, body: () => void) => void;
        test('typed', () => { value satisfies string; });`,
    });
    await using server = await startWarmServer(project);
    const first = await server.again('a.test-d.ts');
    assert.deepEqual(first.verdicts, ['passed typed'], JSON.stringify(first.events));
    project.write({ 'value.ts': typed('number') });
    const { verdicts, isWarm, log } = await server.again('a.test-d.ts');
    assert.deepEqual([verdicts, isWarm], [['failed typed'], true], log);
  });

  test("the config sees a package's variables in each run", async () => {
    await using project = await createRunProject(vitest5, {
      'vitest.config.js':
        "import 'setter'; export default { define: { word: JSON.stringify(process.env.WORD ?? 'none') } };",
      'node_modules/setter/package.json': { main: 'index.js' },
      'node_modules/setter/index.js':
        "process.env.WORD = require('node:fs').readFileSync('word', 'utf8');",
      word: 'old',
      'a.test.js': "it('a', () => ran(word + process.env.WORD));",
    });
    await using server = await startWarmServer(project);
    await server.again();
    await server.runner();
    project.write({ word: 'new' });
    await server.again();
    assert.deepEqual(project.takeRan(), ['newnew', 'oldold', 'oldold']);
  });

  test('a Vue component, and a type that its compiler remembers', async () => {
    const component = (text) =>
      `<script setup lang="ts">import type { Props } from './props'; defineProps<Props>();</script><template><b>${text}</b></template>`;
    await using project = await createRunProject(
      { framework: 'vitest', toolkit: 'vue' },
      {
        'vitest.config.js': `import vue from '@vitejs/plugin-vue'; import { existsSync, readFileSync } from 'node:fs';
        const fs = { fileExists: existsSync, readFile: (path) => readFileSync(path, 'utf8') };
        export default { plugins: [vue({ script: { fs } })], test: { environment: 'jsdom' } };`,
        'A.vue': component('old'),
        'props.ts': 'export interface Props { one?: string }',
        'a.test.js': `import { mount } from '@vue/test-utils'; import A from './A.vue';
        it('a', () => ran(mount(A).text() + ' ' + Object.keys(A.props)));`,
      },
    );
    await using server = await startWarmServer(project);
    const after = editing(project, server);
    await server.again();
    assert.match((await after({ 'A.vue': component('new') })).log, /has a head start/);
    await after({ 'props.ts': 'export interface Props { two?: string }' });
    assert.deepEqual(project.takeRan(), ['new one', 'new two', 'old one']);
  });

  test('a plain test beside a browser project', async () => {
    await using project = await createRunProject(
      { framework: 'vitest', toolkit: 'browser' },
      {
        'vitest.config.js': `import { playwright } from '@vitest/browser-playwright';
        const browser = { enabled: true, headless: true, provider: playwright(), instances: [{ browser: 'chromium' }] };
        export default { test: { projects: [{ test: { name: 'unit', include: ['a.test.js'] } },
          { test: { name: 'browser', include: ['b.test.js'], browser } }] } };`,
        'a.test.js': "it('a', () => {});",
        'b.test.js': '',
      },
    );
    await using server = await startWarmServer(project);
    await server.again();
    const { verdicts, log } = await editing(project, server)({});
    assert.deepEqual(verdicts, ['passed a']);
    assert.match(log, /has a head start/);
  });
});
