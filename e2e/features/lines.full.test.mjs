// The tests of a line: `--related FILE:LINE`, the lens on a function, and coverage by test.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { createNodeProject, testFile } from '../lib/node-project.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';
import { startServer, titlesOf, verdictsOf } from '../lib/server.mjs';

const CART = `const RATE = 2;
function price(item) {
  return item * RATE;
}
function total(items) {
  return items.map((item) => price(item)).length;
}
const label = (n) => {
  const sign = (x) => (x < 0 ? '-' : '');
  return n === 0 ? 'free' : sign(n);
};
class Cart {
  async size() {
    return 0;
  }
}
function early() {
  return 1;
}
function prepared() {
  return 2;
}
function unused() {
  return 3;
}
early();
`;
const EXPORTS = '{ price, total, label, Cart, prepared, unused }';

const CART_TESTS = `it('price', () => { cart.price(1); });
it('empty total', () => { cart.total([]); });
it('full total', () => { cart.total([1]); });
it('free', () => { cart.label(0); });
describe('hooks', () => {
  beforeEach(() => { cart.prepared(); });
  it('twin', () => { cart.label(-1); });
  it('twin', async () => { await new cart.Cart().size(); });
});
`;
const ALL = ['empty total', 'free', 'full total', 'hooks > twin', 'hooks > twin', 'other', 'price'];

const FRAMEWORKS = {
  Jest: { script: 'jest' },
  Vitest: {
    script: 'vitest run',
    extension: 'ts',
    head: "import { beforeEach, describe, it } from 'vitest';\n",
  },
  'node:test': {
    script: 'node --test',
    head: "const { beforeEach, describe, it } = require('node:test');\n",
  },
  Mocha: { script: "mocha '*.test.js'" },
};

function cartProject({ script, extension = 'js', head = '\n' }) {
  const isModule = extension === 'ts';
  const load = isModule ? "import * as cart from './cart';" : "const cart = require('./cart');";
  return createProject(
    {
      'package.json': { scripts: { test: script } },
      [`cart.${extension}`]: `${CART}${isModule ? 'export' : 'module.exports ='} ${EXPORTS};\n`,
      [`cart.test.${extension}`]: `${head}${load}\n${CART_TESTS}`,
      [`other.test.${extension}`]: `${head}${load}\nit('other', () => { cart.label(0); });\n`,
    },
    { toolkit: 'current' },
  );
}

/** The titles that `jtr list` names for these lines, and its note. */
async function listed(project, ...lines) {
  const run = await project.jtr('list', '--json', ...lines.flatMap((line) => ['--related', line]));
  assert.equal(run.code, 0, run.stderr);
  return { titles: run.lines.flatMap(({ tests }) => titlesOf(tests)).sort(), note: run.stderr };
}

async function expectExactly(project, line, titles) {
  assert.deepEqual(await listed(project, line), { titles, note: '' }, line);
}

async function expectWhole(project, line, titles, why) {
  const found = await listed(project, line);
  assert.deepEqual(found.titles, titles, line);
  assert.match(found.note, new RegExp(`^note: Picked whole test files for ${line}: .*${why}`, 'm'));
}

async function measure(project, ...args) {
  const { code, stdout, stderr } = await project.jtr('run', '--coverage', ...args);
  assert.equal(code, 0, stdout + stderr);
}

const LIB = 'exports.f = () => {\n  return 1;\n};\nexports.g = () => {\n  return 2;\n};\n';
const LOAD = "const lib = require('./lib.js');";
const calls = (title, name) => `test('${title}', () => { if (!lib.${name}()) throw 1; });`;
const libProject = (more) =>
  createNodeProject({
    'lib.js': LIB,
    'a.test.js': testFile(LOAD, calls('a1', 'f'), calls('a2', 'g'), calls('a3', 'f')),
    'b.test.js': testFile(LOAD, calls('b', 'g')),
    ...more,
  });

