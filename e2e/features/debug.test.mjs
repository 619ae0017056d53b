import assert from 'node:assert/strict';
import { on, once } from 'node:events';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { attach } from '../lib/debugger.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';
import { startServer } from '../lib/server.mjs';

const SECRET = "it's $ecret #1";
const PICKED_LINE = 5;
const BREAKPOINT_LINE = 7;
const WAITING = /Waiting for a debugger at (ws:\/\/127\.0\.0\.1:\d+\S*)\s/;

// The first stop is where an editor, which stops before each script, would set its breakpoints.
const source = (head) => `${head}
${head.includes('appendFileSync') ? '' : "import { appendFileSync } from 'node:fs';"}
debugger;
test('other', () => appendFileSync('ran.log', 'other'));
test('picked', async () => {
  const answer = Number('42');
  appendFileSync('ran.log', [answer, process.env.PACE, process.env.TOKEN].join());
  await new Promise((resolve) => setTimeout(resolve, 50));
});
`;

// Each asks for what would spoil a debugging session: a timeout of 1 ms, workers, and coverage.
const jest = {
  script: 'jest --maxWorkers 2 --testTimeout=1',
  files: { 'jest.config.cjs': 'module.exports = { collectCoverage: true };' },
  head: "const { appendFileSync } = require('node:fs');",
};
const vitest = {
  script: 'vitest --maxWorkers=2',
  file: 'cart.test.ts',
  files: {
    'vitest.config.mjs':
      'export default { test: { testTimeout: 1, coverage: { enabled: true } } };',
  },
  head: "import { test } from 'vitest';",
};
const node = {
  script: 'node --test --test-timeout=1',
  file: 'cart.test.mjs',
  head: "import { test } from 'node:test';",
};
const FRAMEWORKS = {
  'Jest 30': { ...jest, toolkit: 'current' },
  'Jest 29 @full': { ...jest, toolkit: 'previous', node: 20 },
  'Vitest 5': { ...vitest, toolkit: 'current' },
  'Vitest 4 in threads @full': { ...vitest, script: 'vitest --pool=threads', toolkit: 'middle' },
  'Vitest 3 @full': { ...vitest, toolkit: 'previous', node: 20 },
  'Vite+ @full': {
    script: 'vp test',
    file: 'cart.test.ts',
    files: { 'vite.config.mjs': 'export default { test: { testTimeout: 1 } };' },
    head: "import { test } from 'vite-plus/test';",
    toolkit: 'vite-plus',
  },
  'Node 24': node,
  'Node 20 @full': { ...node, node: 20 },
  Mocha: {
    script: 'mocha --parallel --ui tdd cart.test.mjs',
    file: 'cart.test.mjs',
    files: { '.mocharc.json': '{ "timeout": 1, "parallel": true }' },
    head: '',
    toolkit: 'current',
  },
  'Jasmine @full': {
    script: 'jasmine --parallel=2 cart.test.mjs',
    file: 'cart.test.mjs',
    head: 'const test = it;',
    toolkit: 'jasmine-ava',
  },
  'AVA @full': {
    script: 'ava --timeout=1ms -c 2',
    file: 'cart.test.mjs',
    files: { 'ava.config.mjs': 'export default { failWithoutAssertions: false };' },
    head: "import test from 'ava';",
    toolkit: 'jasmine-ava',
  },
  Playwright: {
    script: 'playwright test --workers 2',
    file: 'cart.test.ts',
    files: { 'playwright.config.mjs': 'export default { timeout: 1, globalTimeout: 1 };' },
    head: "import { test } from '@playwright/test';",
    toolkit: 'current',
  },
  Rstest: {
    script: 'rstest',
    file: 'cart.test.ts',
    files: {
      'rstest.config.mjs': 'export default { testTimeout: 1, coverage: { enabled: true } };',
    },
    head: "import { test } from '@rstest/core';",
    toolkit: 'current',
  },
  Bun: {
    script: 'bun test --timeout 1',
    file: 'cart.test.ts',
    head: "import { test } from 'bun:test';",
    runtimes: ['bun'],
    isWebKit: true,
  },
  Deno: {
    script: 'deno test -A --no-check --parallel --coverage',
    file: 'cart.test.ts',
    head: 'const { test } = Deno;',
    runtimes: ['deno'],
  },
};

