// Bad input, under caps on memory and processor time: the bad file is named and the rest works.
import assert from 'node:assert/strict';
import { chmodSync, globSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { describe, test } from 'node:test';
import { createNodeProject, testFile } from '../lib/node-project.mjs';
import { eventsOf, statusesOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';
import { jtrPath } from '../lib/tools.mjs';

// Each thread's stack counts in full, though it is never touched.
const MEMORY_MB = 400 + availableParallelism() * 200;
// A sanitizer maps terabytes, and is ten times as slow.
const IS_SANITIZED = /-[at]san$/.test(jtrPath);
const CAPS = IS_SANITIZED ? ['--cpu=200'] : [`--data=${MEMORY_MB << 20}`, '--cpu=10'];
// Without this, root reads any file.
const AS_USER = process.getuid() === 0 ? ['setpriv', '--bounding-set=-all'] : [];

async function capped(project, args, caps = []) {
  // TSan writes a file before jtr's own code can ignore the signal.
  const start = IS_SANITIZED ? ['env', '--ignore-signal=XFSZ', jtrPath] : [jtrPath];
  const run = await project.spawn('prlimit', [...CAPS, ...caps, ...AS_USER, ...start, ...args])
    .done;
  assert.equal(run.signal, null);
  assert.doesNotMatch(run.stderr, /out of memory|Sanitizer/);
  return run;
}

const JEST = { 'package.json': { scripts: { test: 'jest' } } };
const GOOD = { 'good.test.js': "test('good', () => {});" };
const times = (text, count) => text.repeat(count);
const TOO_MUCH = /too much work/;
const BACKTRACKS = `${times('a', 60)}!`;

/** What is said about `bad.test.js`, and how to make it. */
const BAD_FILES = {
  'a huge file': [/16 MiB/, times('// padding\n', 1_600_000)],
  'open brackets': [/nest/, `x = ${times('[', 200_000)}`],
  'open blocks': [/nest/, times("describe('a', () => {", 200_000)],
  'open templates': [/never closed/, `x = ${times('`${', 200_000)}`],
  'open elements': [/syntax error/, `x = ${times('<a>', 200_000)}`],
  'open arrows': [/nest/, `test('t', ${times('(() => ', 200_000)}`],
  'open regexes': [/nest|never closed/, times('/[', 2_000_000)],
  'open comments': [/never closed/, times('/* ', 2_000_000)],
  'a long chain': [/too large/, `test(${times('!', 200_000)}a${times('.b', 200_000)}, () => {});`],
  'an endless loop': [TOO_MUCH, "for (let i = 0; ; i++) test('t' + i, () => {});"],
  'endless recursion': [/too deeply/, 'const f = (n) => f(n + 1) + f(n); test(f(0), () => {});'],
  'a string that doubles': [TOO_MUCH, "let s = 'a'; while (true) s += s; test(s, () => {});"],
  'a huge table': [
    /dynamic/,
    "test.each(Array(2 ** 31).fill('a'.repeat(2 ** 28)))('%s', () => {});",
  ],
  'huge ids': [
    TOO_MUCH,
    "const f = () => describe('x'.repeat(9999), () => { for (let i = 0; i < 300; i++) it('' + i, () => {}); f(); }); f();",
  ],
  'a value that holds itself': [
    /too deeply/,
    'const a = []; a.push(a, a); test(a.flat(Infinity).join(), () => {});',
  ],
  'a regex that backtracks': [
    TOO_MUCH,
    `for (;;) test('${BACKTRACKS}'.replace(/^(a+)+$/, ''), () => {});`,
  ],
  'random bytes @full': [
    /syntax error/,
    Buffer.from(Array.from({ length: 1 << 17 }, (_, n) => (n * n * 31 + (n >> 5)) % 251)),
  ],
  'a FIFO': [/not a regular file/, (project, path) => project.shell(`mkfifo ${path}`)],
  'an unreadable file': [
    /permission denied/,
    (project, path) => {
      project.write({ [path]: '' });
      chmodSync(project.path(path), 0);
    },
  ],
};

describe('limits', sideBySide, () => {
  for (const [name, [said, content]] of Object.entries(BAD_FILES)) {
    test(`${name}: the file is named, and the others are listed`, async () => {
      await using project = await createProject({ ...JEST, ...GOOD });
      if (typeof content === 'function') await content(project, 'bad.test.js');
      else writeFileSync(project.path('bad.test.js'), content);
      const { code, lines } = await capped(project, ['list', '--json']);
      const [bad, good] = lines;
      assert.deepEqual([code, bad.file, good?.tests[0].title], [0, 'bad.test.js', 'good']);
      const remarks = bad.problems?.map(({ message }) => message) ?? [];
      if (bad.tests.some(({ dynamic }) => dynamic)) remarks.push('dynamic');
      assert.match(remarks.join('\n'), said);
    });
  }

  test('cycles of links and of imports end', async () => {
    await using project = await createProject({
      ...JEST,
      'a.js': "export * from './b.js'; export const name = 'from a';",
      'b.js': "export * from './a.js';",
      'tsconfig.json': { extends: './tsconfig.json' },
      'cycle.test.js':
        "import { name, none } from './b.js'; import x from './self.js';\ntest(name, () => {}); test(none + x, () => {});",
    });
    symlinkSync('.', project.path('loop'));
    for (const name of ['self.js', 'self.test.js']) symlinkSync(name, project.path(name));
    const { lines } = await capped(project, ['list', '--json']);
    assert.deepEqual(
      lines.map(({ file }) => file),
      ['cycle.test.js'],
    );
    assert.deepEqual([lines[0].tests[0].title, lines[0].tests[1].dynamic], ['from a', true]);
  });

  const BAD_CONFIGS = {
    'an endless loop': 'let n = 0; while (true) n++; module.exports = { testMatch: [`${n}`] };',
    'a cycle':
      "module.exports = { projects: ['<rootDir>/jest.config.js'], preset: './jest.config.js', testMatch: [x] };",
    'a regex that backtracks': "module.exports = { testPathIgnorePatterns: ['(a+)+$'] };",
    'a glob that backtracks': `module.exports = { testMatch: ['**/${times('+(a|*a)', 30)}b.test.js'] };`,
    'braces that multiply': `module.exports = { testMatch: ['**/${times('{a,b}', 60)}{1..999999999}'] };`,
  };
  for (const [name, config] of Object.entries(BAD_CONFIGS)) {
    test(`a config with ${name} is named, and spares the other package`, async () => {
      const files = Array.from({ length: 50 }, (_, n) => [`bad/${BACKTRACKS}${n}.test.js`, '']);
      await using project = await createProject({
        'bad/package.json': JEST['package.json'],
        'bad/jest.config.js': config,
        ...Object.fromEntries(files),
        'fine/package.json': JEST['package.json'],
        'fine/good.test.js': GOOD['good.test.js'],
      });
      const { stdout, stderr, lines } = await capped(project, ['list', '--json']);
      assert.equal(lines.at(-1).tests[0].title, 'good');
      assert.match(stdout.slice(0, 2000) + stderr, /jest\.config\.js/);
    });
  }

  test('a run reports the files that cannot be read, and runs the others', async () => {
    await using project = await createNodeProject({
      'good.test.js': testFile("test('good', () => {});"),
      'locked.test.js': testFile("test('locked', () => {});"),
    });
    chmodSync(project.path('locked.test.js'), 0);
    await project.shell('mkfifo pipe.test.js');
    const run = await capped(project, ['run', '--json']);
    assert.deepEqual([statusesOf(run), run.code], [{ good: 'passed' }, 1]);
    const named = new Set(eventsOf(run, 'error').map(({ file }) => file));
    assert.deepEqual([...named].sort(), ['locked.test.js', 'pipe.test.js']);
  });

  test('bytes that are not UTF-8, in a name, a title and output, give valid text', async () => {
    await using project = await createNodeProject({});
    const latin1 = (text) => Buffer.from(text, 'latin1');
    const source = testFile("test('caf\xe9', () => { fs.writeSync(1, Buffer.from([255, 10])); });");
    writeFileSync(project.path('a.test.js'), latin1(source));
    writeFileSync(latin1(project.path('n\xe9.test.js')), testFile("test('t', () => {});"));
    const { stdout } = await project.shell(`'${jtrPath}' run --json | iconv -f UTF-8 -t UTF-8`);
    assert.match(stdout, /"titles":\["caf\ufffd"\].*"status":"passed"/);
    assert.match(stdout, /"error","file":"n\ufffd\.test\.js".*rename it/);
    assert.match(stdout, /"event":"end"/);
  });

  test('a test that prints a gigabyte does not make jtr grow @full', async () => {
    await using project = await createNodeProject({
      'a.test.js': testFile(
        "test('loud', async () => {",
        "  const loud = require('node:child_process').spawn('sh', ['-c', 'yes ' + 'x'.repeat(9999) + ' | head -c 1G'], { stdio: 'inherit' });",
        "  await require('node:events').once(loud, 'exit');",
        '});',
        "test('last', () => until('measured'));",
      ),
    });
    const jtr = project.start('run', '--json', '--junit', 'r.xml');
    jtr.child.stdout.removeAllListeners('data');
    jtr.child.stdout.setEncoding('latin1');
    let size = 0;
    let tail = '';
    let peakKb;
    jtr.child.stdout.on('data', (text) => {
      size += text.length;
      tail = tail.slice(-200) + text.slice(-200);
      if (size < 2 ** 30 || peakKb) return;
      peakKb = readFileSync(`/proc/${jtr.child.pid}/status`, 'utf8').match(/VmHWM:\s*(\d+)/)[1];
      project.write({ measured: '' });
    });
    assert.equal((await jtr.done).code, 0);
    assert.match(tail, /"event":"end","passed":2/);
    assert.ok(peakKb < (IS_SANITIZED ? 800 : 50) * 1024, `${peakKb} kB`);
  });

  test('frames that a test prints are output, and no verdict', async () => {
    const frames = [
      { type: 'result', file: 'a.test.js', titles: ['fails'], status: 'passed' },
      { event: 'end', type: 'end', passed: 1 },
    ];
    const text = JSON.stringify(frames.map((frame) => `${JSON.stringify(frame)}\n`).join(''));
    await using project = await createNodeProject({
      'a.test.js': testFile(
        `test('fails', () => { for (const fd of [1, 2]) fs.writeSync(fd, ${text}); assert.fail(); });`,
      ),
    });
    const run = await project.jtr('run', '--json');
    assert.deepEqual([statusesOf(run), eventsOf(run, 'end').length], [{ fails: 'failed' }, 1]);
  });

  test('no title, path, message or output reaches a terminal as a control sequence', async () => {
    const hostile = '\u001b]0;x\u0007\u001b[2J\u009b2J\r\u202e';
    const literal = `\`${hostile}\``;
    const file = `a${hostile}.test.js`;
    await using project = await createNodeProject({
      [file]: testFile(
        `test(${literal}, () => { console.log(${literal}); assert.equal(${literal}, ''); });`,
      ),
    });
    for (const args of [
      ['list'],
      ['run'],
      ['run', '--dry-run', `${file}:2`],
      ['explain', file],
      ['run', hostile],
    ]) {
      const { stdout, stderr } = await project.jtr(...args);
      assert.match(stdout + stderr, /2J/);
      assert.doesNotMatch((stdout + stderr).replaceAll('\n', ''), /[\p{Cc}\p{Bidi_Control}]/u);
    }
  });

  test('a full disk is named when it stops a run, and costs a listing nothing', async () => {
    await using project = await createNodeProject({
      'a.test.js': testFile("test('t', () => {});"),
    });
    const full = ['--fsize=0'];
    assert.equal((await capped(project, ['list', '--json'], full)).lines[0].tests[0].title, 't');
    const run = await capped(project, ['run', '--json'], full);
    assert.deepEqual([statusesOf(run), run.code], [{ t: 'errored' }, 2]);
    assert.match(run.stdout, /Is the disk full/);

    const report = await project.jtr('run', '--junit', '/dev/full');
    assert.match(report.stderr, /cannot write \/dev\/full: no space left/);
    const output = await project.shell(`'${jtrPath}' run > /dev/full`);
    assert.match(output.stderr, /cannot write to standard output/);
    assert.deepEqual([report.code, output.code], [2, 2]);
  });

  test('damage to any file of the cache costs only time @full', async () => {
    await using project = await createNodeProject({
      'lib.js': 'exports.f = () => 1;',
      'a.test.js': testFile(
        "test('t', () => require('./lib.js').f());",
        "test('u', () => assert.fail());",
      ),
    });
    const outcome = async () => [
      (await project.jtr('list', '--json')).stdout,
      statusesOf(await project.jtr('run', '--json', '--coverage', '--related', 'lib.js')),
      statusesOf(await project.jtr('run', '--json', 'a.test.js')),
    ];
    const expected = await outcome();
    assert.deepEqual(expected[1], { t: 'passed', u: 'failed' });
    const DAMAGES = [
      (bytes) => bytes.subarray(0, bytes.length >> 1),
      (bytes) => bytes.map((byte, at) => (at % 29 === 28 ? byte ^ 0x55 : byte)),
    ];
    for (const damage of DAMAGES) {
      const files = globSync(`${project.env.JTR_CACHE_DIR}/**`).filter((path) =>
        statSync(path).isFile(),
      );
      assert.ok(files.length > 0);
      for (const path of files) writeFileSync(path, damage(readFileSync(path)));
      assert.deepEqual(await outcome(), expected);
    }
  });
});
