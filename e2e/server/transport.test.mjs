// Bad input, clients that leave, and clients that fall behind.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync } from 'node:fs';
import { describe, test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { createNodeProject, testFile } from '../lib/node-project.mjs';
import { sideBySide } from '../lib/project.mjs';
import { at, processEnd, span, startServer } from '../lib/server.mjs';

const frame = (body) => `Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`;
const message = (id, method, params) =>
  frame(JSON.stringify({ jsonrpc: '2.0', id, method, params }));
const INITIALIZE = message(0, 'initialize', { capabilities: {} });

/** The responses as `id code`. Fails if the output holds anything but messages. */
function responsesIn(output) {
  const responses = [];
  for (let rest = Buffer.from(output); rest.length > 0; ) {
    const [header, length] = rest.toString('latin1', 0, 40).match(/^Content-Length: (\d+)\r\n\r\n/);
    const end = header.length + Number(length);
    const { id, method, error } = JSON.parse(rest.subarray(header.length, end));
    if (!method) responses.push(`${id} ${error?.code ?? 'ok'}`);
    rest = rest.subarray(end);
  }
  return responses;
}

describe("jtr serve's transport", sideBySide, () => {
  test('each kind of bad message gets its error, and the server lives on', async () => {
    const uri = 'file:///nowhere/a.test.js';
    const exchanges = [
      [message(1, 'jtr/tree'), '1 -32002'],
      [message(2, 'initialize', { capabilities: 7 }), '2 -32602'],
      [INITIALIZE, '0 ok'],
      [INITIALIZE, '0 -32600'],
      [frame('{"jsonrpc":'), 'null -32700'],
      [frame(''), 'null -32700'],
      [frame('['.repeat(100_000)), 'null -32700'],
      ['Content-Length: ten\r\n\r\n{}', 'null -32700'],
      [`Content-Type: text/json; charset=latin1\r\n${message(15, 'shutdown')}`, 'null -32700'],
      [`content-type: text/json; charset=UTF8\r\n${message(16, '$/nothing')}`, '16 -32601'],
      [message(null, 'shutdown'), 'null -32600'],
      [message(17, 'jtr/file', { uri: `file://${'/a'.repeat(1 << 20)}` }), '17 ok'],
      [frame('[]'), 'null -32600'],
      [frame('{"id":3,"method":"shutdown"}'), '3 -32600'],
      [message({}, 'shutdown'), 'null -32600'],
      [frame(' '.repeat((64 << 20) + 1)), 'null -32600'],
      [message('é', 'jtr/nothing'), 'é -32601'],
      [message(undefined, '$/nothing')],
      [message('window/workDoneProgress/create 1')],
      [
        message(undefined, 'textDocument/didChange', {
          textDocument: { uri },
          contentChanges: [7],
        }),
      ],
      [message(4, 'textDocument/codeLens'), '4 -32602'],
      [message(5, 'jtr/testsAt', { uri, position: { line: -1, character: 0 } }), '5 -32602'],
      [message(6, 'jtr/run', { runId: 1, include: [{ uri: 'untitled:1' }] }), '6 -32602'],
      [message(7, 'jtr/run', { runId: 1, include: [] }), '7 -32602'],
      [message(8, 'jtr/commandLine', { shell: 'csh' }), '8 -32602'],
      [message(9, 'workspace/executeCommand', { command: 'jtr.nothing' }), '9 -32602'],
      [message(10, 'jtr/file', 'text'), '10 -32602'],
      [message(11, 'jtr/file', { uri }), '11 ok'],
      [message(12, 'textDocument/codeLens', { textDocument: { uri: 'untitled:1' } }), '12 ok'],
      [message(13, 'shutdown'), '13 ok'],
      [message(14, 'jtr/tree'), '14 -32600'],
      [message(undefined, 'exit')],
    ];
    await using project = await createNodeProject({});
    const { child, done } = project.start('serve', { stdio: 'pipe' });
    for (const [bytes] of exchanges) child.stdin.write(bytes);
    const { code, stdout, stderr } = await done;
    assert.deepEqual(
      responsesIn(stdout),
      exchanges.flatMap(([, expected]) => expected ?? []),
    );
    assert.match(stdout, /didChange: \\"text\\" must be a string/);
    assert.deepEqual([code, stderr], [0, '']);
  });

  test('a FIFO or a huge document has no tests, and holds nothing up', async () => {
    await using project = await createNodeProject({ 'a.test.js': testFile("test('a');") });
    execFileSync('mkfifo', [project.path('fifo.test.js')]);
    await using server = await startServer(project);
    await server.open('a.test.js', project.read('a.test.js') + ' '.repeat(17 << 20));
    for (const name of ['fifo.test.js', 'a.test.js']) {
      assert.deepEqual(await server.lenses(name), []);
      assert.deepEqual(await server.ask('textDocument/documentSymbol', name), []);
    }
    await server.request('jtr/tree');
    await server.edit('a.test.js', '', span(at(2), at(2 ** 31 - 1)));
    assert.equal((await server.lenses('a.test.js')).length, 2);
  });

  test('input and output can be files, and an end without shutdown gives 1', async () => {
    await using project = await createNodeProject({ input: INITIALIZE });
    const stdio = [
      openSync(project.path('input'), 'r'),
      openSync(project.path('output'), 'w'),
      'pipe',
    ];
    const { code, stderr } = await project.jtr('serve', { stdio });
    for (const file of stdio.slice(0, 2)) closeSync(file);
    assert.deepEqual([code, stderr, responsesIn(project.read('output'))], [1, '', ['0 ok']]);
  });

  const DEPARTURES = {
    'its input closes': (server) => server.child.stdin.end(),
    'it is terminated': (server) => server.child.kill('SIGTERM'),
    "the client's process ends": (_, editor) => editor.child.kill('SIGKILL'),
  };
  for (const [name, leave] of Object.entries(DEPARTURES)) {
    test(`all runs end when ${name}`, async () => {
      await using project = await createNodeProject({
        'a.test.js': testFile(
          "test('a', async () => {",
          "  console.log(process.pid); await until('never');",
          '});',
        ),
      });
      const editor = project.spawn('cat', [], { stdio: 'pipe' });
      await using server = await startServer(project, { processId: editor.child.pid });
      server.request('jtr/run', { runId: 1 }).catch(() => {});
      const { text } = await server.until(() => server.eventsOf(1).find((event) => event.text));
      leave(server, editor);
      assert.equal(await server.exited, 1);
      await processEnd(Number(text));
      editor.child.stdin.end();
      await editor.done;
    });
  }

  test('a client that stops reading holds up a noisy test, and then gets all its output', async () => {
    const LINES = 20_000;
    await using project = await createNodeProject({
      'a.test.js': testFile(
        "test('noisy', async () => {",
        "  console.log('ready'); await until('go');",
        `  for (let i = 0; i < ${LINES}; i++) {`,
        "    console.log('x'.repeat(999));",
        "    if (i % 100 === 0) { fs.writeFileSync('count', String(i)); await new Promise(setImmediate); }",
        '  }',
        '});',
      ),
    });
    await using server = await startServer(project);
    const run = server.run({});
    await server.until(() => server.eventsOf(1).some(({ text }) => text));
    server.child.stdout.pause();
    project.write({ go: '' });
    // Nothing signals a blocked writer, so its count is watched until it stands still.
    const count = () => (existsSync(project.path('count')) ? Number(project.read('count')) : 0);
    let before;
    do {
      before = count();
      await setTimeout(500);
    } while (before === 0 || count() !== before);
    assert.ok(before < LINES / 3, `${before} lines were taken`);

    server.child.stdout.resume();
    const { events, verdicts } = await run;
    assert.deepEqual(verdicts, ['passed noisy']);
    assert.equal(
      events.map(({ text }) => text ?? '').join('').length,
      'ready\n'.length + LINES * 1000,
    );
  });

  test('a client that never reads again cannot keep the server alive', async () => {
    await using project = await createNodeProject({
      'a.test.js': testFile("test('endless', () => { for (;;) console.log('x'.repeat(999)); });"),
    });
    await using server = await startServer(project);
    server.request('jtr/run', { runId: 1 }).catch(() => {});
    await server.until(() => server.eventsOf(1).some(({ text }) => text));
    server.child.stdout.pause();
    server.child.stdin.end();
    assert.deepEqual(await once(server.child, 'exit'), [1, null]);
  });
});
