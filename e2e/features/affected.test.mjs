import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { describe, test } from 'node:test';
import { createProject, sideBySide } from '../lib/project.mjs';

const COMMIT = 'git add -A && git -c user.name=a -c user.email=a@example.com commit -qm change';

const nodeTest = (source) =>
  `import { test } from 'node:test';\nimport { f } from ${JSON.stringify(source)};\ntest('calls', () => f());\ntest('idles', () => {});\n`;

const FILES = {
  'package.json': { type: 'module', scripts: { test: 'node --test' } },
  '.gitignore': 'ignored.js\n',
  'README.md': '',
  'lib/a.js': 'export function f() {}\n',
  'lib/-b "é\n.js': 'export function f() {}\n',
  'one/a.test.js': nodeTest('../lib/a.js'),
  'two/b.test.js': nodeTest('../lib/-b "é\n.js'),
};

async function sh(project, line) {
  const { code, stderr } = await project.shell(line);
  assert.equal(code, 0, stderr);
}

/** The picked files of a dry run, each with its reason. */
async function reasons(project, ...args) {
  const { code, lines, stderr } = await project.jtr('run', '--dry-run', '--json', ...args);
  assert.equal(code, 0, stderr);
  const picked = lines.filter(({ event }) => event === 'picked');
  return Object.fromEntries(picked.map(({ file, reason }) => [file, reason]));
}

const picks = async (project, ...args) => Object.keys(await reasons(project, ...args));

async function assertRefused(project, args, message) {
  const { code, stderr } = await project.jtr('run', ...args);
  assert.match(stderr, message);
  assert.equal(code, 2);
}

