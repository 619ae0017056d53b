// What one run does to a warm runner never shows in the next, and runners do not pile up.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { CancellationTokenSource } from 'vscode-jsonrpc/node';
import { sideBySide } from '../lib/project.mjs';
import { createRunProject } from '../lib/running.mjs';
import { processEnd, verdictsOf } from '../lib/server.mjs';
import { startWarmServer, warmVariants } from '../lib/warm.mjs';

const [jest, vitest] = warmVariants.filter(({ isNewest }) => isNewest);
const PLAIN = { 'a.test.js': "it('a', () => {});" };
const CLEAN = `it('clean', async () => {
  assert.deepEqual([globalThis.leak, process.env.LEAK, require('node:os').EOL, URL.prototype.leak], [undefined, undefined, '\\n', undefined]);
  assert.notEqual(require('node:os').hostname(), 'leak');
  assert.ok(fs.existsSync('package.json'));
  await new Promise((resolve) => setTimeout(resolve, 20));
});`;
const LATE = "() => fs.writeSync(1, 'late\\n')";
const LEAKS = {
  globals: "globalThis.leak = process.env.LEAK = 'x';",
  'a core module': "require('node:os').hostname = () => 'leak';",
  'a shared class': 'URL.prototype.leak = 1;',
  'the current folder': "process.chdir('..');",
  'a timer': `require('node:timers').setInterval(${LATE}, 5).unref();`,
  'a server': `const server = require('node:net').createServer().listen(0, '127.0.0.1').unref();
    await new Promise((resolve) => server.on('listening', resolve));
    ran('port ' + server.address().port);`,
  'a daemon': `ran('pid ' + require('node:child_process').execSync('sleep 1000 >/dev/null 2>&1 & echo $!'));`,
};

async function assertGone([kind, number]) {
  if (kind === 'pid') return processEnd(Number(number));
  const server = createServer().listen(Number(number), '127.0.0.1');
  await once(server, 'listening');
  server.close();
}

const isAlive = (pid) =>
  execFileSync('ps', ['-A', '-o', 'pid='], { encoding: 'utf8' }).split(/\s+/).includes(String(pid));

