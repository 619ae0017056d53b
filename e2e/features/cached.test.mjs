// What jtr does with recordings, whatever the framework: `--cached`, and `--changed` after a run.
import assert from 'node:assert/strict';
import { globSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { createNodeProject, named, testFile } from '../lib/node-project.mjs';
import { eventsOf } from '../lib/output.mjs';
import { sideBySide } from '../lib/project.mjs';
import { jtrPath } from '../lib/tools.mjs';

const GIT = 'git -c user.name=a -c user.email=a@example.com';

const FILES = {
  '.gitignore': 'local.txt\nnode_modules\n',
  'data/one.txt': '1',
  'local.txt': 'on',
  'lib/sum/index.js': 'module.exports = 3;',
  'data.test.js': testFile(
    "test('reads', () => assert.equal(fs.readFileSync(['data', 'one.txt'].join('/'), 'utf8'), '1'));",
    "test.skip('waits', () => {});",
  ),
  'folder.test.js': testFile(
    "test('lists', () => assert.equal(fs.readdirSync('da' + 'ta').length, 1));",
  ),
  'local.test.js': testFile(
    "test('sees', () => assert.equal(fs.readFileSync('local.txt', 'utf8'), 'on'));",
  ),
  'module.test.js': testFile("test('loads', () => assert.equal(require('./lib/' + 'sum'), 3));"),
  'variable.test.js': testFile(
    "test('has none', () => assert.equal(process.env.SHOP_MODE, undefined));",
  ),
};

async function createRepository(files) {
  const project = await createNodeProject(files);
  const { code, stderr } = await project.shell(
    `git init -q && git add -A && ${GIT} commit -qm start`,
  );
  assert.equal(code, 0, stderr);
  return project;
}

/** Why each file would run. The last argument may be options, as for `project.jtr`. */
async function reasons(project, ...args) {
  const run = await project.jtr('run', '--dry-run', '--json', ...args);
  assert.equal(run.code, 0, run.stderr);
  return Object.fromEntries(eventsOf(run, 'picked').map(({ file, reason }) => [file, reason]));
}

const picks = async (project, ...args) => Object.keys(await reasons(project, ...args));
const cachedIn = (run) => eventsOf(run, 'result').filter(({ cached }) => cached);
const books = (project) => globSync(join(project.env.JTR_CACHE_DIR, 'recordings/*'));

describe('recordings', sideBySide, () => {
  test('--cached and --changed run exactly the files whose inputs differ', async () => {
    await using project = await createRepository(FILES);
    const first = await project.jtr('run', '--json');
    const second = await project.jtr('run', '--cached', '--json');
    const byId = (results) => results.toSorted((a, b) => a.id.localeCompare(b.id));
    const plain = ({ cached, durationMs, ...rest }) => rest;
    assert.deepEqual(byId(cachedIn(second)).map(plain), byId(eventsOf(first, 'result')).map(plain));
    assert.equal(second.lines.at(-1).cached, 6);
    assert.match((await project.jtr('run', '--cached')).stdout, /5 passed · 1 skipped · 6 cached/);

    const edits = [
      [{ 'data/one.txt': '2' }, 'data.test.js', 'data/one.txt changed'],
      [{ 'data/two.txt': '' }, 'folder.test.js', 'the names in data changed'],
      [{ 'local.txt': 'off' }, 'local.test.js', 'local.txt changed'],
      [{ 'lib/sum.js': '' }, 'module.test.js', 'an import of lib/sum may find another file'],
    ];
    for (const [edit, file, reason] of edits) {
      project.write(edit);
      assert.deepEqual(await reasons(project, '--cached'), { [file]: reason });
      assert.deepEqual(await picks(project, '--changed'), [file]);
      for (const path of Object.keys(edit)) rmSync(project.path(path));
      project.write(FILES);
    }
    const env = { SHOP_MODE: 'a-secret-value', UNREAD: 'x' };
    for (const flag of ['--cached', '--changed']) {
      assert.deepEqual(await reasons(project, flag, { env }), {
        'variable.test.js': 'the variable SHOP_MODE changed',
      });
    }
    assert.equal((await picks(project, '--cached', { env: { TZ: 'Asia/Tokyo' } })).length, 5);
    assert.deepEqual(await picks(project, '--cached'), []);
  });

  test('a change keeps picking the file that it has broken @full', async () => {
    await using project = await createRepository(FILES);
    await project.jtr('run');
    project.write({ 'data/two.txt': '', 'local.txt': 'off', 'lib/sum.js': '' });
    const env = { SHOP_MODE: 'a-secret-value' };
    const broken = ['folder.test.js', 'local.test.js', 'module.test.js', 'variable.test.js'];
    assert.equal((await project.jtr('run', { env })).code, 1);
    assert.deepEqual(await picks(project, '--changed', { env }), broken);
    assert.deepEqual(await picks(project, '--cached', { env }), broken);
    for (const book of books(project)) assert.ok(!readFileSync(book).includes('a-secret-value'));

    await project.shell('git clean -fq');
    project.write(FILES);
    assert.equal(cachedIn(await project.jtr('run', '--cached', '--json')).length, 6);
    assert.match((await project.jtr('run', '--failed')).stderr, /No test.* fail/i);
  });

  test('another worktree shares the passes, and a damaged store costs only time @full', async () => {
    // The first checkout's folder has the name of a package that a test asks for.
    await using project = await createRepository({
      ...FILES,
      'index.js': '',
      'module.test.js': testFile(
        "test('lacks it', () => assert.throws(() => require('project')));",
      ),
    });
    await project.jtr('run');
    await project.shell('git worktree add -q ../other/tree && cp local.txt ../other/tree');
    const there = { cwd: '../other/tree' };
    assert.equal(cachedIn(await project.jtr('run', '--cached', '--json', there)).length, 6);
    project.write({ '../other/tree/data/one.txt': '2' });
    assert.deepEqual(await picks(project, '--cached', there), ['data.test.js']);
    assert.deepEqual(await picks(project, '--cached'), []);

    const [book] = books(project);
    const whole = readFileSync(book);
    const flipped = Buffer.from(whole);
    flipped[whole.length >> 1] ^= 1;
    for (const bytes of [flipped, whole.subarray(0, 100), '']) {
      writeFileSync(book, bytes);
      assert.equal((await picks(project, '--cached')).length, 5);
    }
    assert.equal((await project.jtr('run', '--cached')).code, 0);
    assert.deepEqual(await picks(project, '--cached'), []);
  });

  test('only a clean pass of a whole file is reused @full', async () => {
    await using project = await createRepository({
      'part.test.js': testFile("test('one', () => {});", "test('two', () => {});"),
      'clock.test.js': testFile(
        "test('in time', () => assert.ok(require('node:os').getPriority() < 19));",
      ),
      'tool.test.js': testFile(
        "test('asks', () => { require('node:child_process').execFileSync('git', ['--version']); });",
      ),
      'title.test.js': testFile("test('as ' + process.env.SHOP_USER, () => {});"),
      'moving.test.js': testFile(
        "test('waits', async () => { fs.readFileSync('moving.txt'); fs.writeFileSync('../read', ''); await until('../edited'); });",
      ),
      'moving.txt': '',
    });
    project.env.SHOP_USER = 'a-secret-name';
    await project.jtr('run', 'part.test.js:2');
    await project.jtr('run', 'part.test.js', '-t', 'two');
    assert.deepEqual(await picks(project, '--cached', 'part.test.js'), ['part.test.js']);

    const running = project.start('run');
    await project.shell(
      'until [ -e ../read ]; do sleep 0.05; done; echo 1 > moving.txt; : > ../edited',
    );
    assert.equal((await running.done).code, 0);
    const why = await reasons(project, '--cached');
    assert.deepEqual(Object.keys(why), ['moving.test.js', 'title.test.js', 'tool.test.js']);
    assert.match(why['moving.test.js'], /changed meanwhile/);
    assert.match(why['tool.test.js'], /git/);
    for (const book of books(project)) assert.ok(!readFileSync(book).includes('a-secret-name'));
    for (const args of [['part.test.js:2'], ['part.test.js', '--coverage'], ['part.test.js', '-u']])
      assert.deepEqual(await picks(project, '--cached', ...args), ['part.test.js']);

    // The priority stands for anything that no recording can see.
    assert.equal(
      (await project.spawn('nice', ['-n', '19', jtrPath, 'run', 'clock.test.js:2']).done).code,
      1,
    );
    assert.equal((await reasons(project, '--cached'))['clock.test.js'], 'its last run failed');
  });

  test('installed packages, links and env files are inputs @full', async () => {
    await using project = await createRepository({
      'package.json': { scripts: { test: 'node --env-file=test.env --test' } },
      '.gitignore': 'node_modules\n',
      'test.env': 'A=1',
      'node_modules/.store/one/index.js': 'module.exports = 1;',
      'node_modules/.store/two/index.js': 'module.exports = 2;',
      'a.test.js': testFile("test('a', () => assert.equal(require('dep'), 1));"),
    });
    const link = (target) => {
      rmSync(project.path('node_modules/dep'), { force: true });
      symlinkSync(target, project.path('node_modules/dep'));
    };
    link('.store/one');
    assert.equal((await project.jtr('run')).code, 0);
    link('.store/two');
    assert.deepEqual(await picks(project, '--cached'), ['a.test.js']);
    link('.store/one');
    assert.deepEqual(await reasons(project, '--cached'), {});
    project.write({ 'test.env': 'A=2' });
    assert.deepEqual(await reasons(project, '--cached'), { 'a.test.js': 'test.env changed' });
    project.write({ 'test.env': 'A=1', 'node_modules/.store/one/index.js': 'module.exports = 0;' });
    assert.equal((await project.jtr('run', '--cached')).code, 1);
  });

  test('a framework starts again only to search a project whose files differ @full', async () => {
    await using project = await createRepository({
      'package.json': { scripts: { test: 'mocha' } },
      '.gitignore': 'node_modules\n',
      '.mocharc.cjs':
        "const fs = require('node:fs'); fs.appendFileSync('../starts', 'x');" +
        "module.exports = { spec: fs.readFileSync('spec.txt', 'utf8') };",
      'spec.txt': 'checks/*.js',
      'checks/a.js': "it('a', () => {});",
    });
    await project.install('current');
    for (let i = 0; i < 2; i++) await project.jtr('run', '--cached');
    const starts = project.read('../starts');
    assert.equal(cachedIn(await project.jtr('run', '--cached', '--json')).length, 1);
    assert.equal(project.read('../starts'), starts);
    project.write({ 'checks/b.js': "it('b', () => { throw new Error('no'); });" });
    assert.equal((await project.jtr('run', '--cached')).code, 1);
  });

  test('a root hook that one Mocha file gains counts for the others @full', async () => {
    await using project = await createRepository({
      'package.json': { scripts: { test: 'mocha' } },
      '.gitignore': 'node_modules\n',
      'test/a.js': "it('a', () => { if (globalThis.isSpoilt) throw new Error('no'); });",
      'test/b.js': "it('b', () => {});",
    });
    await project.install('current');
    await project.jtr('run');
    project.write({
      'test/b.js': "before(() => { globalThis.isSpoilt = true; });\nit('b', () => {});",
    });
    assert.deepEqual(await picks(project, '--changed'), ['test/a.js', 'test/b.js']);
    assert.equal((await project.jtr('run', '--cached')).code, 1);
  });

  test('steps run before the choice, and a script that needs its shell reuses too @full', async () => {
    await using project = await createRepository({
      'package.json': {
        scripts: { pretest: 'cp source.txt built.txt', test: 'MODE=$(cat mode.txt) node --test' },
      },
      '.gitignore': 'built.txt\n',
      'source.txt': '1',
      'mode.txt': 'a',
      'built.test.js': testFile(
        "test('built', () => assert.equal(fs.readFileSync('built.txt', 'utf8'), '1'));",
      ),
      'mode.test.js': testFile("test('mode', () => assert.equal(process.env.MODE, 'a'));"),
      'plain.test.js': named('plain'),
    });
    await project.jtr('run');
    assert.equal(cachedIn(await project.jtr('run', '--cached', '--json')).length, 3);
    project.write({ 'source.txt': '2', 'mode.txt': 'b' });
    const run = await project.jtr('run', '--cached', '--json');
    assert.deepEqual(
      cachedIn(run).map(({ file }) => file),
      ['plain.test.js'],
    );
    assert.equal(run.lines.at(-1).failed, 2);
  });
});
