// --shard, timings, --junit and annotations.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { describe, test } from 'node:test';
import sax from 'sax';
import { createNodeProject, testFile } from '../lib/node-project.mjs';
import { eventsOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';

const MIXED = {
  'package.json': { workspaces: ['*'] },
  'api/package.json': { scripts: { test: 'jest' }, devDependencies: { jest: '*' } },
  'api/a.test.js':
    "test('adds', () => expect(1 + 1).toBe(3));\ntest.todo('later');\ntest('adds', () => {});\nconsole.log('loaded');",
  'api/broken.test.js': "require('./missing');",
  'web/package.json': { scripts: { test: 'vitest' }, devDependencies: { vitest: '*' } },
  'web/b.test.ts': "import { it } from 'vitest';\nit('shows', () => console.log('a <b>'));",
  'cli/package.json': { scripts: { test: 'node --test' } },
  'cli/c.test.js': testFile("describe('c', () => { test('runs', () => {}); });"),
};
const HOSTILE = ']]></testcase>&amp;"\u001b[2J\u0000\uffff\n::error::x, 100%\r##[error]y';

/** The elements of a well-formed document, in order, as `{ tag, text, ...attributes }`. */
function elementsOf(xml) {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: XML forbids them, and sax does not check
  assert.doesNotMatch(xml, /[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/);
  const elements = [];
  const parser = sax.parser(true);
  parser.onerror = assert.fail;
  parser.onopentag = ({ name, attributes }) => elements.push({ tag: name, ...attributes });
  parser.ontext = (text) => {
    if (text.trim()) elements.at(-1).text = text;
  };
  parser.write(xml).close();
  return elements;
}
const tagged = (elements, name) => elements.filter(({ tag }) => tag === name);
const filesOf = (run) => [...new Set(run.lines.map(({ file }) => file).filter(Boolean))].sort();

describe('CI', sideBySide, () => {
  test('shards of mixed frameworks run each file once, in any checkout and from any folder', async () => {
    await using one = await createProject(MIXED, { toolkit: 'current' });
    await using other = await createProject(MIXED, { toolkit: 'current', folder: 'elsewhere' });
    const first = await one.jtr('run', '--json', '--shard', '1/2');
    const second = await other.jtr('run', '--json', '--shard=2/2', '..', { cwd: 'web' });
    assert.deepEqual(filesOf(first), ['api/a.test.js', 'cli/c.test.js']);
    assert.deepEqual(filesOf(second), ['../api/broken.test.js', 'b.test.ts']);
  });

  test('saved timings balance the shards, and an empty shard passes', async () => {
    const quick = testFile("test('t', () => {});");
    const slow = testFile("test('t', () => new Promise((r) => setTimeout(r, 20)));");
    await using project = await createNodeProject({
      'a.test.js': quick,
      'b.test.js': slow,
      'c.test.js': quick,
      'times/old.json': '{ "version": 1, "files": { "b.test.js": 900000 } }',
    });
    project.write({ 'times/new.json': '' });
    await project.jtr('run', '--shard', '1/2', '--save-timings', 'times/new.json');
    await project.jtr('run', '--shard', '2/2', '--save-timings', 'times/new.json');
    const { files } = JSON.parse(project.read('times/new.json'));
    assert.deepEqual(Object.keys(files), ['a.test.js', 'b.test.js', 'c.test.js']);
    assert.ok(files['b.test.js'] >= 15);
    const balanced = await project.jtr('run', '--json', '--shard', '1/2', '--timings', 'times');
    assert.deepEqual(filesOf(balanced), ['b.test.js']);

    const empty = await project.jtr(
      'run',
      '--json',
      '--shard',
      '4/4',
      '--junit',
      'r.xml',
      '--lcov',
      'lcov.info',
    );
    assert.equal(project.read('lcov.info'), '');
    assert.deepEqual([empty.code, eventsOf(empty, 'end').length], [0, 1]);
    assert.equal(elementsOf(project.read('r.xml'))[0].tests, '0');
  });

  test('a shard passes when only its run shows that the picked tests are elsewhere', async () => {
    await using project = await createNodeProject({
      'a.test.js': testFile("test('needle', () => {});"),
      'b.test.js': testFile('test(String(process.pid), () => {});'),
    });
    const run = await project.jtr('run', '--json', '--shard', '2/2', '-t', 'needle');
    assert.deepEqual([run.code, eventsOf(run, 'result'), eventsOf(run, 'error')], [0, [], []]);
    assert.equal((await project.jtr('run', '--shard', '2/2', '-t', 'absent')).code, 2);
  });

  test('bad options are refused before a test runs, and overwrite nothing', async () => {
    const text = testFile("test('t', () => fs.writeFileSync('ran', ''));");
    await using project = await createNodeProject({ 'a.test.js': text });
    const mistakes = [
      [['--shard', '3/2'], /needs K\/N/],
      [['--shard', '1'], /needs K\/N/],
      [['--shard', '1/2', '--failed'], /differs between machines/],
      [['--shard', '1/2', '--timings', 'absent.json'], /absent\.json/],
      [['--save-timings', 'package.json'], /not a timings file/],
      [['--junit', 'a.test.js'], /will not overwrite/],
      [['--junit', 'a.test.js/r.xml'], /cannot write/],
    ];
    for (const [args, message] of mistakes) {
      const { code, stderr } = await project.jtr('run', ...args);
      assert.match(stderr, message);
      assert.equal(code, 2);
    }
    assert.equal(project.read('a.test.js'), text);
    assert.match(project.read('package.json'), /node --test/);
    assert.ok(!existsSync(project.path('ran')));
  });

  test('one JUnit report holds all frameworks', async () => {
    await using project = await createProject(MIXED, { toolkit: 'current' });
    assert.equal((await project.jtr('run', '--junit', 'out/all.xml')).code, 1);
    const elements = elementsOf(project.read('out/all.xml'));
    const { tests, failures, errors, skipped } = elements[0];
    assert.deepEqual([tests, failures, errors, skipped], ['6', '1', '1', '1']);
    assert.deepEqual(
      tagged(elements, 'testcase').map(({ file, name }) => `${file} ${name}`),
      [
        'api/a.test.js adds',
        'api/a.test.js later',
        'api/a.test.js adds (2)',
        'api/broken.test.js (outside of tests)',
        'cli/c.test.js c > runs',
        'web/b.test.ts shows',
      ],
    );
    assert.match(
      tagged(elements, 'failure')[0].text,
      /equality\n\nExpected: 3\nReceived: 2\n +at .*api\/a\.test\.js:1:\d+\)?$/,
    );
    assert.match(tagged(elements, 'error')[0].message, /Cannot find module/);
    assert.deepEqual(
      tagged(elements, 'system-out').map(({ text }) => text.trim()),
      ['loaded', 'a <b>'],
    );
    assert.ok(Math.abs(Date.parse(`${elements[1].timestamp}Z`) - Date.now()) < 3_600_000);
  });

  test('under Jenkins the report has only the attributes of its schema', async () => {
    await using project = await createNodeProject({
      'a.test.js': testFile("test('differs', () => require('assert').strictEqual(1, 2));"),
    });
    const attributesUnder = async (env) => {
      await project.jtr('run', '--junit', 'r.xml', { env });
      const elements = elementsOf(project.read('r.xml'));
      assert.match(tagged(elements, 'failure')[0].text, /Expected: 2\nActual: 1/);
      return elements.slice(0, 3).map(({ tag, text, ...rest }) => Object.keys(rest).join(' '));
    };
    assert.deepEqual(await attributesUnder({ JENKINS_HOME: project.root }), [
      'name tests failures errors time',
      'name tests failures errors time skipped timestamp',
      'name classname time',
    ]);
    assert.equal((await attributesUnder({}))[2], 'name classname file line time');
  });

  test('failures past the ten that GitHub shows are counted in a notice', async () => {
    await using project = await createNodeProject({
      'a.test.js': testFile("for (let i = 0; i < 12; i++) test('n' + i, () => { throw i; });"),
    });
    const { stdout } = await project.jtr('run', { env: { GITHUB_ACTIONS: 'true' } });
    assert.equal(stdout.match(/^::error /gm).length, 10);
    assert.match(stdout, /\n::notice::GitHub shows only 10 of 12 failures.*\n$/);
  });

  test('a run that is cut short leaves no green report', async () => {
    await using project = await createNodeProject({
      'a.test.js': testFile("test('waits', () => until('never'));"),
    });
    for (const [signal, message] of [
      ['SIGTERM', /still running/],
      ['SIGKILL', /stopped before/],
    ]) {
      const jtr = project.start('run', '--json', '--junit', 'r.xml');
      await jtr.waitFor('"started"');
      jtr.child.kill(signal);
      await jtr.done;
      assert.match(tagged(elementsOf(project.read('r.xml')), 'error')[0].message, message);
    }
    await project.jtr('run', 'absent.test.js', '--junit', 'r.xml');
    assert.match(tagged(elementsOf(project.read('r.xml')), 'error')[0].message, /no such file/);
  });

  test('titles and output stay text in XML and under GitHub Actions', async () => {
    const literal = JSON.stringify(HOSTILE);
    await using project = await createNodeProject({
      'pkg/a,b.test.js': testFile(
        `test(${literal}, () => { console.log(${literal});`,
        `  throw new Error(${literal}); });`,
      ),
      'pkg/ok.test.js': testFile("test('ok', () => {});"),
    });
    const options = { cwd: 'pkg', env: { GITHUB_ACTIONS: 'true', GITHUB_WORKSPACE: project.root } };
    const { stdout } = await project.jtr('run', '--junit', '../r.xml', options);
    assert.equal(
      tagged(elementsOf(project.read('r.xml')), 'testcase')[0].name,
      ']]></testcase>&amp;"\\x1b[2J\\x00\\uffff\n::error::x, 100%\r##[error]y',
    );

    const [, token] = stdout.match(/^::stop-commands::(.+)$/m);
    const [before, after] = stdout.split(new RegExp(`^::stop-commands::[^]*^::${token}::\n`, 'm'));
    assert.doesNotMatch(before, /::|##\[/);
    assert.match(
      after,
      /^::error file=pkg\/a%2Cb\.test\.js,line=3,col=9,title=[^:,\r\n]+::[^\r\n]*%0A::error::x, 100%25[^\r\n]*\n$/,
    );

    const json = await project.jtr('run', '--json', options);
    assert.equal(json.lines.at(-1).failed, 1);
    assert.match(json.stderr, /^::error file=/m);
    assert.doesNotMatch((await project.jtr('run', 'ok.test.js', options)).stdout, /::/);
    assert.doesNotMatch((await project.jtr('run')).stdout, /^::error file/m);
  });
});
