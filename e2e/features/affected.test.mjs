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

  test("--changed works in a worktree's hook, from any folder", async () => {
    await using project = await createProject(FILES);
    await sh(project, `git init -q && ${COMMIT} && git worktree add -q ../other`);
    project.write({ '../other/lib/a.js': 'export const f = () => {};\n' });
    const gitDir = project.path('.git/worktrees/other');
    const env = { GIT_DIR: gitDir, GIT_INDEX_FILE: `${gitDir}/index` };
    assert.deepEqual(await reasons(project, '--changed', { cwd: '../other/one', env }), {
      'a.test.js': 'imports lib/a.js',
    });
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
});
