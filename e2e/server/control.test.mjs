// Bail, retries, repeats and timeouts in `jtr/run`, and `jtr/diagnose`.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { describe, test } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { CancellationTokenSource } from 'vscode-jsonrpc/node';
import { createFrameworkProject, everyFramework } from '../lib/every-framework.mjs';
import { sideBySide } from '../lib/project.mjs';
import { processEnd, startServer } from '../lib/server.mjs';

const [node] = everyFramework;

describe('control in the protocol', sideBySide, () => {
  test('jtr/run takes bail, retries, failOnFlaky, repeat and timeout', async () => {
    await using project = await createFrameworkProject(node, {
      'a.test.js': [
        "test('flaky', () => { if (ran('flaky') === 1) fail(); });",
        "test('steady', () => {});",
      ],
      'b.test.js': ["test('spins', () => { for (;;); });"],
    });
    await using server = await startServer(project);
    const run = async (control, path = 'a.test.js') => {
      project.takeRan();
      const { events } = await server.run({ include: [{ uri: server.uri(path) }], ...control });
      return events
        .filter(({ event }) => event === 'result' || event === 'attempt')
        .filter(({ titles }) => control.bail || titles[0] !== 'steady')
        .map(({ event, status, flaky, runs }) =>
          [event, status, flaky && 'flaky', runs].filter(Boolean).join(' '),
        );
    };
    assert.deepEqual(await run({ bail: 1 }), ['result failed', 'result cancelled']);
    assert.deepEqual(await run({ retries: 1 }), ['attempt failed', 'result passed flaky']);
    assert.deepEqual(await run({ retries: 1, failOnFlaky: true }), [
      'attempt failed',
      'result failed flaky',
    ]);
    assert.deepEqual(await run({ repeat: 2 }), ['attempt failed', 'result failed flaky 2']);
    assert.deepEqual(await run({ timeout: 0.2 }, 'b.test.js'), ['result failed']);
    for (const bad of [{ bail: -1 }, { timeout: '1' }, { retries: 1, repeat: 2 }])
      await assert.rejects(server.run(bad), { code: -32602 });
  });

  test('a retry runs a test once, although two folders share its repository', async () => {
    await using project = await createFrameworkProject(node, {
      'a/a.test.js': ["test('steady', () => {});"],
      'b/b.test.js': ["test('broken', () => { fail(); });"],
    });
    await using server = await startServer(project);
    await server.changeFolders({ added: ['a', 'b'] });
    const { events } = await server.run({ retries: 1 });
    const starts = events.filter(
      ({ event, titles }) => event === 'started' && titles[0] === 'broken',
    );
    assert.equal(starts.length, 2);
  });

  test('jtr/diagnose names the other test and a command, or why it cannot', async () => {
    await using project = await createFrameworkProject(node, {
      'a.test.js': [
        "let user; test('signs in', () => { user = 1; });",
        "test('signed out', () => { if (user) fail(); });",
      ],
    });
    await using server = await startServer(project);
    const uri = server.uri('a.test.js');
    const found = await server.request('jtr/diagnose', { include: [{ uri, line: 1 }], repeat: 1 });
    assert.deepEqual(
      [found.finding, found.test.titles, found.others.map((one) => [one.uri, one.titles])],
      ['failsAfter', ['signed out'], [[uri, ['signs in']]]],
    );
    assert.match(found.failures[0].message, /it is broken/);
    assert.deepEqual([found.command, found.cwd], ['jtr run a.test.js:1 a.test.js:2', project.root]);

    const none = await server.request('jtr/diagnose', { include: [{ uri, line: 9 }] });
    assert.equal(none.finding, 'none');
    assert.match(none.summary, /No test or suite is at that line/);
    await assert.rejects(server.request('jtr/diagnose', {}), { code: -32602 });
  });

  test('cancelling jtr/diagnose ends its test', async () => {
    await using project = await createFrameworkProject(node, {
      'a.test.js': [
        "test('idles', () => { fs.writeFileSync('pid', String(process.pid)); ran('idles'); return new Promise(() => setInterval(() => {}, 1000)); });",
      ],
    });
    await using server = await startServer(project);
    const source = new CancellationTokenSource();
    const include = [{ uri: server.uri('a.test.js') }];
    const refused = assert.rejects(server.request('jtr/diagnose', { include }, source.token), {
      code: -32800,
    });
    for (let turn = 0; turn < 6000 && !existsSync(project.path('ran.log')); turn++) await pause(20);
    source.cancel();
    await refused;
    await processEnd(Number(project.read('pid')));
  });
});
