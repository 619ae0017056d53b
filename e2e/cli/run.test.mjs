import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, test } from 'node:test';
import { createNodeProject, testFile } from '../lib/node-project.mjs';
import { eventsOf, statusesOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';
import { jtrPath } from '../lib/tools.mjs';

const JEST = { 'package.json': { scripts: { test: 'jest' }, devDependencies: { jest: '30' } } };
const withoutTimes = (text) => text.replace(/ {2}[\d.]+m?s$/gm, '').replace(/, [\d.]+m?s\)/, ')');

const FAILURE_REPORT = `my cart.test.js
  ✓ cart › adds
    │ fine
  ✗ cart › totals
  ○ cart › ships [todo]

── 1 of 1 ──────────────────────────────────────────────────────────────────────
✗ cart › totals  my cart.test.js:3

  expect(received).toEqual(expected) // deep equality

  - expected  + actual

    {
      items: 2,
  -   sum: 30
  +   sum: 31
    }

  my cart.test.js:5:35
    3 │   test('totals', () => {
    4 │     console.log('\\x1b[2Jsumming\\x07');
  > 5 │     expect({ items: 2, sum: 31 }).toEqual({ items: 2, sum: 30 });
      │                                   ^
    6 │   });
    7 │   test.todo('ships');

  Output
  │ summing\\x07

  Run again: jtr run 'my cart.test.js:3'

✗ 1 failed · 1 passed · 1 todo  (1 file)
`;

describe('jtr run for people', sideBySide, () => {
  test('shows a failure with its diff, code, output and command', async () => {
    const source = [
      "describe('cart', () => {",
      "  test('adds', () => console.log('fine'));",
      "  test('totals', () => {",
      "    console.log('\\x1b[2Jsumming\\x07');",
      '    expect({ items: 2, sum: 31 }).toEqual({ items: 2, sum: 30 });',
      '  });',
      "  test.todo('ships');",
      '});',
    ].join('\n');
    const files = { ...JEST, 'my cart.test.js': source };
    await using project = await createProject(files, { toolkit: 'current' });
    const { code, stdout } = await project.jtr('run');
    assert.equal(code, 1);
    assert.equal(withoutTimes(stdout), FAILURE_REPORT);
  });

  test('cuts a huge title and message, and still shows where it was thrown', async () => {
    await using project = await createNodeProject({
      'a.test.js': testFile(
        "test('t'.repeat(50_000), () => {",
        "  throw new Error('m'.repeat(1_100_000));",
        '});',
      ),
    });
    const { stdout } = await project.jtr('run');
    assert.match(stdout, /^✗ t{1000}… {2}a\.test\.js:2$/m);
    assert.match(stdout, /^ {2}a\.test\.js:3:9$/m);
    assert.ok(stdout.length < 5000);
  });

  test('prints commands that run just the failed test again', async () => {
    await using project = await createNodeProject({
      "it's.test.js": testFile(
        "test('alone', () => assert.equal(1, 2));",
        "for (const n of ['$(a)', 'b\\n']) test(n, () => assert.equal(n, ''));",
      ),
    });
    const { stdout } = await project.jtr('run');
    const commands = [...stdout.matchAll(/Run again: jtr (.*)/g)].map((match) => match[1]);
    assert.equal(commands[0], "run 'it'\\''s.test.js:2'");
    const ran = [];
    for (const command of commands) {
      const run = await project.shell(`"$JTR" ${command} --json`, { env: { JTR: jtrPath } });
      ran.push(Object.keys(statusesOf(run)));
    }
    assert.deepEqual(ran, [['alone'], ['$(a)'], ['b\n']]);
  });

  test('gives a big run a line for each file, and a shared error once', async () => {
    const many = "for (let i = 0; i < 40; i++) test('case ' + i, () => console.log('noise'));";
    await using project = await createNodeProject({
      'a.test.js': testFile(many),
      'b.test.js': testFile("require('./absent');", many),
    });
    const { code, stdout } = await project.jtr('run');
    assert.equal(code, 1);
    assert.match(stdout, /^✓ a\.test\.js {2}40 passed/m);
    assert.match(stdout, /^✗ b\.test\.js {2}40 errored/m);
    assert.equal(stdout.match(/^ {2}Cannot find module/gm).length, 1);
    assert.match(stdout, /This error stopped 40 tests/);
    assert.doesNotMatch(stdout, /noise\n|case 7/);
    assert.match((await project.jtr('run', '--verbose')).stdout, /✓ case 7.*\n +│ noise\n/);
  });

  test('uses colours in a pipe only when they are forced', async () => {
    await using project = await createNodeProject({
      'a.test.js': testFile("test('a', () => {});"),
    });
    const hasEscapes = async (env) => (await project.jtr('run', { env })).stdout.includes('\x1b');
    assert.equal(await hasEscapes({}), false);
    assert.equal(await hasEscapes({ FORCE_COLOR: '1' }), true);
    assert.equal(await hasEscapes({ FORCE_COLOR: '1', NO_COLOR: '1' }), false);
  });
});

