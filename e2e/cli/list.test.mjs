import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { createNodeProject, testFile } from '../lib/node-project.mjs';
import { nodesOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';
import { jtrPath } from '../lib/tools.mjs';

const CART = testFile(
  "describe('cart', () => {",
  "  test('adds', () => {});",
  "  test.skip('removes', () => {});",
  '  test(`on ${process.env.HOST}`, () => {});',
  '});',
  "if (process.env.SLOW) test('slow', () => {});",
  "/* 🎉 */ test('red\\x1b[31m\\nline', () => {});",
);
const ONE = testFile("test('one', () => {});");

describe('usage', sideBySide, () => {
  test('help and the version go to stdout, and mistakes to stderr with code 2', async () => {
    await using project = await createProject({});
    for (const [args, code, stream, text] of [
      [['--version'], 0, 'stdout', /^jtr \d+\.\d+\.\d+\n$/],
      [['--help'], 0, 'stdout', /Commands:\n {2}run /],
      [['run', '--help'], 0, 'stdout', /--dry-run/],
      [['run', '-h'], 0, 'stdout', /^(?=.*--bail)(?=.*--retries)(?=.*--timeout)(?=.*--quiet)/s],
      [['help', 'report'], 0, 'stdout', /jtr report.*--coverage/s],
      [['help', 'diagnose'], 0, 'stdout', /jtr diagnose.*--repeat/s],
      [['help', 'mcp'], 0, 'stdout', /jtr mcp/],
      [['help', 'list'], 0, 'stdout', /--no-cache/],
      [[], 2, 'stderr', /Usage:/],
      [['lsit'], 2, 'stderr', /Did you mean jtr list\?/],
      [['run', '--json', '--fialed'], 2, 'stderr', /Did you mean --failed\?/],
      [['list'], 2, 'stderr', /no test files in /],
    ]) {
      const run = await project.jtr(...args);
      assert.equal(run.code, code, args.join(' '));
      assert.match(run[stream], text);
      assert.equal(run.stdout + run.stderr, run[stream]);
    }
  });
});

describe('jtr list', sideBySide, () => {
  test('draws a tree with lines, marks and a count', async () => {
    await using project = await createNodeProject({ 'src/cart.test.js': CART });
    const { code, stdout } = await project.jtr('list', '--no-cache');
    assert.equal(code, 0);
    assert.deepEqual(stdout.split('\n'), [
      'src/cart.test.js  node:test',
      '    2 ├─ cart',
      '    3 │  ├─ adds',
      '    4 │  ├─ removes [skip]',
      '    5 │  └─ on ${process.env.HOST} [dynamic]',
      '    7 ├─ slow [conditional]',
      '    8 └─ red\\x1b[31m\\nline',
      '',
      '5 tests in 1 file · 1 skip · 1 dynamic · 1 conditional',
      '',
    ]);
  });

  test('gives JSON with UTF-16 columns, and only the part around a line', async () => {
    await using project = await createNodeProject({ 'cart.test.js': CART });
    const { id, ...last } = (await project.jtr('list', '--json')).lines[0].tests.at(-1);
    assert.equal(typeof id, 'string');
    const title = 'red\x1b[31m\nline';
    assert.deepEqual(last, { kind: 'test', title, line: 8, column: 10, endLine: 8 });

    for (const target of ['cart.test.js:3', 'cart.test.js:3:9', './cart.test.js:3:']) {
      const titles = nodesOf(await project.jtr('list', '--json', target)).map((n) => n.title);
      assert.deepEqual(titles, ['cart', 'adds']);
    }
    assert.equal(nodesOf(await project.jtr('list', '--json', 'cart.test.js:3', '.')).length, 6);
  });

  test('names problems in a file and in its config', async () => {
    await using project = await createProject({
      'package.json': { devDependencies: { jest: '30' } },
      'jest.config.js': '\nmodule.exports = { testPathIgnorePatterns: fromElsewhere() };\n',
      'a.test.js': "test('a', () => {});\nconst = ;\n",
    });
    const [{ problems }] = (await project.jtr('list', '--json')).lines;
    const places = problems.map(({ file, line }) => [file, line]);
    assert.deepEqual(places, [
      [undefined, 2],
      ['jest.config.js', 2],
    ]);
    assert.match(
      (await project.jtr('list')).stdout,
      /! a\.test\.js:2: .*\n +! jest\.config\.js:2: /,
    );
  });

  test('takes paths as they are, also through a link', async () => {
    const files = { 'a:1/[x].test.js': ONE, 'a:1/x.test.js': ONE, '-b.test.js': ONE };
    await using project = await createNodeProject(files);
    symlinkSync(project.root, join(project.home, 'link'));
    const listed = async (cwd, ...targets) =>
      (await project.jtr('list', '--json', '--', ...targets, { cwd })).lines.map((l) => l.file);
    assert.deepEqual(await listed('.', 'a:1'), ['a:1/[x].test.js', 'a:1/x.test.js']);
    assert.deepEqual(await listed('.', 'a:1/[x].test.js:2'), ['a:1/[x].test.js']);
    assert.deepEqual(await listed('../link', '-b.test.js'), ['-b.test.js']);
    const throughLink = join(project.home, 'link/-b.test.js');
    assert.deepEqual(await listed('../link/a:1', throughLink), ['../-b.test.js']);
  });

  test('says what is wrong with a target', async () => {
    await using project = await createNodeProject({ 'a.test.js': ONE, 'docs/notes.md': 'hi' });
    for (const [target, text] of [
      ['gone.test.js:3', /gone\.test\.js: no such file/],
      ['*.test.js', /never patterns/],
      ['docs/notes.md', /notes\.md.*\w+/],
      ['docs', /no test files in docs/],
      ['docs:1', /a folder has no lines/],
      ['a.test.js:0', /lines count from 1/],
      ['a.test.js:99', /No test or suite at a\.test\.js:99/],
      ['\x1b[2J', /\\x1b\[2J: no such file/],
    ]) {
      const { code, stdout, stderr } = await project.jtr('list', '--json', target);
      assert.deepEqual({ code, stdout }, { code: 2, stdout: '' }, target);
      assert.match(stderr, text);
    }
    const mixed = await project.jtr('list', '--json', 'docs', 'a.test.js');
    assert.deepEqual([mixed.code, mixed.lines.length], [0, 1]);
    assert.match(mixed.stderr, /^note: no test files in docs/);
  });

  test('is quiet about a closed pipe, but not about a full disk', async () => {
    const many = testFile("for (let i = 0; i < 9000; i++) test('number ' + i, () => {});");
    await using project = await createNodeProject({ 'a.test.js': many });
    const options = { env: { JTR: jtrPath } };
    const piped = await project.shell('{ "$JTR" list; echo "code $?" >&2; } | head -1', options);
    assert.deepEqual([piped.stdout, piped.stderr], ['a.test.js  node:test\n', 'code 0\n']);
    const full = await project.shell('"$JTR" list > /dev/full', options);
    assert.deepEqual([full.code, full.stderr], [2, 'error: cannot write to standard output\n']);
  });
});