describe('the tests of a line', sideBySide, () => {
  for (const [name, framework] of Object.entries(FRAMEWORKS)) {
    test(`are those that reached its function in ${name}`, async () => {
      await using project = await cartProject(framework);
      const at = (line) => `cart.${framework.extension ?? 'js'}:${line}`;
      await expectWhole(project, at(3), ALL, 'no coverage is stored for cart.test.* and 1 more');
      await measure(project);

      for (const line of [2, 3, 4]) await expectExactly(project, at(line), ['full total', 'price']);
      await expectExactly(project, at(6), ['empty total', 'full total']);
      await expectExactly(project, at(9), ['hooks > twin']);
      await expectExactly(project, at(10), ['free', 'hooks > twin', 'other']);
      await expectExactly(project, at(21), ['hooks > twin', 'hooks > twin']);
      await expectWhole(project, at(1), ALL, 'top level');
      await expectWhole(project, at(18), ALL, 'ran outside any test');
      const unused = await listed(project, at(24));
      assert.deepEqual(unused, {
        titles: [],
        note: `note: No test reached unused at ${at(24)}.\n`,
      });

      const run = await project.jtr('run', '--json', '--related', at(14), '--related', at(3));
      const ids = run.lines.filter(({ event }) => event === 'result').map(({ id }) => id);
      assert.deepEqual(
        [run.code, ids.map((id) => id.replace(/^.*?::/, '')).sort()],
        [0, ['full total', 'hooks::twin#2', 'price']],
      );
    });
  }

  test('give way to whole files after an edit, until it is undone or measured', async () => {
    const reads = "require('node:fs').readFileSync('which.txt', 'utf8')";
    await using project = await libProject({
      'which.txt': 'g',
      'c.test.js': testFile(LOAD, `test('c', () => { lib[${reads}](); });`),
    });
    const everything = ['a1', 'a2', 'a3', 'b', 'c'];
    await measure(project);
    await expectExactly(project, 'lib.js:2', ['a1', 'a3']);

    project.write({ 'lib.js': LIB.replace('return 1', 'const one = 1;\n  return one') });
    await expectWhole(project, 'lib.js:3', ['a1', 'a2', 'a3'], 'function has changed since a.test');
    await expectWhole(project, 'lib.js:6', everything, 'stale');
    project.write({ 'lib.js': LIB.replace('return 2', 'return exports.f()') });
    await expectWhole(project, 'lib.js:2', everything, 'stale');
    project.write({ 'lib.js': LIB.replace('return 1', 'return (') });
    await expectWhole(project, 'lib.js:2', everything, 'cannot read the functions');
    project.write({ 'lib.js': `\uFEFF${LIB.replaceAll('\n', '\r\n')}` });
    await expectExactly(project, 'lib.js:2', ['a1', 'a3']);

    project.write({ 'lib.js': LIB, 'which.txt': 'f' });
    await expectWhole(project, 'lib.js:2', ['a1', 'a3', 'c'], 'coverage of c.test.js is stale');
    project.write({ 'b.test.js': testFile(LOAD, calls('b', 'f'), calls('b2', 'g')) });
    await measure(project, 'b.test.js', '-t', 'b2');
    await expectWhole(project, 'lib.js:2', ['a1', 'a3', 'b', 'b2', 'c'], 'stale');
    await measure(project, '--related', 'lib.js:2');
    await expectExactly(project, 'lib.js:2', ['a1', 'a3', 'b', 'c']);
    await expectExactly(project, 'lib.js:5', ['a2', 'b2']);
  });

  test('are narrowed by targets, and add up with other changes', async () => {
    await using project = await libProject();
    await measure(project);
    const ran = async (...args) =>
      verdictsOf((await project.jtr('run', '--json', '--related', 'lib.js:2', ...args)).lines);
    assert.deepEqual(await ran('a.test.js:4', 'a.test.js:5'), ['passed a3']);
    assert.deepEqual(await ran('--exclude', 'a.test.js:5'), ['passed a1']);
    assert.deepEqual(await ran('--related', 'b.test.js'), ['passed a1', 'passed a3', 'passed b']);
    const { stdout } = await project.jtr('list', '--related', 'lib.js:2');
    assert.match(stdout, /^a\.test\.js.*\n.* a1\n.* a3\n\n2 tests in 1 file\n$/);
  });

  test('miss none that overlap, run in a child, hide from coverage or change titles', async () => {
    const wait = 'await new Promise(setImmediate);';
    const child = `require('node:child_process').execFileSync(process.execPath, ['-e', "require('./lib.js').f()"]);`;
    await using project = await createNodeProject({
      'lib.js': LIB,
      'overlap.test.js': testFile(
        LOAD,
        "require('node:test').describe('all', { concurrency: true }, () => {",
        `test('one', async () => { ${wait} lib.f(); ${wait} });`,
        `test('two', async () => { ${wait} lib.g(); ${wait} });`,
        '});',
      ),
      'child.test.js': testFile(LOAD, calls('direct', 'f'), `test('child', () => { ${child} });`),
      'random.test.js': testFile(
        LOAD,
        "test('at ' + Math.random(), () => { lib.f(); });",
        calls('fixed', 'g'),
      ),
    });
    await measure(project);
    const { code, lines } = await project.jtr('run', '--json', '--related', 'lib.js:2');
    assert.deepEqual(
      [code, verdictsOf(lines).map((verdict) => verdict.replace(/^passed | 0\..*/g, ''))],
      [0, ['all > one', 'all > two', 'at', 'child', 'direct']],
    );
    assert.match(lines.find(({ event }) => event === 'notice').message, /overlap in time/);
  });

  test('are whole files where a framework or a comment keeps them from being measured', async () => {
    await using project = await createProject(
      {
        'package.json': { scripts: { test: 'jest' } },
        'lib.js': `/* istanbul ignore next */\n${LIB}`,
        'a.test.js': `${LOAD}\n${calls('a1', 'f')}\n${calls('a2', 'g')}\n`,
        'c.test.js': `${LOAD}\ntest('c', () => {});\n`,
        'b.test.js': `import { test } from 'bun:test';\n${LOAD}\n${calls('b1', 'g')}\n${calls('b2', 'f')}\n`,
      },
      { toolkit: 'current', runtimes: ['bun'] },
    );
    await measure(project, 'a.test.js', 'b.test.js', 'c.test.js');
    await expectWhole(project, 'lib.js:3', ['a1', 'a2', 'b1', 'b2', 'c'], 'a comment may hide');
    await expectWhole(project, 'lib.js:6', ['a2', 'b1', 'b2'], 'single tests in b.test.js');
  });

  test('refuse a line that does not exist', async () => {
    await using project = await libProject();
    const mistakes = {
      'lib.js:7': /--related lib\.js:7: the file has 6 lines/,
      'lib.js:0': /lines count from 1/,
      'gone.js:2': /--related gone\.js: no such file/,
      '.:1': /a folder has no lines/,
    };
    for (const [target, message] of Object.entries(mistakes)) {
      for (const command of ['run', 'list']) {
        const { code, stdout, stderr } = await project.jtr(command, '--related', target);
        assert.deepEqual([code, stdout], [2, ''], target);
        assert.match(stderr, message);
      }
    }
  });
});

