// However jtr ends, all that it started ends too, and nothing else does.
import assert from 'node:assert/strict';
import { chmodSync, existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { statusesOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';
import { startServer } from '../lib/server.mjs';
import { startInTerminal } from '../lib/terminal.mjs';
import { jtrPath } from '../lib/tools.mjs';

const PROMISED_MS = 5000;
const FILES = {
  // The flag keeps Node's main process between the supervisor and the test's.
  'package.json': '{ "scripts": { "test": "node --test --test-timeout=600000" } }',
  'stubborn.sh': 'trap "" TERM HUP INT; echo $$ >> pids; while :; do sleep 1; done',
  'quick.test.cjs': "require('node:test')('quick', () => {});",
  'a.test.cjs': `
const { spawn } = require('node:child_process');
const fs = require('node:fs');
require('node:test')('scatters', async () => {
  process.on('SIGTERM', () => {});
  fs.appendFileSync('pids', process.pid + '\\n' + process.ppid + '\\n');
  const start = (line, options) => spawn('/bin/sh', ['-c', line], { stdio: 'ignore', ...options }).unref();
  start('. ./stubborn.sh');
  start('. ./stubborn.sh', { detached: true });
  start('. ./stubborn.sh', { detached: true, env: {} });
  start('setsid sh -c "setsid sh stubborn.sh & . ./stubborn.sh" &', { detached: true, env: {} });
  const until = async (check) => { while (!check()) await new Promise((go) => setTimeout(go, 20)); };
  await until(() => fs.readFileSync('pids', 'utf8').trim().split('\\n').length === 7);
  fs.writeFileSync('ready', '');
  await until(() => fs.existsSync('finish'));
});`,
};

async function until(check) {
  const signal = AbortSignal.timeout(120_000);
  while (!(await check())) await pause(20, null, { signal });
}
const untilReady = (project) => until(() => existsSync(project.path('ready')));

const living = async (project, pids) =>
  (await project.shell(`ps -o pid=,stat=,args= -p ${pids} | grep -v ' Z'`)).stdout;

async function assertAllEnd(project) {
  const pids = project.read('pids').trim().split('\n');
  const deadline = Date.now() + PROMISED_MS;
  while (Date.now() < deadline && (await living(project, pids))) await pause(50);
  assert.equal(await living(project, pids), '');
}

async function parentOf(project, pid) {
  const parent = Number((await project.shell(`ps -o ppid= -p ${pid}`)).stdout);
  assert.ok(parent > 1);
  return parent;
}
const supervisorOf = (project) => parentOf(project, project.read('pids').split('\n')[1]);

const ENDINGS = {
  'a finished run': (_, project) => project.write({ finish: '' }),
  SIGINT: (child) => child.kill('SIGINT'),
  SIGTERM: (child) => child.kill('SIGTERM'),
  SIGQUIT: (child) => child.kill('SIGQUIT'),
  SIGKILL: (child) => child.kill('SIGKILL'),
  "SIGKILL of jtr's group": (child) => process.kill(-child.pid, 'SIGKILL'),
};

describe('no process outlives jtr', sideBySide, () => {
  for (const [name, end] of Object.entries(ENDINGS)) {
    test(`after ${name}`, async () => {
      await using project = await createProject(FILES);
      const stranger = project.spawn('cat', [], { stdio: 'pipe', env: { JTR_OWNERS: '1-other' } });
      const jtr = project.start('run', 'a.test.cjs', { detached: true });
      await untilReady(project);
      end(jtr.child, project);
      await jtr.done;
      await assertAllEnd(project);
      stranger.child.stdin.end();
      assert.equal((await stranger.done).code, 0);
    });
  }

  test('after its terminal closes', async () => {
    await using project = await createProject(FILES);
    const terminal = await startInTerminal(project, ['run', 'a.test.cjs']);
    await untilReady(project);
    const jtr = await parentOf(project, await supervisorOf(project));
    writeFileSync(project.path('pids'), `${jtr}\n`, { flag: 'a' });
    terminal.close();
    await terminal.done;
    await assertAllEnd(project);
  });

  test('after SIGKILL of a jtr whose test runs jtr, and not when the inner one ends', async () => {
    await using project = await createProject({
      ...FILES,
      'outer.test.cjs': `
const { spawn, execFileSync } = require('node:child_process');
require('node:test')('nests', () => {
  const inner = spawn(process.env.JTR, ['run', 'a.test.cjs'], { detached: true });
  execFileSync(process.env.JTR, ['run', 'quick.test.cjs']);
  require('node:fs').writeFileSync('inner', String(inner.pid));
  return new Promise(() => {});
});`,
    });
    const jtr = project.start('run', 'outer.test.cjs', { env: { JTR: jtrPath } });
    await untilReady(project);
    await until(() => existsSync(project.path('inner')) && project.read('inner'));
    assert.match(await living(project, project.read('inner')), /a\.test\.cjs/);
    writeFileSync(project.path('pids'), `${project.read('inner')}\n`, { flag: 'a' });
    jtr.child.kill('SIGKILL');
    await assertAllEnd(project);
  });

  test('Ctrl-Z stops the tests until jtr goes on or dies, and nohup is heeded', async () => {
    await using project = await createProject(FILES);
    // Only a job of a shell with job control can be suspended.
    const line = 'set -m; nohup "$0" run a.test.cjs & read -r _';
    const shell = project.spawn('bash', ['-c', line, jtrPath], { stdio: 'pipe' });
    await untilReady(project);
    const jtr = await parentOf(project, await supervisorOf(project));
    const pids = [jtr, ...project.read('pids').split('\n').slice(0, 2)];
    const untilStopped = (count) =>
      until(async () => (await living(project, pids)).split(/\d T/).length === count + 1);
    process.kill(jtr, 'SIGHUP');
    for (const [signal, stopped] of [
      ['SIGTSTP', 3],
      ['SIGCONT', 0],
      ['SIGTSTP', 3],
    ]) {
      process.kill(jtr, signal);
      await untilStopped(stopped);
    }
    process.kill(jtr, 'SIGKILL');
    await assertAllEnd(project);
    shell.child.stdin.end();
    assert.doesNotMatch((await shell.done).stdout, /cancel|stopping/i);
  });

  test('after Ctrl-Z and `kill %1` of jtr watch', async () => {
    await using project = await createProject(FILES);
    const line = `set -m; '${jtrPath}' watch a.test.cjs; kill %1; read -r _`;
    const options = { stdio: 'pipe', env: { SHELL: '/bin/bash', TERM: 'xterm' } };
    const terminal = project.spawn('script', ['-qefc', line, '/dev/null'], options);
    await untilReady(project);
    const jtr = await parentOf(project, await supervisorOf(project));
    writeFileSync(project.path('pids'), `${jtr}\n`, { flag: 'a' });
    terminal.child.stdin.write('\x1a');
    await terminal.waitFor('Stopped');
    await assertAllEnd(project);
    terminal.child.stdin.write('\n');
    await terminal.done;
  });

  test('a program that cannot be started is named with the cause', async () => {
    await using project = await createProject({
      ...FILES,
      'jtr.json': { framework: 'node', command: './wrapper' },
      wrapper: '#!/absent\n',
    });
    chmodSync(project.path('wrapper'), 0o755);
    const { code, stderr } = await project.jtr('run', 'quick.test.cjs');
    assert.match(stderr, /wrapper: no such file/);
    assert.equal(code, 2);
  });

  test('after SIGKILL of a server with two runs', async () => {
    await using project = await createProject({
      ...FILES,
      'b.test.cjs':
        "require('node:test')('b', () => new Promise(() => setInterval(() => {}, 99)));",
    });
    const server = await startServer(project);
    const run = (runId, file) =>
      server.request('jtr/run', { runId, include: [{ uri: server.uri(file) }] }).catch(() => {});
    run(1, 'a.test.cjs');
    await untilReady(project);
    run(2, 'b.test.cjs');
    await server.until(() => server.eventsOf(2).some(({ event }) => event === 'started'));
    const { stdout } = await project.shell(`ps -o pid= --ppid ${server.child.pid}`);
    assert.equal(stdout.trim().split('\n').length, 2);
    writeFileSync(project.path('pids'), stdout.replaceAll(' ', ''), { flag: 'a' });
    server.child.kill('SIGKILL');
    await assertAllEnd(project);
  });

  test('a killed supervisor is an error, and its marked processes end', async () => {
    const hangs = `
require('node:test')('hangs', () => {
  require('node:fs').writeFileSync('pids', process.pid + '\\n' + process.ppid + '\\n');
  require('node:fs').writeFileSync('ready', '');
  return new Promise(() => setInterval(() => {}, 99));
});`;
    await using project = await createProject({ ...FILES, 'a.test.cjs': hangs });
    const jtr = project.start('run', '--json', 'a.test.cjs');
    await untilReady(project);
    process.kill(await supervisorOf(project), 'SIGKILL');
    assert.deepEqual(statusesOf(await jtr.done), { hangs: 'errored' });
    await assertAllEnd(project);
  });

  test("a start removes a dead jtr's temporary files, and leaves a live one's", async () => {
    await using project = await createProject(FILES);
    const env = { TMPDIR: join(project.home, 'tmp') };
    mkdirSync(join(env.TMPDIR, 'jtr-notes'), { recursive: true });
    const folders = () => readdirSync(env.TMPDIR).filter((name) => name.startsWith('jtr'));
    const jtr = project.start('run', 'a.test.cjs', { env });
    await untilReady(project);
    const whileAlive = folders();
    assert.equal(whileAlive.length, 2);
    assert.equal((await project.jtr('run', 'quick.test.cjs', { env })).code, 0);
    assert.deepEqual(folders(), whileAlive);
    jtr.child.kill('SIGKILL');
    await jtr.done;
    await project.jtr('list', { env });
    assert.deepEqual(folders(), ['jtr-notes']);
    await assertAllEnd(project);
  });
});