async function projectOf({ script, file = 'cart.test.js', files, head, ...options }) {
  const manifest = { scripts: { test: `set -a; . ./secrets.env; PACE=slow ${script}` } };
  const project = await createProject(
    {
      'package.json': JSON.stringify(manifest),
      'secrets.env': `TOKEN="${SECRET.replace('$', '\\$')}"\n`,
      [file]: source(head),
      ...files,
    },
    options,
  );
  return Object.assign(project, { file, target: `${file}:${PICKED_LINE}` });
}

const urlOf = async (run) => WAITING.exec(await run.waitFor(WAITING))[1];

/** Deno names its address before it is ready, and loses a debugger that comes in between. */
async function attachWhenReady(project, url, framework) {
  const isStarting = async () =>
    (await project.shell('ps -eLww -o stat=,args=')).stdout
      .split('\n')
      .some((thread) => /^[RD]/.test(thread) && thread.includes(join(project.home, 'bin/deno')));
  while (framework === FRAMEWORKS.Deno && (await isStarting())) await pause(10);
  return attach(url, framework);
}

async function stopAtBreakpoint(session, { file }) {
  await session.paused();
  await session.setBreakpoint(file, BREAKPOINT_LINE);
  session.post('Debugger.resume');
  const stop = await session.paused();
  assert.ok(stop.file.endsWith(file), stop.file);
  assert.equal(stop.line, BREAKPOINT_LINE);
  assert.equal(await session.evaluate('answer'), 42);
  session.post('Debugger.resume');
}

function assertRanAlone(project) {
  assert.equal(project.read('ran.log'), `42,slow,${SECRET}`);
  assert.ok(!existsSync(project.path('coverage')));
}

/** Starts a launch configuration as its debugger would. */
function launch(project, configuration) {
  const { runtime, runtimeExecutable, runtimeArgs, program = [], args = [] } = configuration;
  assert.equal(configuration.cwd, project.root);
  return project.spawn(runtimeExecutable ?? runtime, runtimeArgs.concat(program, args), {
    env: configuration.env,
  });
}

async function urlAtPort({ child }, port) {
  let text = '';
  for await (const [part] of on(child.stderr, 'data', { close: ['close'] })) {
    text += part;
    const [url] = new RegExp(`ws://127.0.0.1:${port}\\S*(?=\\n)`).exec(text) ?? [];
    if (url) return url;
  }
  throw new Error(text);
}

async function listen() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  return server;
}

const portOf = (server) => String(server.address().port);

async function freePort() {
  await using server = await listen();
  return portOf(server);
}