describe('jtr run', sideBySide, () => {
  test('streams events in the documented shape', async () => {
    await using project = await createNodeProject({
      'src/a.test.js': testFile(
        "test('first', () => {});",
        "test('second', async () => { await until('go'); assert.equal(3, 2); });",
      ),
    });
    const started = project.start('run', '--json', { cwd: 'src' });
    await started.waitFor('"status":"passed"');
    project.write({ go: '' });
    const run = await started.done;
    const { id, durationMs, failures, ...result } = eventsOf(run, 'result')[1];
    const about = { file: 'a.test.js', titles: ['second'], line: 3 };
    assert.deepEqual(result, { event: 'result', ...about, status: 'failed' });
    assert.deepEqual(eventsOf(run, 'started')[1], { event: 'started', id, ...about });
    const { message, stack, ...failure } = failures[0];
    const place = { file: 'a.test.js', line: 3, column: 56 };
    assert.deepEqual(failure, { expected: '2', actual: '3', ...place });
    assert.match(message, /strictly equal/);
    assert.ok(stack.some(({ file, line }) => file === 'a.test.js' && line === 3));
    const { durationMs: total, ...end } = run.lines.at(-1);
    const counts = { passed: 1, failed: 1, errored: 0, skipped: 0, todo: 0, cancelled: 0 };
    assert.deepEqual(end, { event: 'end', ...counts });
    assert.ok(total >= durationMs);
    assert.equal(run.code, 1);
  });

  test('closes with one end and code 2 when nothing can run', async () => {
    await using project = await createNodeProject({
      'a.test.js': testFile("test('a', () => {});"),
      'web/package.json': { devDependencies: { vitest: '5' } },
      'web/b.test.js': "import { test } from 'vitest';\ntest('b', () => {});\n",
    });
    for (const [args, text] of [
      [['gone.test.js', 'a.test.js'], /no such file/],
      [['a.test.js:1'], /No test or suite/],
      [['--id', 'nonsense'], /not a test id/],
      [['a.test.js', '-t', '('], /not a regular expression/],
      [['a.test.js', '-t', 'other'], /matches/],
      [['--failed'], /Nothing to run again/],
      [['web'], /Vitest is not installed/i],
      [['web', '--dry-run'], /Vitest is not installed/i],
    ]) {
      const run = await project.jtr('run', '--json', ...args);
      assert.equal(run.code, 2, args.join(' '));
      assert.match(eventsOf(run, 'error')[0].message, text);
      assert.deepEqual(eventsOf(run, 'end'), [run.lines.at(-1)]);
      assert.equal(run.lines.at(-1).passed, 0);
      const plain = await project.jtr('run', ...args);
      assert.equal(plain.code, 2);
      assert.match(plain.stderr, text);
    }
  });

  test('passes on -t, -u and what follows --', async () => {
    const source = (word) => `
      test('kept', () => expect('${word}').toMatchSnapshot());
      test('updated', () => expect('${word}' + globalThis.SUFFIX).toMatchSnapshot());`;
    const files = { ...JEST, 'a.test.js': source('old') };
    await using project = await createProject(files, { toolkit: 'current' });
    assert.equal((await project.jtr('run', '-u')).code, 0);
    project.write({ 'a.test.js': source('new') });
    const globals = '--globals={"SUFFIX":" one"}';
    const run = await project.jtr('run', '--json', '-ut', 'upd.*d', '--', globals);
    assert.deepEqual(statusesOf(run), { updated: 'passed' });
    assert.match(project.read('__snapshots__/a.test.js.snap'), /"old".*"new one"/s);
  });

  test('-j sets how many files run at a time', async () => {
    const meets = (own, other) =>
      testFile(
        `test('${own}', () => { fs.writeFileSync('${own}', ''); return until('${other}'); });`,
      );
    const isAlone = testFile(
      "fs.mkdirSync('lock'); process.on('exit', () => fs.rmdirSync('lock'));",
      "test('alone', () => require('node:child_process').execSync('node -e 0'));",
    );
    await using project = await createNodeProject({
      'meet/a.test.js': meets('a', 'b'),
      'meet/b.test.js': meets('b', 'c'),
      'meet/c.test.js': meets('c', 'a'),
      'alone/a.test.js': isAlone,
      'alone/b.test.js': isAlone,
      'alone/c.test.js': isAlone,
    });
    assert.equal((await project.jtr('run', '-j3', 'meet')).code, 0);
    assert.equal((await project.jtr('run', '--jobs=1', 'alone')).code, 0);
  });

  test('stops when its reader goes away', async () => {
    await using project = await createNodeProject({
      'a.test.js': testFile("test('first', () => {});", "test('waits', () => until('never'));"),
    });
    const { child, done, waitFor } = project.start('run', '--json');
    await waitFor('waits');
    child.stdout.destroy();
    const { code, stderr } = await done;
    assert.deepEqual({ code, stderr }, { code: 130, stderr: '' });
  });
});

