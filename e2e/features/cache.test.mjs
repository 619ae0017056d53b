import assert from 'node:assert/strict';
import {
  existsSync,
  globSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, test } from 'node:test';
import { writeFiles } from '../lib/files.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';
import { startServer } from '../lib/server.mjs';
import { jtrPath } from '../lib/tools.mjs';

const ABSENT = null;
const link = (target) => ({ target });
const titles = (...words) => words.map((word) => `export const title = '${word}';`);
const script = (test, more) => JSON.stringify({ scripts: { test }, ...more });
const aliasTo = (folder) => JSON.stringify({ compilerOptions: { paths: { '@/*': [folder] } } });
const imports = (from) => `import { title } from '${from}'; it(title, () => {});`;
const callsHelper = "import { go } from './outer'; go();";
const usesFixture = "import { test } from './fixture'; test('via a fixture', () => {});";
const version = (number) => JSON.stringify({ name: 'vitest', version: number });

// What each path can be, the first at the start. Most forms of one file have the same size.
const FORMS = {
  'package.json': [script('jest'), script('mocha "**/*.test.*"'), '{ broken'],
  'jtr.json': [ABSENT, '{"testFunctions":["check"]}', '{"exclude":["a/deep"]}', '{"wrong":1}'],
  'jest.config.js': [
    ABSENT,
    "module.exports = { testPathIgnorePatterns: [process.env.IGNORED ?? 'none'] };",
    "module.exports = require('./shared.cjs');",
  ],
  'shared.cjs': ["exports.roots = ['a'];", "exports.roots = ['c'];", ABSENT],
  'tsconfig.json': ['{"extends":"./base.json"}', aliasTo('lib/two/*'), ABSENT],
  'base.json': [aliasTo('lib/one/*'), aliasTo('lib/two/*'), ABSENT],
  'lib/one/index.ts': titles('one', 'uno'),
  'lib/two/index.ts': [...titles('two', 'dos'), "export * from '../../a/title';"],
  'lib/two/package.json': [ABSENT, '{"main":"../one/index.ts"}'],
  'node_modules/shared': [link('../lib/one'), link('../lib/two'), link('../nowhere'), ABSENT],
  'a/own.test.js': ["it('abc', () => {});", "it('xyz', () => {});", "check('k', () => {})", ABSENT],
  'a/near.test.ts': [imports('./title')],
  'a/twin.test.ts': [imports('./title')],
  'a/title.ts': [ABSENT, ...titles('tsa', 'tsb'), link('../lib/one/index.ts')],
  'a/title.js': [...titles('jsa', 'jsb'), ABSENT],
  'a/deep/alias.test.ts': [imports('@/index')],
  'a/deep/linked.test.ts': [imports('shared')],
  'a/deep/rows.json': ['["p","q"]', '["r","s"]', ABSENT],
  'a/deep/table.test.js': [
    "for (const row of JSON.parse(require('fs').readFileSync('rows.json'))) it(row, () => {});",
    "it.each(require('./rows.json'))('%s', () => {});",
  ],
  'a/deep/package.json': [script('jest'), script('cd .. && jest'), ABSENT],
  'a/rows.json': ['["t"]', '["u"]'],
  'b/package.json': [script('vitest'), script('vitest', { name: 'b' })],
  'b/node_modules/vitest/package.json': [version('3.0.0'), version('5.0.0'), ABSENT],
  'b/rows.test.js': ["import { it } from 'vitest'; it.each([{ a: 'x' }])('is $a', () => {});"],
  // Several files for each helper, so that some get it from a worker's memory.
  ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((n) => [`c/helped${n}.test.js`, [callsHelper]])),
  ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((n) => [`c/fixed${n}.test.js`, [usesFixture]])),
  'c/outer.js': ["import { inner } from './inner'; export const go = () => inner();"],
  'c/inner.js': [
    ABSENT,
    "export const inner = () => it('inner', () => {});",
    "export const inner = () => at('inner', () => {});",
  ],
  'c/fixture.js': [
    "import { test } from './real'; export { test };",
    "export { test } from 'node:test';",
  ],
  'c/real.js': [ABSENT, "export { test } from 'bun:test';", "export { test } from 'node:test';"],
};

const LISTINGS = [
  { args: ['--json'] },
  { args: ['--json'], env: { IGNORED: 'near' } },
  { args: ['--json', '..'], cwd: 'b' },
  { args: ['--json'], cwd: 'c' },
  { args: ['a', 'c/outer.js', 'b/rows.test.js:1'] },
];