describe('jtr debug', sideBySide, () => {
  for (const [name, framework] of Object.entries(FRAMEWORKS)) {
    test(`${name} stops at a breakpoint in the picked test`, async () => {
      await using project = await projectOf(framework);
      const run = project.start('debug', project.target);
      using session = await attachWhenReady(project, await urlOf(run), framework);
      await stopAtBreakpoint(session, project);
      const { code, stdout, stderr } = await run.done;
      assert.equal(code, 0, stdout + stderr);
      assert.match(stdout, /1 passed/);
      assertRanAlone(project);
    });

    test(`${name} has a launch configuration that runs the picked test`, async () => {
      await using project = await projectOf(framework);
      const { code, lines, stdout, stderr } = await project.jtr('debug', project.target, '--json');
      assert.equal(code, 0, stderr);
      assert.ok(!existsSync(project.path('ran.log')));
      assert.doesNotMatch(stdout + stderr, /ecret #1/);
      const [configuration, ...others] = lines;
      assert.deepEqual(others, []);
      assert.equal(configuration.type, framework.isWebKit ? 'bun' : 'node');
      assert.equal(configuration.request, 'launch');

      const run = launch(project, configuration);
      if (configuration.attachSimplePort) {
        const url = await urlAtPort(run, configuration.attachSimplePort);
        using session = await attachWhenReady(project, url, framework);
        await stopAtBreakpoint(session, project);
      }
      const ended = await run.done;
      assert.equal(ended.code, 0, ended.stdout + ended.stderr);
      assertRanAlone(project);
    });
  }

  test('a failure is reported as in a run, and only one of two equal titles runs', async () => {
    await using project = await projectOf(node);
    const lines = [
      node.head,
      "test('same', () => process.exit(7));",
      "test('same', () => { throw new Error('broken'); });",
    ];
    project.write({ [project.file]: lines.join('\n') });
    const run = project.start('debug', `${project.file}:3`);
    using _session = await attach(await urlOf(run));
    const { code, stdout } = await run.done;
    assert.equal(code, 1);
    assert.match(stdout, /broken[\s\S]*1 failed/);
  });

  test('Ctrl-C ends a test that is stopped, and leaves nothing behind', async () => {
    await using project = await projectOf(node);
    const temporary = join(project.home, 'tmp');
    mkdirSync(temporary);
    const run = project.start('debug', project.target, { env: { TMPDIR: temporary } });
    using session = await attach(await urlOf(run));
    await session.paused();
    run.child.kill('SIGINT');
    assert.equal((await run.done).code, 130);
    await assert.rejects(session.paused(), /ended without stopping/);
    assert.deepEqual(readdirSync(temporary), []);
    assert.ok(!existsSync(project.path('ran.log')));
  });

  for (const name of ['Vitest 5', 'Deno']) {
    test(`${name} waits again for a second file, at the port that was given`, async () => {
      const framework = FRAMEWORKS[name];
      await using project = await projectOf(framework);
      project.write({ 'second.test.ts': `${framework.head} test('second', () => {});` });
      const port = await freePort();
      const run = project.start('debug', project.target, 'second.test.ts', '--port', port);
      using sessions = new DisposableStack();
      for (const count of [1, 2]) {
        const text = await run.waitFor(new RegExp(`(${WAITING.source}[^]*){${count}}`));
        const [, url] = [...text.matchAll(new RegExp(WAITING, 'g'))].at(-1);
        assert.equal(new URL(url).port, port);
        sessions.use(await attachWhenReady(project, url, framework)).post('Debugger.disable');
      }
      assert.match((await run.done).stdout, /2 passed/);
    });
  }

  test('Bun goes on when its debugger leaves during a pause', async () => {
    await using project = await projectOf(FRAMEWORKS.Bun);
    const run = project.start('debug', project.target);
    {
      using session = await attach(await urlOf(run), FRAMEWORKS.Bun);
      await session.paused();
    }
    assert.match((await run.done).stdout, /1 passed/);
  });

  for (const name of ['Node 24', 'Bun']) {
    test(`${name} names a port that is taken`, async () => {
      await using project = await projectOf(FRAMEWORKS[name]);
      await using holder = await listen();
      const { code, stdout, stderr } = await project.jtr('debug', '--port', portOf(holder));
      assert.notEqual(code, 0);
      assert.match(stdout + stderr, new RegExp(`Port ${portOf(holder)} is in use`));
    });
  }

  test('a line without a test gives no configuration', async () => {
    await using project = await projectOf(node);
    const { code, stdout, stderr } = await project.jtr('debug', `${project.file}:2`, '--json');
    assert.deepEqual([code, stdout], [2, '']);
    assert.match(stderr, /no test/i);
  });
});

describe('debugging through jtr serve', sideBySide, () => {
  test('a configuration holds the values of env files, and a bad target is a problem', async () => {
    await using project = await projectOf(node);
    await using server = await startServer(project);
    const include = [
      { uri: server.uri(project.file), line: PICKED_LINE - 1 },
      { uri: server.uri('gone.test.mjs') },
    ];
    const { configurations, problems } = await server.request('jtr/debugConfigurations', {
      include,
    });
    assert.equal(configurations.length, 1);
    assert.equal(configurations[0].env.TOKEN, SECRET);
    assert.match(problems.join(), /gone\.test\.mjs/);
    assert.equal((await launch(project, configurations[0]).done).code, 0);
    assertRanAlone(project);
  });

  test('the Debug lens says where to attach, and then gives the verdict', async () => {
    await using project = await projectOf(node);
    await using server = await startServer(project, { options: { runEvents: true } });
    const lens = (await server.lenses(project.file)).findLast(
      ({ command }) => command.title === 'Debug',
    );
    const [, url] = WAITING.exec(await server.execute(lens.command));
    using session = await attach(url);
    await stopAtBreakpoint(session, project);
    assert.match(await server.until(() => server.shown()[1]), /^1 passed/);
    assert.ok(server.eventsOf('jtr:1').some(({ inspector }) => inspector === url));
    assertRanAlone(project);
  });

  test('a workspace that is not trusted cannot be debugged', async () => {
    await using project = await projectOf(node);
    await using server = await startServer(project, { options: { trusted: false } });
    await assert.rejects(server.request('jtr/debugConfigurations', {}), { code: -32803 });
    await assert.rejects(server.request('workspace/executeCommand', { command: 'jtr.debug' }), {
      code: -32803,
    });
  });
});