describe('jtr run --dry-run', sideBySide, () => {
  test('prints one inert line that any shell runs as jtr would', async () => {
    const words = ["it's $(touch x) `touch x` \\ !! *", '-\x1b[2J\n%s\\n\'"', '=~', ''];
    const note = 'a "b" $c';
    await using project = await createNodeProject(
      {
        'package.json': { scripts: { test: `NOTE='${note}' node --test` } },
        'src/a b.test.js': testFile(
          "test('a\\n\\x1b[2J$(touch x)', () => fs.writeFileSync('ran', process.env.NOTE));",
          "test('other', () => assert.fail());",
        ),
      },
      { folder: "my 'app' $1" },
    );
    const dry = await project.jtr('run', '--dry-run', 'src/a b.test.js:2');
    assert.equal(dry.code, 0);
    assert.match(dry.stdout, /^\P{Cc}+\n$/u);
    assert.equal(existsSync(project.path('ran')), false);
    const pasted = await project.shell(`${dry.stdout.trim()} >&2 && pwd`, { cwd: '..' });
    assert.equal(pasted.stdout, `${dirname(project.root)}\n`, pasted.stderr);
    assert.equal(project.read('ran'), note);

    const { lines } = await project.jtr('run', '--dry-run', '--json', '--', ...words);
    const [{ argv, cwd, env, shell }] = lines;
    assert.deepEqual([cwd, env.NOTE, lines.at(-1).event], [project.root, note, 'end']);
    assert.ok(words.every((word) => argv.includes(word)));
    assert.match(shell, /^\P{Cc}+$/u);
    for (const name of ['sh', 'bash']) {
      const echoed = shell.replace(` ${argv[0]} `, " printf '%s\\0' ");
      const { stdout } = await project.spawn(name, ['-c', echoed]).done;
      assert.deepEqual(stdout.split('\0').slice(0, -1), argv.slice(1));
    }
    assert.equal(existsSync(project.path('x')), false);
  });

  test('names the variables of an env file, but never their values', async () => {
    const files = {
      'package.json': { scripts: { test: 'dotenv -e .env.test -- node --test' } },
      '.env.test': 'TOKEN=hunter2\n',
      'a.test.js': testFile("test('a', () => {});"),
    };
    await using project = await createNodeProject(files, { toolkit: 'current' });
    const plain = await project.jtr('run', '--dry-run');
    const json = await project.jtr('run', '--dry-run', '--json');
    assert.match(plain.stderr, /Export these first: TOKEN\n/);
    assert.deepEqual(json.lines[0].secretEnv, ['TOKEN']);
    assert.doesNotMatch(plain.stdout + plain.stderr + json.stdout + json.stderr, /hunter2/);
  });
});
