// What an editor starts outside the server: `jtr/debugSessions` and `jtr/runLine`.
import assert from 'node:assert/strict';
import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { describe, test } from 'node:test';
import { attach } from '../lib/debugger.mjs';
import { createFrameworkProject, everyFramework } from '../lib/every-framework.mjs';
import { createNodeProject, testFile } from '../lib/node-project.mjs';
import { sideBySide } from '../lib/project.mjs';
import { resultsOf, withScripts } from '../lib/scripted.mjs';
import { processEnd, startServer, verdictsOf } from '../lib/server.mjs';

/** Stands in for js-debug's part in Node, which acts only where it has an address. */
const BOOTLOADER = `if (process.env.VSCODE_INSPECTOR_OPTIONS) globalThis.isDebugged = true;`;

/** Asks for sessions, and starts them as js-debug does. */
async function sessionsOf(project, server, selection = {}) {
  const eventSocket = join(project.home, 'events');
  const heard = new EventEmitter();
  const listener = createServer((socket) =>
    createInterface(socket)
      .on('line', (line) => heard.emit('event', JSON.parse(line)))
      .on('close', () => heard.emit('closed')),
  );
  await once(listener.listen(eventSocket).unref(), 'listening');
  project.write({ 'bootloader.cjs': BOOTLOADER });
  const answer = await server.request('jtr/debugSessions', { ...selection, eventSocket });
  const start = (configuration, { args = configuration.args, env, onEvent } = {}) => {
    const events = [];
    heard.removeAllListeners().on('event', (event) => {
      events.push(event);
      onEvent?.(event);
    });
    const running = project.spawn(configuration.runtimeExecutable, args, {
      env: {
        ...configuration.env,
        ...env,
        NODE_OPTIONS: `--require ${project.path('bootloader.cjs')} --inspect-publish-uid=http`,
        VSCODE_INSPECTOR_OPTIONS: 'address',
      },
    });
    const done = Promise.all([running.done, once(heard, 'closed')]);
    return { ...running, events, done: done.then(([run]) => ({ stdout: run.stdout, events })) };
  };
  return { ...answer, start };
}

const failedIn = async (project) => resultsOf(await project.jtr('run', '--failed', '--json'));

