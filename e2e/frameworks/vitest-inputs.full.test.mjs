// What Vitest's test files are recorded to use, in each version and pool.
import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { describe, test } from 'node:test';
import { eventsOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';
import { verdictsOf } from '../lib/server.mjs';
import { startWarmServer } from '../lib/warm.mjs';

const MANIFEST = { type: 'module', scripts: { test: 'vitest' }, devDependencies: { vitest: '*' } };
const HEAD = "import fs from 'node:fs'; import { expect, inject, test, vi } from 'vitest';";
const OLD = "export default 'old';";
const NEW = "export default 'new';";

const PLUGIN = `import fs from 'node:fs';
  const read = (name) => fs.readFileSync('data/' + name, 'utf8');
  const module = (value) => 'export default ' + JSON.stringify(value);
  let settings;
  export default () => {
    const early = read('early.txt');
    return [{
      name: 'virtual',
      resolveId: (id) => (id.startsWith('virtual:') ? '\\0' + id : null),
      load: (id) => (id.startsWith('\\0virtual:') ? module(read(id.slice(9) + '.txt')) : null),
      transform: (code, id) => (id.endsWith('early.js') ? module(early) : null),
    }, {
      name: 'looking',
      async transform(code, id) {
        if (id.endsWith('variable.js')) return module(process.env.OF_PLUGIN ?? 'old');
        if (id.endsWith('listing.js'))
          return module((await fs.promises.readdir('listed')).join());
      },
    }];
  };
  export const remembering = {
    name: 'remembering',
    transform(code, id) {
      if (!/set-\\w+\\.js$/.test(id)) return null;
      fs.appendFileSync(process.env.TRANSFORMS, '.');
      return module((settings ??= read('settings.txt')));
    },
  };`;

const configWith = (options) => `import plugin, { remembering } from './config/plugin.js';
  export default { envDir: 'env', plugins: [plugin(), remembering],
    resolve: { alias: { '@lib': new URL('lib', import.meta.url).pathname } },
    test: { css: true, setupFiles: 'config/setup.js', globalSetup: 'config/global.js',
      env: { CONFIGURED: process.env.OF_CONFIG ?? 'old' }, ${options} } };`;

const FILES = {
  'package.json': MANIFEST,
  'tsconfig.json': { files: [], references: [{ path: './config/tsconfig.tests.json' }] },
  'config/tsconfig.tests.json': { include: ['..'] },
  'config/plugin.js': PLUGIN,
  'config/setup.js': "globalThis.setUp = 'old';",
  'config/global.js': `import fs from 'node:fs'; import value from './provided.js';
    export default (project) => { project.provide('given', [value, fs.readFileSync('data/given.txt', 'utf8')]); };`,
  'config/provided.js': OLD,
  'env/.env': 'VITE_FILE=old\nVITE_EXPANDED=old${EXPANDED}',
  'a.test.js': `${HEAD}
    import deep from './lib/shallow.js'; import folder from './lib/folder'; import aliased from '@lib/aliased';
    import raw from './data/raw.txt?raw'; import css from './lib/style.css?inline';
    import virtual from 'virtual:first'; import variable from './lib/variable.js';
    import listing from './lib/listing.js'; import set from './lib/set-a.js';
    import mocked from './lib/mocked.js'; import replaced from './lib/replaced.js';
    import { createRequire } from 'node:module';
    vi.mock('./lib/mocked.js');
    vi.mock('./lib/replaced.js', () => ({ default: 'old' }));
    test('a', async () => {
      const [name, optional] = ['one', './lib/optional.js'];
      const values = {
        deep, folder, aliased, raw, virtual, variable, listing, set, mocked, replaced,
        css: /content: '(\\w+)'/.exec(css)[1],
        globbed: Object.values(import.meta.glob('./globbed/*.js', { eager: true, import: 'default' })).join(),
        computed: (await import(\`./computed/\${name}.js\`)).default,
        optional: await import(/* @vite-ignore */ optional).then(() => 'new', () => 'old'),
        required: createRequire(import.meta.url)('./lib/required.cjs'),
        read: fs.readFileSync('data/read.txt', 'utf8'),
        own: process.env.OF_TEST ?? 'old',
        meta: import.meta.env.OF_META ?? import.meta.env.GITHUB_SHA ?? 'old',
      };
      expect(Object.keys(values).filter((key) => values[key] !== 'old')).toEqual([]);
      expect(1).toMatchSnapshot();
      await expect('old').toMatchFileSnapshot('data/snapshot.txt');
    });`,
  'b.test.js': `${HEAD}
    import virtual from 'virtual:second'; import set from './lib/set-b.js'; import early from './lib/early.js';
    test('b', () => {
      const { VITE_FILE, VITE_EXPANDED, VITE_MORE = 'old', CONFIGURED } = import.meta.env;
      const values = [virtual, set, early, setUp, ...inject('given'), VITE_FILE, VITE_EXPANDED, VITE_MORE, CONFIGURED];
      expect(values.filter((value) => value !== 'old')).toEqual([]);
    });`,
  '__snapshots__/a.test.js.snap':
    '// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html\n\nexports[`a 1`] = `1`;\n',
  'lib/shallow.js': "export { default } from './deep.js';",
  'lib/style.css': "@import './inner.css';",
  'lib/inner.css': "a { content: 'old' }",
  'lib/required.cjs': "module.exports = 'old';",
  'listed/old': '',
  ...Object.fromEntries(
    'deep folder/index aliased variable listing early set-a set-b mocked __mocks__/mocked replaced unused'
      .split(' ')
      .map((name) => [`lib/${name}.js`, OLD]),
  ),
  'globbed/one.js': OLD,
  'computed/one.js': OLD,
  ...Object.fromEntries(
    'raw read first second early settings given snapshot unused'
      .split(' ')
      .map((name) => [`data/${name}.txt`, 'old']),
  ),
};

const [A, B] = ['a.test.js', 'b.test.js'];
// A key in capitals is a variable.
const MODULES_OF_A = {
  'lib/deep.js': NEW,
  'lib/folder.js': NEW,
  'lib/aliased.mjs': NEW,
  'lib/inner.css': "a { content: 'new' }",
  'lib/optional.js': NEW,
  'data/raw.txt': 'new',
  'data/first.txt': 'new',
  'globbed/two.js': NEW,
  'computed/one.js': NEW,
  'listed/new': '',
  OF_PLUGIN: 'new',
};
const USES_OF_A = {
  'lib/__mocks__/mocked.js': NEW,
  'lib/required.cjs': "module.exports = 'new';",
  'data/read.txt': 'new',
  'data/snapshot.txt': 'new',
  '__snapshots__/a.test.js.snap': 'exports[`a 1`] = `2`;\n',
  OF_TEST: 'new',
  OF_META: 'new',
  GITHUB_SHA: 'new',
};
const OF_BOTH = {
  'config/plugin.js': PLUGIN.replace('module(early)', "module('new')"),
  'config/setup.js': "globalThis.setUp = 'new';",
  'config/provided.js': NEW,
  'config/tsconfig.tests.json': '{',
  'data/early.txt': 'new',
  'data/given.txt': 'new',
  'data/settings.txt': 'new',
  'env/.env': 'VITE_FILE=new',
  'env/.env.test': 'VITE_FILE=new',
  'postcss.config.js': 'throw 1;',
  EXPANDED: 'new',
  OF_CONFIG: 'new',
  VITE_MORE: 'new',
};
const OF_NONE = {
  'lib/unused.js': NEW,
  'lib/replaced.js': NEW,
  'lib/another.js': NEW,
  'data/unused.txt': 'new',
  'notes.txt': 'new',
  TERM: 'another',
  CI_JOB_ID: '2',
  UNUSED: 'new',
};

/** Calls `use` with the variables, while the project has this one change. */
async function withChange(project, [name, value], use) {
  if (/^[A-Z_]+$/.test(name)) return use({ [name]: value });
  const before = existsSync(project.path(name)) ? project.read(name) : undefined;
  project.write({ [name]: value });
  try {
    return await use({});
  } finally {
    if (before === undefined) rmSync(project.path(name));
    else project.write({ [name]: before });
  }
}

/** The files that `--cached` would run, with its reasons. */
async function pending(project, env) {
  const run = await project.jtr('run', '--cached', '--dry-run', '--json', { env });
  assert.equal(run.code, 0, run.stdout + run.stderr);
  const picked = eventsOf(run, 'picked');
  return { files: picked.map(({ file }) => file).sort(), reasons: JSON.stringify(picked) };
}

/** `expected` is a list of changes, each with the files that it must pick, and others that it may. */
async function checkChanges(project, expected, always = []) {
  const wrong = [];
  const unchanged = await pending(project);
  assert.deepEqual(unchanged.files, always, unchanged.reasons);
  for (const [changes, files, allowed = []] of expected) {
    for (const change of Object.entries(changes)) {
      const found = await withChange(project, change, (env) => pending(project, env));
      if (String(found.files.filter((file) => !allowed.includes(file))) !== String(files))
        wrong.push(`${change[0]}: ${found.reasons}`);
    }
  }
  assert.deepEqual(wrong, []);
}

async function createInputsProject(options, settings, files) {
  const config = { 'vitest.config.js': configWith(settings) };
  const project = await createProject({ ...FILES, ...config, ...files }, options);
  project.env.TRANSFORMS = `${project.home}/transforms`;
  return project;
}

async function runAll(project, env) {
  const run = await project.jtr('run', { env });
  assert.equal(run.code, 0, run.stdout + run.stderr);
}

const isolated = [
  [{ ...MODULES_OF_A, ...USES_OF_A }, [A]],
  [{ 'data/second.txt': 'new' }, [B]],
  [OF_BOTH, [A, B]],
  [OF_NONE, []],
];
// A later file owns what the worker has read and which variables, but only the modules that it imports.
const inOneWorker = [[MODULES_OF_A, [A]], [USES_OF_A, [A], [B]], ...isolated.slice(1)];

describe('a run records the inputs of each file', sideBySide, () => {
  for (const [name, options, settings, expected = isolated] of [
    ['Vitest 1', { toolkit: 'oldest', node: 20 }, ''],
    // Node 20 crashes in Vitest's vm pools if it collects garbage at the wrong moment.
    ['Vitest 2', { toolkit: 'older' }, "pool: 'vmForks'", inOneWorker],
    ['Vitest 3', { toolkit: 'previous', node: 20 }, ''],
    ['Vitest 4', { toolkit: 'middle' }, "pool: 'threads', experimental: { fsModuleCache: true }"],
    ['Vitest 5', { toolkit: 'current' }, "pool: 'vmThreads', maxWorkers: 1", inOneWorker],
    ['Vitest 5', { toolkit: 'current' }, 'isolate: false, maxWorkers: 1', inOneWorker],
  ]) {
    test(`${name} ${settings}`, async () => {
      await using project = await createInputsProject(options, settings);
      await runAll(project);
      await checkChanges(project, expected);
    });
  }
});

describe("Vitest's cache on disk", sideBySide, () => {
  test('hides no input, and serves no module whose inputs have changed', async () => {
    await using project = await createInputsProject({ toolkit: 'current' }, '');
    await runAll(project);
    // This run has a store of its own, so all that it knows comes through the cache.
    project.env.JTR_CACHE_DIR = `${project.home}/second-cache`;
    await runAll(project);
    assert.equal(project.read('../transforms'), '..');
    await checkChanges(project, isolated);

    project.write({ 'data/settings.txt': 'new', 'listed/new': '', 'lib/folder.js': NEW });
    const run = await project.jtr('run', '--json', A, { env: { OF_PLUGIN: 'new' } });
    const [{ failures }] = eventsOf(run, 'result');
    assert.deepEqual(failures[0].actual.match(/\w+/g), ['folder', 'variable', 'listing', 'set']);

    project.write({ 'data/settings.txt': 'old', 'data/early.txt': 'early' });
    const second = await project.jtr('run', '--json', B);
    assert.deepEqual(eventsOf(second, 'result')[0].failures[0].actual.match(/\w+/g), ['early']);
  });
});

describe('a warm runner', sideBySide, () => {
  for (const options of [{ toolkit: 'previous', node: 20 }, { toolkit: 'current' }]) {
    test(`records as a cold one does, with the ${options.toolkit} Vitest`, async () => {
      // A run with a global set-up that loads PostCSS would be the runner's last.
      const files = { [A]: FILES[A].replace('style.css?inline', 'inner.css?raw') };
      await using project = await createInputsProject(options, '', files);
      await using server = await startWarmServer(project);
      const first = await server.again(A);
      for (const file of [B, A]) {
        const run = await server.again(file);
        assert.ok(run.isWarm, first.log + run.log);
        assert.deepEqual(verdictsOf(run.events), [`passed ${file[0]}`]);
      }
      await checkChanges(project, isolated);
    });
  }
});

describe('with several projects', sideBySide, () => {
  const entry = (name, test) =>
    `{ test: { name: '${name}', include: ['${name}.test.js'], ${test} } }`;
  const files = {
    'package.json': MANIFEST,
    'vitest.config.js': `import { loadEnv } from 'vite'; loadEnv('test', process.cwd());
      export default { test: { forceRerunTriggers: ['**/server/**'], coverage: { enabled: true }, projects: ['packages/*',
        ${entry('own', "environment: './environment.js'")}, ${entry('helper', '')},
        ${entry('child', "pool: 'threads'")}, ${entry('native', 'experimental: { viteModuleRunner: false }')}] } };`,
    'environment.js': `import value from './of-environment.js';
      export default { name: 'own', viteEnvironment: 'ssr', setup: (global) => { global.value = value; return { teardown() {} }; } };`,
    'of-environment.js': OLD,
    'own.test.js': `${HEAD} test('own', () => expect(value).toBe('old'));`,
    'helper.test.js': `${HEAD} import 'rolldown'; test('helper', () => {});`,
    'native.test.js': `${HEAD} test('native', () => {});`,
    'child.test.js': `${HEAD} import { execFileSync } from 'node:child_process';
      test('child', () => expect(String(execFileSync('node', ['bin/child.js']))).toBe('old'));`,
    'bin/child.js': "process.stdout.write('old');",
    'server/main.js': '',
    'packages/one/vitest.config.js': "export default { test: { setupFiles: './setup.js' } };",
    'packages/one/setup.js': '',
    'packages/one/one.test.js': `${HEAD} test('one', () => {});`,
    'packages/two/two.test.js': `${HEAD} test('two', () => {});`,
  };

  test('each file has the inputs of its own, and only those that cannot be followed always run', async () => {
    await using project = await createProject(files, { toolkit: 'current' });
    await runAll(project);
    const always = ['helper.test.js', 'native.test.js'];
    const { reasons } = await pending(project);
    assert.match(reasons, /loaded rolldown.*without Vitest's own workers/);
    const one = 'packages/one/one.test.js';
    const all = ['child.test.js', 'own.test.js', one, 'packages/two/two.test.js'];
    const ofAll = { 'server/main.js': '1', 'server/more.js': '', 'of-environment.js': NEW };
    const expected = [
      [{ 'bin/child.js': '' }, ['child.test.js'], always],
      [{ 'packages/one/setup.js': 'throw 1;' }, [one], always],
      [{ ...ofAll, 'packages/two/vitest.config.js': 'export default {};' }, all, always],
      [{ 'bin/server/new.js': '' }, all, always],
      [{ 'notes.txt': '', TERM: 'another' }, [], always],
    ];
    await checkChanges(project, expected, always);
  });
});

test("a config that takes every variable from Vite's loadEnv depends on them all", async () => {
  const files = {
    'package.json': MANIFEST,
    'vitest.config.js': `import { loadEnv } from 'vite';
      export default { define: { WORD: JSON.stringify(loadEnv('test', '.', '').SOME_WORD ?? 'old') } };`,
    'a.test.js': `${HEAD} test('a', () => expect(WORD).toBe('old'));`,
  };
  await using project = await createProject(files, { toolkit: 'current' });
  await runAll(project);
  await checkChanges(project, [[{ SOME_WORD: 'new' }, [A]]]);
});
