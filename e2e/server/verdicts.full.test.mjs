// The record of verdicts under cancels, kills, errors, secrets and each framework.
import assert from 'node:assert/strict';
import { globSync, readFileSync, rmSync, statSync } from 'node:fs';
import { describe, test } from 'node:test';
import { createNodeProject, named, testFile } from '../lib/node-project.mjs';
import { statusesOf } from '../lib/output.mjs';
import { sideBySide } from '../lib/project.mjs';
import { createRunProject, newest } from '../lib/running.mjs';
import { startServer } from '../lib/server.mjs';
import { followVerdicts, marksOf } from '../lib/verdicts.mjs';

const slotsOf = (project) => globSync(`${project.env.JTR_CACHE_DIR}/verdicts/*/????????????????`);

const vitest = { framework: 'vitest', toolkit: 'older' };

describe('the record of verdicts', sideBySide, () => {
  for (const variant of newest) {
    test(`only what a file uses makes its verdicts stale: ${variant.name}`, async () => {
      const uses = (name) =>
        `\nit('${name}', () => assert.ok(require('./${name}.cjs')));\nit('${name}2', () => {});`;
      await using project = await createRunProject(variant, {
        'a.cjs': 'module.exports = 1;',
        'b.cjs': "module.exports = require('node:fs').readFileSync(process.env.DATA, 'utf8');",
        'data.txt': 'one',
        'a.test.js': uses('a'),
        'b.test.js': uses('b'),
      });
      project.env.DATA = project.path('data.txt');
      await project.jtr('run');
      await using server = await startServer(project);
      const verdicts = await followVerdicts(server);
      const fresh = ['passed a', 'passed a2', 'passed b', 'passed b2'];
      assert.deepEqual(verdicts.lines(), fresh);

      project.write({ 'data.txt': 'two', 'notes.txt': '', 'other.cjs': '' });
      await verdicts.until('passed a', 'passed a2', 'passed b stale', 'passed b2 stale');
      project.write({ 'data.txt': 'one', 'a.cjs': 'module.exports = 2;' });
      await verdicts.until('passed a stale', 'passed a2 stale', 'passed b', 'passed b2');
      await server.run({ include: [{ uri: server.uri('a.test.js'), line: 1 }] });
      assert.deepEqual(verdicts.lines(), ['passed a', 'passed a2 stale', 'passed b', 'passed b2']);

      project.write({ 'a.cjs': 'module.exports = 1;' });
      const { end } = await server.run({ cached: true });
      assert.equal(end.cached, 4);
      assert.deepEqual(verdicts.lines(), fresh);
      project.write({ 'data.txt': 'two' });
      await verdicts.until('passed a', 'passed a2', 'passed b stale', 'passed b2 stale');

      // A warm runner then has to ask jtr about the file that it finds and was not given.
      await server.run({ exclude: [{ uri: server.uri('a.test.js') }] });
      assert.deepEqual(verdicts.lines(), fresh);
    });

    test(`an error in an imported module is marked in both files: ${variant.name}`, async () => {
      const importer = "\nrequire('./lib.cjs');\nit('a', () => {});";
      await using project = await createRunProject(variant, {
        'lib.cjs': "\n\n\nthrow new Error('cannot start');",
        'a.test.js': importer,
        'b.test.js': importer,
      });
      await using server = await startServer(project);
      const verdicts = await followVerdicts(server);
      assert.match(await server.execute({ command: 'jtr.run' }), /: [ab]\.test\.js: .*cannot/s);
      assert.deepEqual(marksOf(server, 'lib.cjs'), ['3 error']);
      const [onTest, ...others] = server.diagnostics.get(server.uri('a.test.js'));
      assert.deepEqual(others, []);
      assert.match(onTest.message, /cannot start.*in lib\.cjs:4$/s);
      assert.match(verdicts.files()[0].errors[0].message, /cannot start/);
      assert.equal(verdicts.totals().errors, 2);

      project.write({ 'lib.cjs': '\n\n\n' });
      await server.until(() => marksOf(server, 'a.test.js').join() === '1 warning');
      await project.jtr('run');
      await verdicts.until('passed a', 'passed a');
      await server.until(() => [...server.diagnostics.values()].flat().length === 0);
      assert.equal(verdicts.totals().errors, 0);
    });
  }

  test('a cancelled or killed run keeps what it and earlier runs found', async () => {
    await using project = await createNodeProject({
      'value.js': '',
      'a.test.js': testFile(
        "test('first', () => assert.ok(require('./value.js') && !fs.existsSync('hang')));",
        "test('hangs', () => (fs.existsSync('hang') ? until('go') : assert.fail()));",
        "test('last', () => assert.fail());",
      ),
    });
    await using server = await startServer(project);
    const verdicts = await followVerdicts(server);
    await server.run({});
    assert.deepEqual(verdicts.lines(), ['failed hangs', 'failed last', 'passed first']);

    project.write({ hang: '' });
    const { child, done, waitFor } = project.start('run', '--json');
    await waitFor('"result"');
    await verdicts.until('failed first', 'failed hangs stale', 'failed last stale');
    child.kill('SIGKILL');
    await done;
    project.write({ 'value.js': '// edited' });
    await verdicts.until('failed first stale', 'failed hangs stale', 'failed last stale');

    const ended = server.execute({ command: 'jtr.run' });
    await verdicts.until('failed first', 'failed hangs stale', 'failed last stale');
    await server.request('workspace/executeCommand', { command: 'jtr.cancel' });
    assert.match(await ended, /2 cancelled/);
    assert.deepEqual(verdicts.lines(), ['failed first', 'failed hangs stale', 'failed last stale']);
  });

  test("runs at the same time keep each other's verdicts", async () => {
    const titles = ['a', 'b', 'c', 'd'];
    const waits = (title) => `test('${title}', async () => { await until('go'); assert.fail(); });`;
    await using project = await createNodeProject({ 'a.test.js': testFile(...titles.map(waits)) });
    const runs = titles.map((_, n) => project.start('run', '--json', `a.test.js:${n + 2}`));
    for (const { waitFor } of runs) await waitFor('"started"');
    project.write({ go: '' });
    for (const { done } of runs) await done;
    assert.deepEqual(
      Object.keys(statusesOf(await project.jtr('run', '--failed', '--json'))),
      titles,
    );
  });

  test('tests and files that are gone leave it, and so does all with the cache', async () => {
    const unlisted = "test(fs.readFileSync('title', 'utf8'), () => {});";
    await using project = await createNodeProject({
      title: 'first',
      'a.test.js': testFile("test('a', () => {});", "test('old', () => assert.fail());", unlisted),
      'b.test.js': named('b'),
    });
    await using server = await startServer(project);
    const verdicts = await followVerdicts(server);
    await project.jtr('run');
    await verdicts.until('passed a', 'failed old', 'passed first', 'passed b');
    project.write({ 'a.test.js': testFile("test('a', () => {});", unlisted), title: 'second' });
    rmSync(project.path('b.test.js'));
    await verdicts.until('passed a stale', 'passed first stale');
    await project.jtr('run');
    await verdicts.until('passed a', 'passed second');
    assert.equal(slotsOf(project).length, 1);
    rmSync(`${project.env.JTR_CACHE_DIR}/verdicts`, { recursive: true });
    await verdicts.until();
  });

  test('a problem stays until a run gets past it', async () => {
    const scripts = { pretest: 'node prepare.js', test: 'node --test' };
    await using project = await createNodeProject({
      'one/package.json': { scripts },
      'one/prepare.js': 'process.exit(3);',
      'one/a.test.js': named('a'),
      'two/package.json': { scripts: { test: 'node --require ./setup.js --test' } },
      'two/b.test.js': named('b'),
    });
    await using server = await startServer(project);
    const verdicts = await followVerdicts(server);
    const run = (path, more) => server.run({ include: [{ uri: server.uri(path) }], ...more });
    await run('one');
    assert.match(verdicts.totals().problem, /node prepare\.js.*code 3/);
    project.write({ 'one/prepare.js': '' });
    await run('one');
    assert.equal(verdicts.totals().problem, undefined);
    await run('one', { pattern: 'no such test' });
    assert.equal(verdicts.totals().problem, undefined);

    await run('two');
    assert.match(verdicts.totals().problem, /setup\.js/);
    await run('one');
    assert.match(verdicts.totals().problem, /setup\.js/);
    project.write({ 'two/setup.js': '' });
    await project.jtr('run', 'two');
    await server.until(() => !verdicts.totals().problem);
    await verdicts.until('passed a', 'passed b');
  });

  test('a script that is a test has a verdict', async () => {
    await using project = await createNodeProject({
      'package.json': { scripts: { test: 'node check.js' } },
      'check.js': 'process.exit(1);',
    });
    await project.jtr('run');
    await using server = await startServer(project);
    const verdicts = await followVerdicts(server);
    assert.deepEqual(verdicts.lines(), ['failed test']);
    project.write({ 'check.js': '' });
    await verdicts.until('failed test stale');
    await server.run({});
    assert.deepEqual(verdicts.lines(), ['passed test']);
  });

  test('no secret is stored, whole or in part', async () => {
    const secret = 'sk-4f9a1c77e2b05d38a6ffee01';
    await using project = await createNodeProject({
      'package.json': { scripts: { test: 'node --env-file=.env --test' } },
      '.env': `API_KEY=${secret}\n`,
      'a.test.js': testFile(
        "test('whole', () => assert.equal(process.env.API_KEY, 'other'));",
        "test('part', () => assert.fail('got ' + process.env.API_KEY.slice(0, 15) + '...'));",
        "test('with ' + process.env.API_KEY, () => {});",
      ),
      'b.test.js': testFile('throw new Error(process.env.API_KEY);'),
    });
    await using server = await startServer(project);
    const verdicts = await followVerdicts(server);
    await server.run({});
    const shown = `$\{API_KEY}`;
    assert.deepEqual(verdicts.lines(), ['failed part', 'failed whole', `passed with ${shown}`]);
    assert.equal(verdicts.tests()[1].failures[0].message.includes(`got ${shown}...`), true);
    for (const path of globSync(`${project.env.JTR_CACHE_DIR}/**`)) {
      if (statSync(path).isFile()) assert.ok(!readFileSync(path).includes('4f9a1c77'), path);
    }
  });

  test('a watch can start paused, and counts its own selection', async () => {
    await using project = await createNodeProject({
      'a.test.js': testFile("test('a', () => {});", "test('bad', () => assert.fail());"),
      'b.test.js': named('b'),
    });
    await project.jtr('run');
    await using server = await startServer(project);
    const verdicts = await followVerdicts(server);
    const include = [{ uri: server.uri('a.test.js') }];
    const exclude = [{ uri: server.uri('a.test.js'), line: 1 }];
    const { state } = await server.request('jtr/startWatch', { include, exclude, paused: true });
    assert.equal(state, 'paused');
    await server.until(() => verdicts.totals().watched?.failed === 1);
    assert.deepEqual([verdicts.totals().watched.passed, verdicts.totals().passed], [0, 2]);
    await server.request('jtr/resumeWatch');
    await server.until(() => server.said('jtr/watchChanged').at(-1).state === 'idle');
    assert.deepEqual(server.said('jtr/runEvents'), []);
    await server.request('jtr/stopWatch');
    await server.until(() => !verdicts.totals().watched);
  });

  test('a source file runs the tests that it affects, or says that there are none', async () => {
    await using project = await createNodeProject({
      'used.js': '',
      'unused.js': '',
      'a.test.js': testFile("test('a', () => { require('./used.js'); });"),
      'b.test.js': named('b'),
    });
    await using server = await startServer(project);
    await server.run({});
    assert.deepEqual((await server.run({ related: [server.uri('used.js')] })).verdicts, [
      'passed a',
    ]);
    const none = 'No tests are affected by unused.js.';
    const { events } = await server.run({ related: [server.uri('unused.js')] });
    assert.deepEqual(
      events.map(({ message, event }) => message ?? event),
      [none, 'end'],
    );
    const command = { command: 'jtr.runRelated', arguments: [{ uri: server.uri('unused.js') }] };
    assert.equal(await server.execute(command), none);
  });

  test('a config that does not compile is marked', async () => {
    await using project = await createRunProject(vitest, {
      'vitest.config.js': 'export default {};\n\nconst = 1;\n',
      'a.test.js': "\nit('a', () => {});",
    });
    await using server = await startServer(project);
    await server.run({});
    assert.deepEqual(marksOf(server, 'vitest.config.js'), ['2 error']);
    project.write({ 'vitest.config.js': 'export default {};\n' });
    await server.run({});
    assert.deepEqual(marksOf(server, 'vitest.config.js'), []);
  });

  test('a missing provider of coverage comes with the command that installs it', async () => {
    await using project = await createRunProject(vitest, {
      'vitest.config.js': "export default { test: { coverage: { provider: 'istanbul' } } };",
      'a.test.js': "\nit('a', () => {});",
    });
    await using server = await startServer(project);
    const { events } = await server.run({ coverage: true });
    const { install, message } = events.find((event) => event.install);
    assert.match(install.command, /^npm install -D @vitest\/coverage-istanbul@2/);
    assert.equal(install.cwd, project.path('.'));
    assert.equal(await server.execute({ command: 'jtr.coverage' }), message);
  });
});
