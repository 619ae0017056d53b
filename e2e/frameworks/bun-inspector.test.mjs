// The client for Bun's inspector, against a socket that sends what Bun does not send today.
import assert from 'node:assert/strict';
import { EventEmitter } from 'node:events';
import { describe, test } from 'node:test';
import { Inspector } from '../../reporters/bun/inspector.cjs';
import { WebSocketClient } from '../../reporters/bun/websocket.cjs';

function connect() {
  const written = [];
  const socket = Object.assign(new EventEmitter(), { write: (bytes) => written.push([...bytes]) });
  const receive = (head, payload) => {
    for (const byte of [head, payload.length, ...payload]) socket.emit('data', Buffer.of(byte));
  };
  return { client: new WebSocketClient(socket), receive, written };
}

describe("the client for Bun's inspector", () => {
  test('joins fragments, even inside a character, and answers a ping between them', () => {
    const { client, receive, written } = connect();
    const messages = [];
    client.onMessage = (text) => messages.push(text);
    const bytes = Buffer.from('aéb');
    receive(0x01, bytes.subarray(0, 2));
    receive(0x89, [7]);
    receive(0x80, bytes.subarray(2));
    receive(0x81, Buffer.from('next'));
    assert.deepEqual(messages, ['aéb', 'next']);
    assert.deepEqual(written, [[0x8a, 0x81, 0, 0, 0, 0, 7]]);
  });

  test('throws on a binary, compressed or stray frame', () => {
    for (const head of [0x82, 0xc1, 0x80])
      assert.throws(() => connect().receive(head, [1]), /unexpected kind/);
  });

  test('gives up on an answer that never comes, unless a debugger may hold Bun', async (t) => {
    t.mock.timers.enable({ apis: ['setInterval'] });
    const { client, receive } = connect();
    const held = new Inspector(client, () => {}, true).call('Runtime.evaluate');
    const lost = new Inspector(connect().client, () => {}, false).call('Runtime.evaluate');
    t.mock.timers.tick(60_000);
    await assert.rejects(lost, /did not answer Runtime\.evaluate within 60 seconds/);
    receive(0x81, Buffer.from(JSON.stringify({ id: 2 ** 30 + 1, result: 'late' })));
    assert.equal(await held, 'late');
  });
});