/** Edits in place where it can, and leaves every file with the same mtime. */
function put(project, name, form) {
  const path = project.path(name);
  const wasLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  if (typeof form !== 'string' || wasLink) rmSync(path, { force: true });
  mkdirSync(dirname(path), { recursive: true });
  if (form?.target) symlinkSync(form.target, path);
  if (typeof form !== 'string') return;
  project.write({ [name]: form });
  utimesSync(path, 1e9, 1e9);
}

function seededPicker(seed) {
  let state = seed;
  return (items) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return items[Math.floor((state / 2 ** 32) * items.length)];
  };
}

async function list(project, { args = [], ...options } = {}, ...flags) {
  const { code, stdout, stderr } = await project.jtr('list', ...args, ...flags, options);
  return { code, stdout, stderr };
}

async function listBothWays(project, listing, when) {
  const expected = await list(project, listing, '--no-cache');
  assert.deepEqual(await list(project, listing), expected, when);
  return expected;
}

async function createFormsProject() {
  const project = await createProject({});
  for (const [name, forms] of Object.entries(FORMS)) put(project, name, forms[0]);
  return project;
}

function manyFiles(count) {
  const files = { 'package.json': script('jest') };
  for (let n = 0; n < count; n++) files[`p${n % 8}/${n}.test.js`] = `it('number ${n}', () => {});`;
  return files;
}

const filesIn = (folder, pattern = '**') =>
  globSync(pattern, { cwd: folder })
    .filter((name) => statSync(join(folder, name)).isFile())
    .sort();