describe('affected tests', sideBySide, () => {
  test('--related runs the importers, says why, and combines with other choices', async () => {
    await using project = await createProject(FILES);
    const run = await project.jtr('run', '--related', 'lib/a.js', '-t', 'calls');
    assert.match(run.stdout, /one\/a\.test\.js {2}imports lib\/a\.js\n.*1 passed/s);
    assert.doesNotMatch(run.stdout, /b\.test|idles/);
    assert.equal(run.code, 0);
    assert.deepEqual(await picks(project, 'two', '--related=lib'), ['two/b.test.js']);

    const dry = await project.jtr('run', '--related', 'lib/a.js', '--dry-run');
    assert.doesNotMatch(dry.stdout, /imports/);
    assert.match(dry.stderr, /imports lib\/a\.js/);

    const none = await project.jtr('run', '--related', 'README.md', '--json');
    assert.deepEqual(
      none.lines.map(({ event }) => event),
      ['notice', 'end'],
    );
    assert.equal(none.code, 0);
    await assertRefused(project, ['--related', 'lib/typo.js'], /lib\/typo\.js: no such file/);
    rmSync(project.path('lib/a.js'));
    assert.deepEqual(await reasons(project, '--related', 'lib/a.js'), {
      'one/a.test.js': 'imports lib/a.js, which is gone',
    });
  });

  test('--changed asks git', async () => {
    await using project = await createProject(FILES);
    const both = ['one/a.test.js', 'two/b.test.js'];
    await assertRefused(project, ['--changed'], /needs a git repository/);
    await sh(project, 'git init -qb main && git add one');
    assert.deepEqual(await picks(project, '--changed'), both);

    await sh(project, `${COMMIT} && touch ignored.js`);
    const clean = await project.jtr('run', '--changed');
    assert.match(clean.stderr, /No tests are affected: nothing has changed/);
    assert.equal(clean.code, 0);

    project.write({ 'lib/-b "é\n.js': 'export const f = () => {};\n' });
    assert.deepEqual(await picks(project, '--changed'), ['two/b.test.js']);
    assert.deepEqual(await picks(project, '--changed', { cwd: 'two' }), ['b.test.js']);
    await sh(project, `${COMMIT} && git checkout -qb topic HEAD~ && git mv lib/a.js lib/c.js`);
    assert.deepEqual(await picks(project, '--changed'), ['one/a.test.js']);

    // What happened on main since the branches parted is not this one's change.
    await sh(project, COMMIT);
    project.write({ 'new.test.js': nodeTest('./lib/c.js') });
    assert.deepEqual(await picks(project, '--changed=main'), ['new.test.js', 'one/a.test.js']);
    await assertRefused(project, ['--changed=mian'], /--changed=mian names no commit/);
    await assertRefused(project, ['--changed=--output=x'], /needs a branch/);
    await assertRefused(project, ['--changed', 'main'], /write --changed=main/);
  });

  test('--changed looks into submodules', async () => {
    await using project = await createProject(FILES);
    await sh(project, `(cd lib && git init -q && ${COMMIT}) && git init -q && ${COMMIT}`);
    assert.deepEqual(await picks(project, '--changed'), []);
    rmSync(project.path('lib/a.js'));
    const gone = { 'one/a.test.js': 'imports lib/a.js, which is gone' };
    assert.deepEqual(await reasons(project, '--changed'), gone);
    await sh(project, `(cd lib && ${COMMIT}) && ${COMMIT}`);
    assert.deepEqual(await reasons(project, '--changed=HEAD~'), gone);
  });

  test('coverage adds what the graph cannot see, and narrows while it holds', async () => {
    const sum = (body, top = '') => `${top}exports.sum = (a, b) => {\n  return ${body};\n};\n`;
    const helper = (code) => `const { sum } = require('../sum');\nexports.help = () => ${code};\n`;
    await using project = await createProject(
      {
        'package.json': {
          scripts: { test: 'jest' },
          jest: { coveragePathIgnorePatterns: ['/support/'] },
        },
        '.gitignore': 'node_modules\n',
        'sum.js': sum('a + b'),
        'hidden.js': 'exports.value = 1;\n',
        'support/help.js': helper('0'),
        'calls.test.js': "test('t', () => expect(require('./sum').sum(1, 2)).toBe(3));\n",
        'loads.test.js': "test('t', () => void require('./support/help').help());\n",
        'sly.test.js': "test('t', () => void require('loader')('hidden'));\n",
        'node_modules/loader/index.js':
          "module.exports = (name) => require(process.cwd() + '/' + name);\n",
      },
      { toolkit: 'current' },
    );
    const importers = ['calls.test.js', 'loads.test.js'];
    await sh(project, `git init -q && ${COMMIT}`);
    assert.deepEqual(await picks(project, '--related', 'hidden.js'), []);
    assert.equal((await project.jtr('run', '--coverage')).code, 0);
    assert.deepEqual(await reasons(project, '--related', 'hidden.js'), {
      'sly.test.js': 'its last run loaded hidden.js',
    });
    assert.deepEqual(await picks(project, '--related', 'sum.js'), importers);
    project.write({ 'new.test.js': project.read('sly.test.js') });
    assert.deepEqual(await picks(project, '--related', 'hidden.js'), [
      'new.test.js',
      'sly.test.js',
    ]);
    rmSync(project.path('new.test.js'));

    project.write({ 'sum.js': sum('a - b') });
    assert.deepEqual(await picks(project, '--related', 'sum.js'), ['calls.test.js']);
    assert.deepEqual(await picks(project, '--changed'), ['calls.test.js']);
    for (const text of [sum('a - b', 'setUp();\n'), sum('a b')]) {
      project.write({ 'sum.js': text });
      assert.deepEqual(await picks(project, '--changed'), importers);
    }

    // The helper is not measured, and now makes a call that the trace knows nothing of.
    project.write({ 'sum.js': sum('a + b'), 'support/help.js': helper('sum(1, 1)') });
    await sh(project, COMMIT);
    project.write({ 'sum.js': sum('a - b') });
    assert.deepEqual(await picks(project, '--changed'), importers);
  });

  test('a test whose trace may lack what it loads runs for any change', async () => {
    const file = (body) => `require('node:test').test('t', () => { ${body} });\n`;
    const loads = (name) => `require('loader')('${name}');`;
    await using project = await createProject({
      'package.json': { scripts: { test: 'node --test' } },
      'node_modules/loader/index.js':
        "module.exports = (name) => require(process.cwd() + '/' + name);\n",
      'early.js': 'exports.value = 1;\n',
      'late.js': 'exports.value = 1;\n',
      'cut.test.js': file(`if (!process.env.READY) throw 1; ${loads('late')}`),
      'plain.test.js': file('if (!process.env.READY) throw 1;'),
      'sly.test.js': file(loads('early')),
    });
    assert.equal((await project.jtr('run', '--coverage')).code, 1);
    const picked = await reasons(project, '--related', 'late.js');
    assert.deepEqual(Object.keys(picked), ['cut.test.js']);
    assert.match(picked['cut.test.js'], /cut short/);
    project.write({ 'sly.test.js': file(loads('late')) });
    assert.deepEqual(await picks(project, '--related', 'late.js'), ['cut.test.js', 'sly.test.js']);
    assert.equal((await project.jtr('run', '--coverage', { env: { READY: '1' } })).code, 0);
    assert.deepEqual(await picks(project, '--related', 'early.js'), []);
  });
});