describe('in an editor', sideBySide, () => {
  const titlesIn = async (server) =>
    (await server.lenses('lib.js')).map(({ range, command }) => [range.start.line, command.title]);

  test('a function has a lens that runs its tests, and follows runs and edits', async () => {
    const breaks = `test('b', () => { lib.f(); require('node:assert').ok(!process.env.BREAK); });`;
    await using project = await libProject({ 'b.test.js': testFile(LOAD, breaks) });
    await using server = await startServer(project, { options: { codeLens: ['functions'] } });
    const refreshed = async (change) => {
      const before = server.said('workspace/codeLens/refresh').length;
      await change();
      await server.until(() => server.said('workspace/codeLens/refresh').length > before);
      return titlesIn(server);
    };
    server.open('lib.js');
    assert.deepEqual(await titlesIn(server), []);
    assert.deepEqual(await refreshed(() => server.run({ coverage: true })), [
      [0, '3 tests'],
      [3, '1 test'],
    ]);
    assert.deepEqual(await refreshed(() => project.jtr('run', { env: { BREAK: '1' } })), [
      [0, '3 tests, 1 failing'],
      [3, '1 test'],
    ]);
    const [lens] = await server.lenses('lib.js');
    assert.match(await server.execute(lens.command), /^3 passed/);
    assert.deepEqual((await titlesIn(server))[0], [0, '3 tests']);

    assert.deepEqual(await refreshed(() => server.edit('lib.js', `\n\n\n${LIB}`)), [
      [3, '3 tests (stale)'],
      [6, '1 test (stale)'],
    ]);
    const [moved] = await server.lenses('lib.js');
    assert.match(await server.execute(moved.command), /^4 passed.*save first/);
    assert.deepEqual(server.said('jtr/coverageChanged'), []);

    await server.notify('workspace/didChangeConfiguration', { settings: { codeLens: ['run'] } });
    assert.deepEqual(await titlesIn(server), []);
  });

  test("a run's coverage can be narrowed to one test, and a line can be asked for", async () => {
    await using project = await libProject();
    await using server = await startServer(project);
    const uri = server.uri('lib.js');
    const { events } = await server.run({ coverage: true });
    const { files, tests } = events.find(({ event }) => event === 'coverage');
    const own = files.findIndex((file) => file.uri === uri);
    const names = tests.filter((one) => one.files.includes(own)).map(({ id }) => id.split('::')[1]);
    assert.deepEqual(names.sort(), ['a1', 'a2', 'a3', 'b']);
    const details = (index) =>
      server.request('jtr/coverageDetails', { runId: 1, uri, test: index });
    const { lines, functions } = await details(tests.findIndex(({ id }) => id.endsWith('::a2')));
    assert.deepEqual(
      lines.map(({ hits }) => hits),
      [0, 0, 0, 1, 1, 1],
    );
    assert.deepEqual(functions, [
      { line: 0, hits: 0, name: 'f' },
      { line: 3, hits: 1, name: 'g' },
    ]);
    await assert.rejects(details(tests.length), /"test" is no index/);

    const { verdicts } = await server.run({ related: [{ uri, line: 4 }] });
    assert.deepEqual(verdicts, ['passed a2', 'passed b']);
    const past = await server.run({ related: [{ uri, line: 6 }] });
    assert.deepEqual(past.verdicts, []);
    assert.match(past.events.find(({ event }) => event === 'error').message, /has 6 lines/);
  });
});