describe('the cache', sideBySide, () => {
  test('notices each single edit, and its undoing', async () => {
    await using project = await createFormsProject();
    const original = await listBothWays(project, LISTINGS[0], 'at first');
    for (const [name, [first, ...others]] of Object.entries(FORMS)) {
      for (const form of others) {
        put(project, name, form);
        await listBothWays(project, LISTINGS[0], `after an edit to ${name}`);
        put(project, name, first);
        assert.deepEqual(await list(project, LISTINGS[0]), original, `after restoring ${name}`);
      }
    }
  });

  for (const seed of [1, 2]) {
    test(`never changes a listing, whatever is edited (seed ${seed})`, async () => {
      await using project = await createFormsProject();
      const editable = Object.keys(FORMS).filter((name) => FORMS[name].length > 1);
      const pick = seededPicker(seed);
      const seen = new Set();
      for (let step = 0; step < 100; step++) {
        const name = pick(editable);
        put(project, name, pick(FORMS[name]));
        const { stdout } = await listBothWays(project, pick(LISTINGS), `step ${step}, ${name}`);
        seen.add(stdout);
      }
      assert.ok(seen.size > 30, `only ${seen.size} different listings`);
      assert.equal(filesIn(project.env.JTR_CACHE_DIR, 'trees/*').length, 1);
    });
  }

  test('gives a file only the errors of the helper code that it reaches', async () => {
    const files = {
      'package.json': script('jest'),
      'helper.js': `exports.broken = () => { it('a', () => {}); let x = = 1; };
        exports.sound = () => { it('b', () => {}); };`,
      'a.test.js': "require('./helper').broken();",
    };
    for (let n = 0; n < 40; n++) files[`b${n}.test.js`] = "require('./helper').sound();";
    await using project = await createProject(files);
    for (const flags of [['--no-cache'], [], []]) {
      const { lines } = await project.jtr('list', '--json', ...flags);
      assert.deepEqual(
        lines.filter(({ problems }) => problems).map(({ file }) => file),
        ['a.test.js'],
      );
    }
  });

  test('is neither read nor written with --no-cache', async () => {
    await using project = await createProject(manyFiles(3));
    const cache = project.env.JTR_CACHE_DIR;
    await list(project, {}, '--no-cache');
    assert.ok(!existsSync(cache));
    await list(project);
    const file = join(cache, filesIn(cache, 'trees/*')[0]);
    utimesSync(file, 1e9, 1e9);
    await list(project, {}, '--no-cache');
    assert.equal(statSync(file).mtimeMs, 1e12);
    await list(project);
    assert.notEqual(statSync(file).mtimeMs, 1e12, 'a reading marks it as used');
  });

  test('serves several processes at once', async () => {
    await using project = await createProject(manyFiles(200));
    const targets = ['.', 'p1', '.', 'p2', '.', '.'].map((target) => ({ args: [target] }));
    for (let round = 0; round < 3; round++) {
      project.write({ 'p1/1.test.js': `it('round ${round}', () => {});` });
      const listAll = (...flags) => Promise.all(targets.map((t) => list(project, t, ...flags)));
      assert.deepEqual(await listAll(), await listAll('--no-cache'));
    }
    assert.equal(filesIn(project.env.JTR_CACHE_DIR, 'trees/*').length, 1);
  });

  test('does without a folder that cannot be written, or a disk that is full', async () => {
    await using project = await createProject(manyFiles(200));
    const expected = await list(project, {}, '--no-cache');
    const env = { JTR_CACHE_DIR: project.path('package.json/cache') };
    assert.deepEqual(await list(project, { env }), expected);
    const full = await project.shell('ulimit -f 2; exec "$JTR" list', { env: { JTR: jtrPath } });
    assert.deepEqual({ code: full.code, stdout: full.stdout, stderr: full.stderr }, expected);
    assert.deepEqual(filesIn(project.env.JTR_CACHE_DIR, 'trees/*'), []);
  });

  test('drops the least recently used past its limit, and nothing that is not its own', async () => {
    await using project = await createProject(manyFiles(3));
    const cache = project.env.JTR_CACHE_DIR;
    const hash = '0123456789abcdef';
    const kept = {
      [`trees/${hash}-new`]: 1,
      [`verdicts/${hash}/changed`]: 9,
      'coverage/lcov.info': 99,
    };
    const dropped = {
      [`trees/${hash}-old`]: 2,
      [`coverage/${hash}/report`]: 3,
      [`reporters-${hash}/old.cjs`]: 40,
    };
    for (const [name, days] of Object.entries({ ...kept, ...dropped })) {
      writeFiles(cache, { [name]: Buffer.alloc(400_000) });
      const used = Date.now() / 1000 - days * 24 * 3600;
      utimesSync(join(cache, name), used, used);
    }
    await list(project, { env: { JTR_CACHE_MB: '1.5' } });
    const left = filesIn(cache).filter((name) => statSync(join(cache, name)).size === 400_000);
    assert.deepEqual(left, Object.keys(kept).sort());
    assert.equal(filesIn(cache, 'trees/*').length, 2);
    assert.ok(!existsSync(join(cache, `reporters-${hash}`)));
  });

  test('starts the server, whose trees then follow buffers and the disk', async () => {
    await using project = await createProject({
      'package.json': script('jest'),
      'a/a.test.js': imports('../lib/a'),
      'b/b.test.js': imports('../lib/b'),
      'lib/a.js': titles('saved')[0],
      'lib/b.js': titles('old')[0],
    });
    await list(project);
    const cache = project.env.JTR_CACHE_DIR;
    const file = join(cache, filesIn(cache, 'trees/*')[0]);
    utimesSync(file, 1e9, 1e9);
    await using server = await startServer(project);
    await server.open('lib/a.js', titles('unsaved')[0]);
    await server.request('jtr/tree');
    await server.untilListing({ 'a/a.test.js': ['unsaved'], 'b/b.test.js': ['old'] });
    assert.notEqual(statSync(file).mtimeMs, 1e12, 'it read the cache');
    project.write({ 'lib/b.js': titles('new')[0] });
    await server.untilListing({ 'a/a.test.js': ['unsaved'], 'b/b.test.js': ['new'] });
  });

  test('serves a run of a folder; a run of one line reads no other package', async () => {
    const suite = (title) => `require('node:test')('${title}', () => {});`;
    await using project = await createProject({
      'package.json': script('node --test'),
      'one/a.test.js': suite('old'),
      'two/package.json': '{ broken',
      'two/b.test.js': suite('other'),
    });
    const cache = project.env.JTR_CACHE_DIR;
    const line = await project.jtr('run', 'one/a.test.js:1');
    assert.deepEqual([line.code, line.stderr], [0, '']);
    assert.deepEqual(filesIn(cache, 'trees/*'), []);
    assert.match((await list(project, {}, '--no-cache')).stderr, /two\/package\.json/);

    for (const title of ['old', 'old', 'new']) {
      project.write({ 'one/a.test.js': suite(title) });
      const { lines } = await project.jtr('run', '--json', 'one');
      const results = lines.filter(({ event }) => event === 'result');
      assert.deepEqual(
        results.map((result) => [result.titles, result.status]),
        [[[title], 'passed']],
      );
      assert.ok(readFileSync(join(cache, filesIn(cache, 'trees/*')[0])).includes(title));
    }
  });
});