describe('a debug session', sideBySide, () => {
  test("gives verdicts, and hands the debugger and the user's options to the framework alone", async () => {
    await using project = await withScripts(
      {
        pretest: 'node -e "process.exit(globalThis.isDebugged ? 1 : 0)"',
        test: 'WHO=script NODE_OPTIONS=--no-warnings dotenv -- node --test',
      },
      {
        '.env': 'TOKEN=hunter2hunter2',
        'a.test.js': testFile(
          "test('sees ${command:x}', () => console.log('saw', isDebugged, typeof gc, process.env.WHO, process.env.WHERE, process.env.TOKEN.length));",
          "test('fails', () => assert.ok(false));",
          "test('other', () => {});",
        ),
      },
      { toolkit: 'current' },
    );
    await using server = await startServer(project, {
      options: { config: { env: { WHERE: 'editor' } } },
    });
    const uri = server.uri('a.test.js');
    const include = [1, 2].map((line) => ({ uri, line }));
    const { configurations, frameworks, start } = await sessionsOf(project, server, { include });
    assert.deepEqual(frameworks, ['node']);
    assert.doesNotMatch(JSON.stringify(configurations), /hunter2|\$\{/);

    const args = ['--expose-gc', '--', 'env=WHO', '--'];
    const run = await start(configurations[0], { args, env: { WHO: 'user' } }).done;
    assert.match(run.stdout, /saw true function user editor 14/);
    assert.deepEqual(
      verdictsOf(run.events).map((line) => line.slice(0, 11)),
      ['failed fail', 'passed sees'],
    );
    const { failures } = run.events.find(
      ({ event, status }) => event === 'result' && status === 'failed',
    );
    assert.deepEqual([failures[0].uri, failures[0].range.start.line], [uri, 2]);
    assert.equal(run.events.find(({ event }) => event === 'queued').ids.length, 2);
    assert.equal(run.events.at(-1).event, 'end');
    assert.deepEqual(await failedIn(project), ['fails: failed']);
  });

  test('shows output at once, and blames no test when its processes are killed one by one @full', async () => {
    await using project = await createNodeProject({
      'a.test.js': testFile(
        "test('waits', async () => { if (!globalThis.isDebugged) return; console.log(`pid ${process.pid} ${process.ppid}.`); await until('never'); });",
      ),
    });
    await using server = await startServer(project);
    const { configurations, start } = await sessionsOf(project, server);
    const session = start(configurations[0]);
    const [, file, framework] = /pid (\d+) (\d+)\./.exec(await session.waitFor(/pid \d+ \d+\./));
    process.kill(Number(file), 'SIGKILL');
    await processEnd(framework);
    session.child.kill('SIGKILL');
    const { events } = await session.done;
    assert.deepEqual(
      [verdictsOf(events), events.filter(({ event }) => event === 'error')],
      [[], []],
    );
    assert.deepEqual(await failedIn(project), []);
  });

  test('serves one framework each, also in a script that needs its shell @full', async () => {
    await using project = await withScripts(
      {},
      {
        'one/package.json': { scripts: { test: '. ./env.sh && node --test' } },
        'one/env.sh': 'export DB=test NODE_OPTIONS=--no-warnings',
        'one/a.test.js': testFile("test('shell', () => assert.ok(isDebugged && process.env.DB));"),
        'two/package.json': { scripts: { test: 'mocha' } },
        'two/test/b.js': "it('mocha', () => require('node:assert').ok(isDebugged));",
      },
      { toolkit: 'current' },
    );
    await using server = await startServer(project);
    const { configurations, frameworks, start } = await sessionsOf(project, server);
    const verdicts = [];
    for (const configuration of configurations)
      verdicts.push(verdictsOf((await start(configuration).done).events));
    assert.deepEqual(
      [frameworks, verdicts],
      [
        ['node', 'mocha'],
        [['passed shell'], ['passed mocha']],
      ],
    );
  });

  for (const [runtime, header, type, key] of [
    ['bun', "import { test } from 'bun:test';", 'bun', 'url'],
    ['deno', 'const { test } = Deno;', 'node', 'websocketAddress'],
  ]) {
    test(`says how to attach to ${runtime} @full`, async () => {
      await using project = await withScripts(
        { test: `${runtime} test` },
        { 'a.test.js': `${header} test('runs', () => {});` },
        { runtimes: [runtime] },
      );
      await using server = await startServer(project);
      const { configurations, start } = await sessionsOf(project, server);
      const asked = Promise.withResolvers();
      const onEvent = (event) => event.attach && asked.resolve(event.attach);
      const session = start(configurations[0], { onEvent });
      const configuration = await Promise.race([asked.promise, session.done]);
      assert.deepEqual([configuration.type, configuration.request], [type, 'attach']);
      using _debugger = await attach(configuration[key], { isWebKit: runtime === 'bun' });
      assert.deepEqual(verdictsOf((await session.done).events), ['passed runs']);
    });
  }

  for (const framework of everyFramework.filter(({ toolkit }) => toolkit === 'jasmine-ava')) {
    test(`reaches the tests of ${framework.name}`, async () => {
      await using project = await createFrameworkProject(framework, {
        'a.test.js': ["test('sees', () => { if (!globalThis.isDebugged) fail(); });"],
      });
      await using server = await startServer(project);
      const { configurations, start } = await sessionsOf(project, server);
      assert.deepEqual(verdictsOf((await start(configurations[0]).done).events), ['passed sees']);
    });
  }

  test('is not offered when nothing is picked', async () => {
    await using project = await createNodeProject({
      'a.test.js': testFile("test('a', () => {});"),
    });
    await using server = await startServer(project);
    const answer = await server.request('jtr/debugSessions', { failed: true });
    assert.deepEqual(answer.configurations, []);
    assert.match([...answer.problems, ...answer.notices].join(), /fail/i);
  });
});

describe('a line for the terminal', sideBySide, () => {
  test("runs what was picked with the editor's settings, which it does not show", async () => {
    await using project = await createNodeProject({
      '-a.test.js': testFile(
        'test(`it\'s "$HOME"`, () => assert.ok(!process.env.WHY));',
        "test('excluded', () => assert.ok(false));",
      ),
      'b.test.js': testFile("test('not picked', () => assert.ok(false));"),
    });
    await using server = await startServer(project, {
      options: { config: { env: { WHY: 'private' } } },
    });
    const uri = server.uri('-a.test.js');
    const { line, env, problems } = await server.request('jtr/runLine', {
      include: [{ uri }, { uri: server.uri('gone.test.js') }],
      exclude: [{ uri, line: 2 }],
    });
    assert.match(problems.join(), /gone\.test\.js/);
    assert.doesNotMatch(line, /private/);
    assert.equal((await project.shell(line, { env, cwd: '..' })).code, 1);
    assert.deepEqual(await failedIn(project), ['it\'s "$HOME": passed']);

    const elsewhere = await project.shell(line);
    assert.equal(elsewhere.code, 2);
    assert.match(elsewhere.stderr, /JTR_CONFIG_1: --config-env needs this variable/);
  });
});
