// What only a run or a collection shows is remembered for as long as its inputs are unchanged.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { createNodeProject, named, testFile } from '../lib/node-project.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';
import { startServer } from '../lib/server.mjs';
import { startWatch } from '../lib/watch.mjs';

const LIBRARY = {
  'node_modules/cases/index.js': `
    const { describe, it } = require('node:test');
    const log = (title) => require('node:fs').appendFileSync('ran', title + '\\n');
    exports.check = (name, groups) => describe(name, () => {
      for (const [group, cases] of Object.entries(groups)) describe(group, () => {
        for (const one of cases) it(one.code ?? one, () => log(one.code ?? one));
      });
    });`,
};

const RULE = testFile(
  "require('cases').check('rule', {",
  '  valid: [',
  "    'a + b',",
  "    'both',",
  '  ],',
  '  invalid: [',
  "    { code: 'both', output: 'fixed' },",
  '    {',
  "      code: ['one', 'two'].join('\\n'),",
  '    },',
  "    { code: 'fixed' },",
  '  ],',
  '});',
);

const SAMPLES = {
  'samples/a.txt': '',
  'samples/b.txt': '',
  'samples.test.js': testFile(
    "for (const name of fs.readdirSync(__dirname + '/samples')) test(`reads ${name}`, () => {});",
  ),
};

const UNPREDICTED = {
  'package.json': { scripts: { test: 'jest' } },
  'jest.config.js':
    "module.exports = { testMatch: [require('node:fs').readFileSync(__dirname + '/pattern.txt', 'utf8')] };",
  'pattern.txt': '**/*.check.js',
  'a.check.js': "test('a', () => require('node:fs').writeFileSync('ran', ''));",
};

const leavesOf = (nodes) =>
  nodes.flatMap((node) => (node.children?.length ? leavesOf(node.children) : node));

async function observed(project, ...args) {
  const { lines } = await project.jtr('list', '--json', ...args);
  return lines.flatMap(({ tests }) => leavesOf(tests)).filter((node) => node.observed);
}

const titles = async (...args) => (await observed(...args)).map(({ title }) => title);

async function results(project, ...args) {
  const { code, lines, stdout } = await project.jtr('run', '--json', ...args);
  assert.equal(code, 0, stdout);
  return lines.filter(({ event }) => event === 'result');
}

async function storeOf(project) {
  const { stdout } = await project.shell('printf %s "$JTR_CACHE_DIR"');
  const folder = join(stdout, 'observed');
  return join(folder, readdirSync(folder)[0]);
}

