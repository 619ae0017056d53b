// `jtr/run` and `jtr/commandLine`.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { describe, test } from 'node:test';
import { CancellationTokenSource } from 'vscode-jsonrpc/node';
import { createNodeProject, testFile } from '../lib/node-project.mjs';
import { sideBySide } from '../lib/project.mjs';
import { createRunProject, newest } from '../lib/running.mjs';
import { processEnd, startServer, verdictsOf } from '../lib/server.mjs';
import { runtimePath } from '../lib/tools.mjs';

const hasEvent = (server, runId, kind) =>
  server.eventsOf(runId).find(({ event }) => event === kind);
const waiting = (title) =>
  `test('${title}', async () => { console.log(process.pid); await until('go'); });`;

describe("jtr serve's runs", sideBySide, () => {
  for (const variant of newest) {
    test(`excluded tests, files and folders do not run: ${variant.name}`, async () => {
      const one = (title) => `it('${title}', () => ran('${title}'));`;
      await using project = await createRunProject(variant, {
        'a.test.js': `\ndescribe('s', () => {\n${one('kept')}\n${one('out')}\n});\n${one('top')}`,
        'b.test.js': one('b'),
        'c.test.js': one('c'),
        'slow/d.test.js': one('d'),
      });
      await using server = await startServer(project);
      const uri = server.uri('a.test.js');
      const [suite, top] = (await server.request('jtr/file', { uri })).tests;
      const [kept, out] = suite.children;
      const exclude = [
        { uri, ids: [out.id] },
        { uri: server.uri('c.test.js') },
        { uri: server.uri('slow') },
      ];
      const { events, verdicts } = await server.run({ exclude });
      assert.deepEqual(verdicts, ['passed b', 'passed s > kept', 'passed top']);
      assert.deepEqual(project.takeRan(), ['b', 'kept', 'top']);
      assert.deepEqual(events[0], { event: 'queued', uri, ids: [kept.id, top.id] });
    });
  }

  test('a test found at run time says where it belongs, and can be picked or excluded', async () => {
    await using project = await createNodeProject({
      'names.txt': 'x y',
      'a.test.js': testFile(
        "describe('s', () => {",
        "  for (const name of fs.readFileSync('names.txt', 'utf8').split(' '))",
        '    test(`has ${name}`, () => {});',
        '});',
      ),
    });
    await using server = await startServer(project);
    const uri = server.uri('a.test.js');
    const [suite] = (await server.request('jtr/file', { uri })).tests;
    const { id, unlisted } = (await server.run({})).events.find(({ event }) => event === 'result');
    assert.deepEqual(unlisted, {
      parentId: suite.id,
      titles: ['has x'],
      templateId: suite.children[0].id,
    });
    const targets = [{ uri, ids: [id] }];
    assert.deepEqual((await server.run({ include: targets })).verdicts, ['passed s > has x']);
    const rest = await server.run({ exclude: targets });
    assert.deepEqual([rest.verdicts, rest.end.passed], [['passed s > has y'], 1]);
  });

  test('a target that names no test is an error, and the others run', async () => {
    await using project = await createNodeProject({
      'a.test.js': testFile("test('a', () => {});"),
      'notes.txt': '',
    });
    await using server = await startServer(project);
    const include = ['gone.test.js', 'notes.txt', 'a.test.js'].map((path) => ({
      uri: server.uri(path),
    }));
    const { end, events } = await server.run({ include: [...include, { ...include[2], line: 0 }] });
    assert.deepEqual([end.passed, end.errors], [1, 3]);
    assert.ok(events.filter(({ event }) => event === 'error').every(({ setup }) => setup));
    const nothing = await server.run({ exclude: [{ uri: server.uri() }] });
    assert.match(nothing.events[0].message, /excluded/);
  });

  test('failures are shared with the terminal, and each run reads .env again', async () => {
    await using project = await createNodeProject({
      'package.json': { scripts: { test: 'node --env-file=.env --test' } },
      '.env': 'MODE=old',
      'a.test.js': testFile(
        "test('a', () => assert.equal(process.env.MODE, 'new'));",
        "test('b', () => {});",
      ),
    });
    await project.jtr('run');
    await using server = await startServer(project);
    assert.deepEqual((await server.run({ failed: true })).verdicts, ['failed a']);
    project.write({ '.env': 'MODE=new' });
    assert.deepEqual((await server.run({ failed: true })).verdicts, ['passed a']);
    assert.equal((await project.jtr('run', '--failed')).code, 2);
  });

  test("the client's settings win over jtr.json", async () => {
    await using project = await createNodeProject({
      'a/jtr.json': { env: { FIRST: 'file', SECOND: 'file' } },
      'a/a.test.js': testFile(
        "test('a', () => console.log(process.env.FIRST, process.env.SECOND));",
      ),
    });
    await using server = await startServer(project);
    const folders = [{ uri: server.uri(), config: { env: { SECOND: 'client' } } }];
    await server.notify('workspace/didChangeConfiguration', { settings: { folders } });
    assert.equal((await server.run({})).events.find(({ text }) => text).text, 'file client\n');
  });

  test('runs share one limit, stream their events, and are cancelled one by one', async () => {
    await using project = await createNodeProject({
      'a.test.js': testFile("test('quick', () => {});", waiting('a')),
      'b.test.js': testFile(waiting('b')),
    });
    await using server = await startServer(project, { options: { jobs: 1 } });
    const cancellation = new CancellationTokenSource();
    const start = (runId, ...token) =>
      server.request(
        'jtr/run',
        { runId, include: [{ uri: server.uri(`${runId}.test.js`) }] },
        ...token,
      );
    const first = start('a', cancellation.token);
    const pid = Number((await server.until(() => hasEvent(server, 'a', 'output'))).text);
    const second = start('b');
    await server.until(() => hasEvent(server, 'b', 'queued'));
    // By the time that a whole other run has started and ended, `b` could have started too.
    await project.jtr('run', 'a.test.js:2');
    assert.equal(hasEvent(server, 'b', 'started'), undefined);

    await server.notify('workspace/didChangeConfiguration', { settings: { jobs: 2 } });
    await server.until(() => hasEvent(server, 'b', 'started'));
    cancellation.cancel();
    assert.equal((await first).cancelled, 1);
    assert.deepEqual(verdictsOf(server.eventsOf('a')), ['cancelled a', 'passed quick']);
    await processEnd(pid);
    project.write({ go: '' });
    assert.equal((await second).passed, 1);
  });

  test("a command's run is cancelled through its progress", async () => {
    await using project = await createNodeProject({ 'a.test.js': testFile(waiting('a')) });
    await using server = await startServer(project);
    const summary = server.execute({ command: 'jtr.run' });
    const { token } = await server.until(() =>
      server.said('$/progress').find(({ value }) => value.cancellable),
    );
    await server.notify('window/workDoneProgress/cancel', { token });
    assert.match(await summary, /^1 cancelled/);
  });

  test('an untrusted workspace is listed, and nothing in it runs', async () => {
    await using project = await createNodeProject({
      'a.test.js': testFile("fs.writeFileSync('ran', ''); test('a');"),
    });
    await using server = await startServer(project, {
      options: { trusted: false, clientCommands: true },
    });
    assert.equal(server.capabilities.executeCommandProvider, undefined);
    await server.notify('workspace/didChangeConfiguration', { settings: { trusted: true } });
    await server.request('jtr/tree');
    assert.deepEqual(server.listing(), { 'a.test.js': ['a'] });
    assert.deepEqual(await server.lenses('a.test.js'), []);
    for (const method of ['jtr/run', 'jtr/commandLine', 'workspace/executeCommand']) {
      const refusal = { code: -32803, message: /not trusted/ };
      await assert.rejects(server.request(method, { runId: 1, command: 'jtr.run' }), refusal);
    }
    assert.equal(existsSync(project.path('ran')), false);
  });

  const SHELLS = {
    sh: { flags: ['-c'], after: 'echo "[$ODD] $PWD"' },
    bash: { flags: ['--norc', '-c'], after: 'echo "[$ODD] $PWD"' },
    fish: { flags: ['--no-config', '-c'], after: 'echo "[$ODD] $PWD"' },
    powershell: { flags: ['-NoProfile', '-Command'], after: 'echo "[$env:ODD] $PWD"' },
  };
  for (const [shell, { flags, after }] of Object.entries(SHELLS)) {
    test(`a command line works in ${shell}`, async () => {
      const odd = `it's "a" ‘b’ $HOME \`x\` \\ %s *;(é)`;
      const folder = "my $pkg's (é)";
      const body = `fs.writeFileSync('seen', [process.env.ODD, process.env.KEY].join('|'))`;
      await using project = await createNodeProject({
        [`${folder}/package.json`]: { scripts: { test: 'node --test' } },
        [`${folder}/.env`]: 'KEY=hidden',
        'jtr.json': { env: { ODD: `${odd}\n\t\x1b${odd}` }, envFile: `${folder}/.env` },
        [`${folder}/a.test.js`]: testFile(
          `test(${JSON.stringify(odd)}, () => ${body});`,
          "test('b', () => assert.fail());",
        ),
      });
      await using server = await startServer(project);
      const include = [{ uri: server.uri(`${folder}/a.test.js`), line: 1 }];
      const { commands, secrets, problems } = await server.request('jtr/commandLine', {
        include,
        shell: shell === 'bash' ? 'sh' : shell,
      });
      assert.deepEqual([problems, secrets], [[], { KEY: 'hidden' }]);
      assert.doesNotMatch(JSON.stringify(commands), /hidden/);

      const program = ['sh', 'bash'].includes(shell) ? shell : await runtimePath(shell);
      const line = `${commands[0].shell}; ${after}`;
      const { stdout, stderr } = await project.spawn(program, [...flags, line], { env: secrets })
        .done;
      assert.match(stdout, /pass 1\n.*fail 0/, stderr);
      assert.ok(stdout.endsWith(`[] ${project.root}\n`), stdout);
      assert.equal(project.read(`${folder}/seen`), `${odd}\n\t\x1b${odd}|hidden`);
      const forCmd = await server.request('jtr/commandLine', { include, shell: 'cmd' });
      assert.match(forCmd.problems[0], /cannot carry/);
    });
  }
});