describe('warm runners', sideBySide, () => {
  for (const [way, read] of Object.entries({
    open: "fs.readFileSync(fs.openSync('word', 'r'), 'utf8')",
    'a stream': "require('node:stream/consumers').text(fs.createReadStream('word'))",
    'a handle':
      "fs.promises.open('word').then((file) => file.readFile('utf8').finally(() => file.close()))",
  })) {
    test(`a file that the config reads through ${way} is watched @full`, async () => {
      await using project = await createRunProject(jest, {
        'a.test.js': "it('a', () => ran(word));",
        'jest.config.js': `const fs = require('node:fs');
          module.exports = async () => ({ globals: { word: await ${read} } });`,
        word: 'old',
      });
      await using server = await startWarmServer(project);
      await server.again();
      await server.runner();
      project.write({ word: 'new' });
      await server.again();
      assert.deepEqual(project.takeRan(), ['new', 'old', 'old']);
    });
  }

  for (const variant of [jest, vitest]) {
    test(`nothing leaks into the next run: ${variant.name} @full`, async () => {
      await using project = await createRunProject(variant, {
        'a.test.js': CLEAN,
        'b.test.js': "it('b', async () => {LEAK});",
      });
      const template = project.read('b.test.js');
      await using server = await startWarmServer(project);
      await server.again();
      for (const [name, code] of Object.entries(LEAKS)) {
        project.write({ 'b.test.js': template.replace('LEAK', () => code) });
        const leaking = await server.again('b.test.js');
        assert.deepEqual(
          [leaking.verdicts, leaking.isWarm],
          [['passed b'], true],
          `${name}\n${leaking.log}`,
        );
        for (const label of project.takeRan()) await assertGone(label.split(' '));
        const { verdicts, events } = await server.again();
        assert.deepEqual(verdicts, ['passed clean'], name);
        assert.deepEqual(
          events.filter(({ event }) => event === 'output'),
          [],
          name,
        );
      }
    });

    test(`an exit, a late error and a hang end as in a cold run: ${variant.name}`, async () => {
      await using project = await createRunProject(variant, {
        ...PLAIN,
        'exit.test.js': "it('exits', () => process.exit(0)); it('after', () => {});",
        'late.test.js':
          "it('late', () => { setImmediate(() => setImmediate(() => { throw new Error('x'); })); }); it('waits', () => new Promise((resolve) => setTimeout(resolve, 50)));",
        'hang.test.js':
          "it('hangs', () => { ran(process.pid); fs.writeSync(1, 'hanging\\n'); for (;;); });",
      });
      await using server = await startWarmServer(project);
      const errorsOf = (events) => events.filter(({ event }) => event === 'error').length;
      for (const file of ['exit.test.js', 'late.test.js']) {
        await server.again();
        const [warm, cold] = await Promise.all([
          server.again(file),
          project.jtr('run', '--json', file),
        ]);
        assert.ok(warm.isWarm, warm.log);
        assert.equal(cold.code, 1);
        assert.deepEqual(
          [warm.verdicts, errorsOf(warm.events)],
          [verdictsOf(cold.lines), errorsOf(cold.lines)],
        );
      }

      await server.again();
      const runner = await server.runner();
      const source = new CancellationTokenSource();
      const include = [{ uri: server.uri('hang.test.js') }];
      const hanging = server.request('jtr/run', { runId: 'hang', include }, source.token);
      await server.until(() =>
        server.eventsOf('hang').some(({ text }) => text?.includes('hanging')),
      );
      source.cancel();
      assert.equal((await hanging).cancelled, 1);
      await Promise.all([runner, Number(project.takeRan()[0])].map(processEnd));
      assert.deepEqual((await server.again()).verdicts, ['passed a']);
    });
  }

  for (const [variant, user] of [
    [jest, 'global.js'],
    [vitest, 'global.js'],
    [vitest, 'vitest.config.js'],
  ]) {
    test(`what a package does as ${user} loads it counts in each run: ${variant.name}`, async () => {
      const isJest = variant === jest;
      const setup = user === 'global.js' ? "globalSetup: './global.js'" : '';
      const files = isJest
        ? {
            'jest.config.js': `module.exports = { ${setup} };`,
            'global.js': 'module.exports = () => {};',
          }
        : {
            'vitest.config.js': `export default { test: { ${setup} } };`,
            'global.js': 'export default () => {};',
          };
      await using project = await createRunProject(variant, {
        ...files,
        [user]: `${isJest ? "require('setter')" : "import 'setter'"}; ${files[user]}`,
        'node_modules/setter/package.json': { main: 'index.js' },
        'node_modules/setter/index.js': "process.env.SET = 'yes';",
        'a.test.js': "it('a', () => assert.equal(process.env.SET, 'yes'));",
      });
      await using server = await startWarmServer(project);
      for (const _ of [1, 2]) assert.deepEqual((await server.again()).verdicts, ['passed a']);
    });
  }

  test("what Vitest's globalSetup starts ends with its run", async () => {
    await using project = await createRunProject(vitest, {
      ...PLAIN,
      'vitest.config.js': "export default { test: { globalSetup: './global.js' } };",
      'global.js': `import { spawn } from 'node:child_process'; import { appendFileSync } from 'node:fs';
        export default () => { const child = spawn('sleep', ['1000'], { stdio: 'ignore' }); child.unref(); appendFileSync(process.env.RAN, String(child.pid)); };`,
    });
    await using server = await startWarmServer(project);
    assert.match((await server.again()).log, /global.js started a process/);
    await processEnd(Number(project.takeRan()[0]));
  });

  test('a runner ends when idle, when too large, when turned off, and with the server', async () => {
    await using project = await createRunProject(jest, {
      'a.test.js': "it('a', () => ran(process.pid));",
    });
    project.env.TMPDIR = join(project.home, 'tmp');
    mkdirSync(project.env.TMPDIR);
    const runOnce = async (server) => {
      assert.deepEqual((await server.again()).verdicts, ['passed a']);
      return Number(project.takeRan()[0]);
    };
    for (const limit of ['JTR_WARM_IDLE_MS', 'JTR_WARM_MEGABYTES']) {
      project.env[limit] = '1';
      await using server = await startWarmServer(project);
      await processEnd(await runOnce(server));
      delete project.env[limit];
    }
    let last;
    {
      await using server = await startWarmServer(project);
      const configure = (warm) =>
        server.notify('workspace/didChangeConfiguration', { settings: { jtr: { warm } } });
      const first = await runOnce(server);
      assert.equal(await runOnce(server), first);
      await configure(false);
      await processEnd(first);
      await configure(true);
      const second = await runOnce(server);
      project.write({ 'jtr.json': { warm: false } });
      await Promise.all([second, await runOnce(server)].map(processEnd));
      project.write({ 'jtr.json': {} });
      last = await runOnce(server);
      assert.ok(isAlive(last));
    }
    await processEnd(last);
    assert.deepEqual(
      readdirSync(project.env.TMPDIR).filter((name) => name.startsWith('jtr')),
      [],
    );
  });

  test('a fifth runner ends the one that has rested longest @full', async () => {
    const names = ['a', 'b', 'c', 'd', 'e'];
    const files = names.flatMap((name) => [
      [`${name}/package.json`, { scripts: { test: 'jest' } }],
      [`${name}/a.test.js`, "it('a', () => ran(process.pid));"],
    ]);
    await using project = await createRunProject(jest, Object.fromEntries(files));
    await using server = await startWarmServer(project);
    const runners = [];
    for (const name of [...names.slice(0, 4), 'a', 'e']) {
      await server.again(name);
      runners.push(Number(project.takeRan()[0]));
    }
    await processEnd(runners[1]);
    assert.deepEqual(runners.map(isAlive), [true, false, true, true, true, true]);
  });
});