describe('what runs have found', sideBySide, () => {
  test("a library's cases are listed at their own lines, and each runs alone", async () => {
    await using project = await createNodeProject({ ...LIBRARY, 'rule.test.js': RULE });
    const ran = await results(project);
    const found = await observed(project);
    assert.deepEqual(
      found.map(({ id }) => id),
      ran.map(({ id }) => id),
    );
    assert.deepEqual(
      found.map(({ line, title }) => `${line} ${title}`),
      ['4 a + b', '5 both', '8 both', '9 one\ntwo', '12 fixed'],
    );
    assert.deepEqual(await observed(project, '--no-cache'), []);

    rmSync(project.path('ran'));
    assert.equal((await results(project, 'rule.test.js:10')).length, 1);
    assert.equal(project.read('ran'), 'one\ntwo\n');
    assert.deepEqual(await observed(project), found);

    project.write({ 'rule.test.js': RULE.replace('a + b', 'a - b') });
    assert.deepEqual(await observed(project), []);
  });

  for (const command of ['jest', 'mocha', 'vitest run --globals']) {
    test(`a library's cases are collected, and run by their lines, under ${command} @full`, async () => {
      const library = LIBRARY['node_modules/cases/index.js'].replace(/.*node:test.*/, '');
      await using project = await createProject(
        {
          'package.json': { scripts: { test: command } },
          'test/node_modules/cases/index.js': library,
          'test/rule.test.js': RULE.replace(/.*/, ''),
        },
        { toolkit: 'current' },
      );
      const found = await observed(project, '--collect');
      assert.deepEqual(
        found.map(({ line }) => line),
        [4, 5, 8, 9, 12],
      );
      const [{ id }] = await results(project, 'test/rule.test.js:8');
      assert.deepEqual([id, project.read('ran')], [found[2].id, 'both\n']);
      assert.equal((await results(project, 'test/rule.test.js:3')).length, 2);
    });
  }

  test('they are forgotten when a folder, a data file or a module changes @full', async () => {
    await using project = await createNodeProject({
      ...LIBRARY,
      ...SAMPLES,
      'words.txt': 'word',
      'words.test.js': testFile("test(fs.readFileSync('words.txt', 'utf8'), () => {});"),
      'list.json': '["listed"]',
      'list.test.js': testFile("require('cases').check('x', { y: require('./list.json') });"),
    });
    await results(project);
    project.write({ 'unrelated.js': '' });
    assert.deepEqual(await titles(project), ['listed', 'reads a.txt', 'reads b.txt', 'word']);
    assert.match((await project.jtr('list')).stdout, /^4 tests in 3 files .* 4 observed$/m);
    rmSync(project.path('samples/a.txt'));
    assert.deepEqual(await titles(project), ['listed', 'word']);
    project.write({ 'words.txt': 'other' });
    assert.deepEqual(await titles(project), ['listed']);
    project.write({ 'list.json': '["other"]' });
    assert.deepEqual(await titles(project), []);
  });

  test('titles that change from run to run neither fail nor pile up @full', async () => {
    await using project = await createNodeProject({
      'a.test.js': testFile("test('fixed', () => {});", 'test(`pid ${process.pid}`, () => {});'),
    });
    for (const args of [[], [], ['a.test.js:3'], ['-t', 'pid']]) {
      const { id } = (await results(project, ...args)).at(-1);
      assert.deepEqual(
        (await observed(project)).map((node) => node.id),
        [id],
      );
    }
    const [{ id }] = await observed(project);
    assert.equal((await results(project, '--id', id, 'a.test.js:2')).length, 1);
    assert.deepEqual(await observed(project), []);
  });

  test('a case that stands in two places gets neither @full', async () => {
    await using project = await createNodeProject({
      ...LIBRARY,
      'a.test.js': testFile(
        "const unused = ['twice'];",
        "const used = ['twice'];",
        "require('cases').check('x', {",
        '  y: used.slice(),',
        '});',
      ),
    });
    await results(project);
    const [{ line }] = await observed(project);
    assert.ok(line > 3, `it is at line ${line}`);
  });

  test('a title with the value of a variable is not stored @full', async () => {
    await using project = await createNodeProject({
      'package.json': { scripts: { test: 'node --env-file=.env --test' } },
      '.env': 'KEY=from-the-file',
      'a.test.js': testFile(
        "for (const title of [process.env.KEY, process.env.TOKEN, 'plain'])",
        '  test(`${Buffer.from(title)}`, () => {});',
      ),
    });
    const env = { TOKEN: 'from-the-shell' };
    assert.equal((await results(project, { env })).length, 3);
    assert.deepEqual(await titles(project, { env }), ['plain']);
    assert.doesNotMatch(readFileSync(await storeOf(project), 'latin1'), /from-the/);
  });

  test('a damaged store is empty, and the next run replaces it @full', async () => {
    await using project = await createNodeProject(SAMPLES);
    await results(project);
    const store = await storeOf(project);
    writeFileSync(store, readFileSync(store).subarray(0, -3));
    assert.deepEqual(await titles(project), []);
    await results(project);
    assert.deepEqual(await titles(project), ['reads a.txt', 'reads b.txt']);
  });

  test('--collect lists them without running any, and leaves the failures alone', async () => {
    await using project = await createNodeProject({
      ...LIBRARY,
      'rule.test.js': RULE,
      'bad.test.js': testFile("test('bad', () => assert.fail());"),
    });
    assert.equal((await project.jtr('run', 'bad.test.js')).code, 1);
    assert.equal((await observed(project, '--collect')).length, 5);
    assert.equal(existsSync(project.path('ran')), false);
    assert.equal((await observed(project)).length, 5);
    assert.match((await project.jtr('run', '--failed', '--dry-run')).stdout, /bad\.test\.js/);
  });

  test('--collect works without the cache, and names a file that cannot load @full', async () => {
    await using project = await createNodeProject({
      ...SAMPLES,
      'broken.test.js': testFile("test('a', () => {});", "require('absent');"),
    });
    const { code, stdout, stderr } = await project.jtr('list', '--collect', '--no-cache');
    assert.equal(code, 2);
    assert.match(stderr, /broken\.test\.js.*absent/s);
    assert.match(stdout, /reads b\.txt \[observed\]/);
    assert.deepEqual(await observed(project), []);
  });

  test("a file is remembered until its config's inputs change @full", async () => {
    await using project = await createProject(UNPREDICTED, { toolkit: 'current' });
    const files = async (...args) =>
      (await project.jtr('list', '--json', ...args)).lines.map((line) => [
        line.file,
        line.observed,
      ]);
    assert.deepEqual(await files(), []);
    assert.deepEqual(await files('--collect'), [['a.check.js', true]]);
    assert.equal(existsSync(project.path('ran')), false);
    assert.deepEqual(await files('--no-cache'), []);
    assert.equal((await results(project, 'a.check.js:1')).length, 1);
    assert.equal((await results(project, '--related', 'a.check.js')).length, 1);
    assert.match((await project.jtr('explain', 'a.check.js')).stdout, /is a test of Jest/);

    await using server = await startServer(project);
    await server.request('jtr/tree');
    await server.untilListing({ 'a.check.js': ['a'] });
    project.write({ 'pattern.txt': '**/*.other.js' });
    assert.deepEqual(await files(), []);
    await server.untilListing({});
  });

  test('a watch runs a found file again when what it imports changes @full', async () => {
    await using project = await createProject(
      { ...UNPREDICTED, 'lib.js': '', 'a.check.js': "require('./lib');\ntest('a', () => {});" },
      { toolkit: 'current' },
    );
    await using watch = startWatch(project);
    assert.deepEqual((await watch.nextRun()).files, ['a.check.js']);
    project.write({ 'lib.js': '// edited' });
    assert.match((await watch.nextRun()).reasons['a.check.js'], /lib\.js/);
  });

  test('the files behind a program of the project are remembered, and run through it @full', async () => {
    const program = (folder) =>
      `const { status } = require('node:child_process').spawnSync(process.execPath, ['--test', '${folder}/a.js'], { stdio: 'inherit', env: { ...process.env, MODE: 'made' } });
      process.exit(status);`;
    await using project = await createNodeProject({
      ...LIBRARY,
      'package.json': { scripts: { test: 'node make.js' } },
      'make.js': program('checks'),
      'checks/a.js': `require('node:test'); require('node:assert').equal(process.env.MODE, 'made');
        require('cases').check('x', { y: [
          'first',
          'second',
        ] });`,
    });
    assert.equal((await results(project)).length, 2);
    assert.deepEqual(await titles(project), ['first', 'second']);
    assert.equal((await results(project)).length, 2);
    const picked = await results(project, 'checks/a.js:4');
    assert.deepEqual(
      picked.map(({ titles }) => titles),
      [['x', 'y', 'second']],
    );
    project.write({ 'make.js': program('other') });
    assert.deepEqual(await titles(project), []);
  });

  test("a server's tree and lenses follow another process, and survive a restart", async () => {
    await using project = await createNodeProject({ ...LIBRARY, 'rule.test.js': RULE });
    const cases = [
      'valid > a + b',
      'valid > both',
      'invalid > both',
      'invalid > one\ntwo',
      'invalid > fixed',
    ];
    const listing = { 'rule.test.js': cases.map((title) => `rule > ${title}`) };
    {
      await using server = await startServer(project);
      await server.request('jtr/tree');
      await results(project);
      await server.untilListing(listing);
    }
    await using server = await startServer(project);
    await server.request('jtr/tree');
    assert.deepEqual(server.listing(), listing);
    await server.open('rule.test.js');
    const lens = (await server.lenses('rule.test.js')).find(({ range }) => range.start.line === 7);
    const { verdicts, events } = await server.run({ include: lens.command.arguments });
    assert.deepEqual(verdicts, ['passed rule > invalid > both']);
    assert.ok(events.every(({ unlisted }) => !unlisted));
  });

  test('jtr/collect fills the tree, which then follows the samples @full', async () => {
    await using project = await createNodeProject({ ...SAMPLES, 'b.test.js': named('b') });
    await using server = await startServer(project);
    await server.request('jtr/tree');
    const predicted = server.listing();
    assert.deepEqual(await server.request('jtr/collect', {}), { problems: [] });
    await server.untilListing({
      ...predicted,
      'samples.test.js': [...predicted['samples.test.js'], 'reads a.txt', 'reads b.txt'],
    });
    project.write({ 'samples/c.txt': '' });
    await server.untilListing(predicted);
  });

  test('an untrusted workspace collects nothing @full', async () => {
    await using project = await createNodeProject({
      'a.test.js': testFile("fs.writeFileSync('loaded', '');", "test('a', () => {});"),
    });
    await using server = await startServer(project, { options: { trusted: false } });
    await assert.rejects(server.request('jtr/collect', {}), /not trusted/);
    assert.equal(existsSync(project.path('loaded')), false);
  });
});
