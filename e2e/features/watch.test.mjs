import assert from 'node:assert/strict';
import {
  closeSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { describe, test } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import { createProject, sideBySide } from '../lib/project.mjs';
import { startInTerminal } from '../lib/terminal.mjs';
import { jtrPath } from '../lib/tools.mjs';
import { addGate, GATE, startWatch } from '../lib/watch.mjs';

const MANIFEST = '{ "type": "module", "scripts": { "test": "node --test" } }';
const source = (value) => `export const value = ${value};\n`;

/** A test file whose one test passes while `from` exports a value above 0. */
const testOf = (title, from, body = '') => `import assert from 'node:assert';
${body.includes('fs.') ? "import fs from 'node:fs';" : ''}
import { test } from 'node:test';
import { value } from '${from}';
test('${title}', async () => {
  ${body}
  assert.ok(value > 0);
});
`;

async function createPair(more = {}) {
  const project = await createProject({
    'package.json': MANIFEST,
    'src/a.js': source(1),
    'src/b.js': source(1),
    'a.test.js': testOf('a', './src/a.js'),
    'b.test.js': testOf('b', './src/b.js'),
    ...more,
  });
  await addGate(project);
  return project;
}

const startOf = (title) => (line) => line.event === 'started' && line.titles[0] === title;

describe('jtr watch', sideBySide, () => {
  test('follows every way to save, and files and folders that come and go', async () => {
    await using project = await createPair();
    await using watch = startWatch(project);
    assert.deepEqual((await watch.nextRun()).statuses, { a: 'passed', b: 'passed' });

    project.write({ 'src/a.js': source(0) });
    const edited = await watch.nextRun();
    assert.deepEqual(edited.statuses, { a: 'failed' });
    assert.match(edited.reasons['a.test.js'], /src\/a\.js/);

    project.write({ 'src/a.js.new': source(2) });
    renameSync(project.path('src/a.js.new'), project.path('src/a.js'));
    assert.deepEqual((await watch.nextRun()).statuses, { a: 'passed' });

    // As vim does it.
    project.write({ 'src/4913': '', 'src/.b.js.swp': 'swap' });
    rmSync(project.path('src/4913'));
    renameSync(project.path('src/b.js'), project.path('src/b.js~'));
    project.write({ 'src/b.js': source(3) });
    rmSync(project.path('src/b.js~'));
    assert.deepEqual((await watch.nextRun()).statuses, { b: 'passed' });

    project.write({ 'new/deep/c.js': source(1), 'new/deep/c.test.js': testOf('c', './c.js') });
    assert.deepEqual((await watch.nextRun()).statuses, { c: 'passed' });
    project.write({ 'new/deep/c.js': source(0) });
    assert.deepEqual((await watch.nextRun()).statuses, { c: 'failed' });

    renameSync(project.path('new'), project.path('moved'));
    assert.deepEqual((await watch.nextRun()).files, ['moved/deep/c.test.js']);
    rmSync(project.path('moved'), { recursive: true });
    rmSync(project.path('b.test.js'));
    rmSync(project.path('src'), { recursive: true });
    const broken = await watch.nextRun();
    assert.deepEqual(broken.files, ['a.test.js']);
    assert.equal(broken.end.passed, 0);
    project.write({ 'src/a.js': source(1) });
    assert.deepEqual((await watch.nextRun()).statuses, { a: 'passed' });

    watch.press('q');
    assert.equal((await watch.done).code, 0);
  });

  test('ignored and generated files, and a save of the same text, cause no run', async () => {
    const writes = `for (const name of ['out.txt', 'kept.json', 'made-' + Date.now() + '.js'])
    fs.writeFileSync(name, String(Math.random()));`;
    await using project = await createPair({
      '.gitignore': 'build/\n.env\n',
      '.git/info/exclude': 'private.js\n',
      'src/.gitignore': '*.gen.js\n',
      'kept.json': '1',
      'build/made.js': source(1),
      'a.test.js': testOf('a', './src/a.js', writes),
      'made.test.js': testOf('made', './build/made.js'),
    });
    // With --all, any change that counted would show.
    await using watch = startWatch(project, ['--all']);
    await watch.nextRun();
    project.write({
      'build/other.js': source(1),
      'build/more/x.test.js': testOf('x', '../made.js'),
      'private.js': source(1),
      'src/x.gen.js': source(1),
      'coverage/lcov.info': 'TN:',
      'node_modules/.cache/x.js': '',
      'debug.log': 'text',
      'src/a.js': source(1),
    });
    utimesSync(project.path('src/b.js'), new Date(), new Date());
    watch.press('f');
    assert.match((await watch.nextRun()).lines[0].message, /Nothing to run again/);
    rmSync(project.path('build/more'), { recursive: true });

    for (const [path, text] of [
      ['src/b.js', source(2)],
      ['.env', 'A=1'],
      ['build/made.js', source(2)],
    ]) {
      project.write({ [path]: text });
      const run = await watch.nextRun();
      assert.deepEqual(run.statuses, { a: 'passed', b: 'passed', made: 'passed' });
      assert.ok(run.reasons['a.test.js'].startsWith(`${path} changed`), run.reasons['a.test.js']);
    }
  });

  test('a save cancels an automatic run, whose unfinished files carry over', async () => {
    await using project = await createPair({
      'src/c.js': source(1),
      'b.test.js': testOf('b', './src/b.js', GATE),
      'c.test.js': testOf('c', './src/c.js'),
    });
    project.closeGate();
    await using watch = startWatch(project, ['-j', '1']);
    await watch.nextEvent(startOf('b'));
    project.write({ 'src/c.js': source(0) });
    assert.deepEqual((await watch.nextRun()).statuses, {
      a: 'passed',
      b: 'cancelled',
      c: 'cancelled',
    });
    project.openGate();
    assert.deepEqual((await watch.nextRun()).statuses, { b: 'passed', c: 'failed' });

    // The user's run is not cancelled, and what failed comes first.
    project.closeGate();
    watch.press('a');
    await watch.nextEvent(startOf('b'));
    project.write({ 'src/a.js': source(2), 'src/c.js': source(-1) });
    project.openGate();
    const asked = await watch.nextRun();
    assert.deepEqual(asked.order, ['c.test.js', 'a.test.js', 'b.test.js']);
    assert.equal(asked.end.cancelled, 0);
    assert.deepEqual((await watch.nextRun()).order, ['c.test.js', 'a.test.js']);
  });

  test('keeps to its targets across a branch switch, wherever their sources are', async () => {
    const two = `${testOf('one', 'lib')}test('two', () => {});\n`;
    await using project = await createProject({
      'package.json': '{ "workspaces": ["packages/*"] }',
      '.gitignore': 'node_modules\n',
      'packages/lib/package.json': '{ "name": "lib", "type": "module", "main": "index.js" }',
      'packages/lib/index.js': source(1),
      'packages/lib/lib.test.js': testOf('lib', './index.js'),
      'packages/app/package.json': MANIFEST,
      'packages/app/app.test.js': two,
    });
    mkdirSync(project.path('node_modules'));
    symlinkSync('../packages/lib', project.path('node_modules/lib'));
    const git = async (line) => {
      const { code, stderr } = await project.shell(
        `git() { command git -c user.name=t -c user.email=t@example.com "$@"; }; ${line}`,
      );
      assert.equal(code, 0, stderr);
    };
    await git('git init -qb main && git add -A && git commit -qm one && git checkout -qb other');
    project.write({
      'packages/lib/index.js': source(0),
      'packages/app/app.test.js': `\n\n\n\n${two}`,
    });
    await git('git commit -qam two && git checkout -q main');

    const stdio = ['ignore', 'pipe', 'pipe'];
    await using watch = startWatch(project, ['app.test.js:5'], { cwd: 'packages/app', stdio });
    assert.deepEqual((await watch.nextRun()).statuses, { one: 'passed' });
    await git('git checkout -q other');
    let run = await watch.nextRun();
    while (run.end.cancelled > 0) run = await watch.nextRun();
    assert.deepEqual(run.statuses, { one: 'failed' });
    watch.child.kill('SIGTERM');
    assert.equal((await watch.done).code, 130);
  });

  test('follows a link that is moved to a folder of the same age', async () => {
    await using project = await createPair({
      'a.test.js': testOf('a', './current/a.js'),
      'next/a.js': source(0),
    });
    for (const folder of ['src', 'next']) utimesSync(project.path(folder), 1, 1);
    symlinkSync('src', project.path('current'));
    await using watch = startWatch(project, ['a.test.js']);
    await watch.nextRun();
    symlinkSync('next', project.path('../link'));
    renameSync(project.path('../link'), project.path('current'));
    assert.deepEqual((await watch.nextRun()).statuses, { a: 'failed' });
  });

  test('a module that appears during a run counts, if a test was waiting for it', async () => {
    await using project = await createPair({
      'a.test.js': testOf('a', './src/late.js'),
      'b.test.js': testOf('b', './src/b.js', GATE),
    });
    project.closeGate();
    await using watch = startWatch(project, ['-j', '1']);
    await watch.nextEvent(startOf('b'));
    project.write({ 'src/late.js': source(1) });
    assert.equal((await watch.nextRun()).statuses.b, 'cancelled');
    project.openGate();
    assert.deepEqual((await watch.nextRun()).statuses, { a: 'passed', b: 'passed' });
  });

  test('fixtures that are edited or added during a run get the next one', async () => {
    const reads = (folder) =>
      `for (const name of fs.readdirSync('${folder}')) assert.equal(fs.readFileSync('${folder}/' + name, 'utf8'), 'good');`;
    await using project = await createPair({
      'fixtures/old.log': 'good',
      'a.test.js': testOf('a', './src/a.js', reads('fixtures')),
      'b.test.js': testOf('b', './src/b.js', GATE),
    });
    project.closeGate();
    await using watch = startWatch(project, ['-j', '1']);
    await watch.nextEvent(startOf('b'));
    project.write({ 'fixtures/old.log': 'bad' });
    project.openGate();
    assert.deepEqual((await watch.nextRun()).statuses, { a: 'passed', b: 'passed' });
    assert.equal((await watch.nextRun()).statuses.a, 'failed');

    project.closeGate();
    watch.press('a');
    await watch.nextEvent(startOf('b'));
    project.write({ 'fixtures/new.txt': 'good' });
    project.openGate();
    await watch.nextRun();
    assert.match((await watch.nextRun()).reasons['a.test.js'], /fixtures/);
  });

  test('coverage stays across partial runs, and writing it causes none', async () => {
    await using project = await createPair({ 'a.test.js': testOf('a', './src/a.js', 'fs.stat;') });
    await using watch = startWatch(project, ['--lcov', 'all.info']);
    await watch.nextRun();
    project.write({ 'src/b.js': source(2) });
    const { statuses, lines } = await watch.nextRun();
    assert.deepEqual(statuses, { b: 'passed' });
    const { files } = lines.find(({ event }) => event === 'coverage');
    assert.deepEqual(
      files.map(({ file }) => file),
      ['src/a.js', 'src/b.js'],
    );
    assert.match(project.read('all.info'), /SF:src\/a\.js.*SF:src\/b\.js/s);
  });

  test('its own redirected output causes no run', async () => {
    await using project = await createPair();
    const output = openSync(project.path('out.json'), 'w');
    const { child, done } = project.start('watch', '--json', '--all', {
      stdio: ['pipe', output, 'pipe'],
    });
    closeSync(output);
    const ends = async (count) => {
      while (project.read('out.json').split('"event":"end"').length <= count) {
        assert.equal(child.exitCode, null);
        await delay(20);
      }
    };
    await ends(1);
    project.write({ 'src/a.js': source(0) });
    await ends(2);
    child.stdin.write('q');
    await done;
    assert.match(project.read('out.json'), /src\/a\.js changed/);
    assert.doesNotMatch(project.read('out.json'), /out\.json changed/);
  });

  test('misses no save in a flood of events', async () => {
    await using project = await createPair({ '.gitignore': '*.out\n' });
    await using watch = startWatch(project);
    await watch.nextRun();
    watch.child.kill('SIGSTOP');
    project.write({ '0.out': '', '1.out': '' });
    for (let i = 0; i < 17_000; i++) utimesSync(project.path(`${i % 2}.out`), i, i);
    project.write({ 'src/a.js': source(0) });
    watch.child.kill('SIGCONT');
    assert.deepEqual((await watch.nextRun()).statuses, { a: 'failed' });
    project.write({ 'src/b.js': source(0) });
    assert.deepEqual((await watch.nextRun()).statuses, { b: 'failed' });
  });

  test('with Jest: snapshots, a config edit, and the keys of a terminal', async () => {
    await using project = await createProject(
      {
        'package.json': '{ "scripts": { "test": "jest" } }',
        'jest.config.js': 'module.exports = { globals: { WORD: "one" } };',
        'a.test.js': "test('word', () => expect(WORD).toMatchSnapshot());",
      },
      { toolkit: 'current' },
    );
    const terminal = await startInTerminal(project, ['watch'], { rows: 200 });
    const hints = (count) =>
      terminal.waitForScreen(new RegExp(`(Waiting for changes.*){${count}}`, 's'));
    assert.match(await hints(1), /1 passed.*a all {2}f failed.*u snapshots {2}q quit$/s);
    project.write({ 'jest.config.js': 'module.exports = { globals: { WORD: "two" } };' });
    assert.match(await hints(2), /Affected tests ──\na\.test\.js .*jest\.config\.js.*1 failed/s);
    assert.match(await hints(2), /\nJest starts cold: jest\.config\.js changed\.\n/);
    terminal.type('u');
    assert.match(await hints(3), /Updating snapshots.*1 passed/s);
    assert.match(project.read('__snapshots__/a.test.js.snap'), /"two"/);
    terminal.type('f');
    assert.equal((await hints(4)).match(/Affected tests/g).length, 1);
    terminal.type('q');
    assert.equal((await terminal.done).code, 0);
  });

  test('a snapshot that is edited during a run gets the next, and one that it adds none', async () => {
    const snaps = (...titles) => `import { test } from 'node:test';
      ${titles.map((title) => `test('${title}', (t) => t.assert.snapshot('right'));`).join('')}`;
    const entry = (title, text) => `exports[\`${title} 1\`] = \`\n"${text}"\n\`;\n`;
    await using project = await createPair({
      'a.test.js': snaps('a'),
      'a.test.js.snapshot': entry('a', 'right'),
      'b.test.js': testOf('b', './src/b.js', GATE),
    });
    project.closeGate();
    await using watch = startWatch(project, ['-j', '1']);
    await watch.nextEvent(startOf('b'));
    project.write({ 'a.test.js.snapshot': entry('a', 'wrong') });
    project.openGate();
    assert.deepEqual((await watch.nextRun()).statuses, { a: 'passed', b: 'passed' });
    assert.deepEqual((await watch.nextRun()).statuses, { a: 'failed' });

    project.closeGate();
    watch.press('a');
    await watch.nextEvent(startOf('b'));
    project.write({ 'a.test.js.snapshot': entry('a', 'wrong') + entry('new', 'right') });
    project.openGate();
    await watch.nextRun();
    watch.press('u');
    assert.deepEqual((await watch.nextRun()).statuses, { a: 'passed' });
    project.write({ 'src/b.js': source(2) });
    assert.deepEqual((await watch.nextRun()).statuses, { b: 'passed' });
  });

  test('gives the terminal back while it is stopped, and takes keys again after fg', async () => {
    await using project = await createPair();
    // This shell, unlike bash, leaves the terminal as a stopped job has set it.
    const { child, done, waitFor } = project.spawn('script', ['-qefc', 'dash -i', '/dev/null'], {
      stdio: ['pipe', 'pipe', 'pipe'],
      env: { SHELL: '/bin/sh', PS1: 'ready> ' },
    });
    const type = (keys, answer) => {
      child.stdin.write(keys);
      return waitFor(answer);
    };
    await type(`stty -g >../before; '${jtrPath}' watch\n`, 'Waiting for changes');
    await type('\x1a', 'Stopped');
    await type('stty -g >../during; echo "asked $?"\n', 'asked 0');
    project.write({ 'src/a.js': source(0) });
    await type('fg; echo "code $?"; stty -g >../after; exit\n', '1 failed');
    await type('q', 'code 0');
    await done;
    const [before, ...others] = ['before', 'during', 'after'].map((n) => project.read(`../${n}`));
    assert.deepEqual(others, [before, before]);
  });

  test('leaves the terminal as it was after Ctrl-C', async () => {
    await using project = await createPair();
    const line = `stty -g; '${jtrPath}' watch a.test.js; echo "code $?"; stty -g`;
    const { child, done, waitFor } = project.spawn('script', ['-qefc', line, '/dev/null'], {
      stdio: ['pipe', 'pipe', 'pipe'],
      env: { SHELL: '/bin/sh' },
    });
    await waitFor('Waiting for changes');
    child.stdin.write('\x03');
    const lines = (await done).stdout.trim().split('\r\n');
    assert.deepEqual(lines.slice(-2), ['code 130', lines[0]]);
  });

  test('refuses a target that names no test, but waits in an empty folder', async () => {
    await using project = await createPair({ 'empty/readme.md': '' });
    for (const target of ['absent', 'src/a.js', 'a.test.js:1']) {
      const { code, lines } = await project.jtr('watch', '--json', target);
      assert.deepEqual([code, ...lines.map(({ event }) => event)], [2, 'error', 'end']);
    }
    await using watch = startWatch(project, ['empty']);
    assert.match((await watch.nextRun()).lines[0].message, /no test files/);
    project.write({ 'empty/c.test.js': testOf('c', '../src/a.js') });
    assert.deepEqual((await watch.nextRun()).statuses, { c: 'passed' });
  });
});
