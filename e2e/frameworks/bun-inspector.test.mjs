// The client for Bun's inspector, against a socket that sends what Bun does not send today.
import assert from 'node:assert/strict';
import { EventEmitter } from 'node:events';
import { describe, test } from 'node:test';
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
});
