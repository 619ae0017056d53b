// Just enough of a WebSocket client for Bun's inspector; the built-in one lacks Unix sockets. The
// inspector also speaks over a plain socket, but garbles its messages once the buffer is full.
const { connect } = require('node:net');

const RETRY_MS = 1;
const FINAL_TEXT = 0x81;
const MASKED = 0x80;
const SHORT_LENGTH = 126;
const LONG_LENGTH = 127;

/** @param {string} route */
const upgrade = (route) => `GET ${route} HTTP/1.1\r
Host: localhost\r
Connection: Upgrade\r
Upgrade: websocket\r
Sec-WebSocket-Version: 13\r
Sec-WebSocket-Key: ${'A'.repeat(22)}==\r
\r
`;

/** Its header ends with a mask of zeros, which changes nothing. @param {string} text */
function makeFrame(text) {
  const bytes = Buffer.from(text);
  const { length } = bytes;
  const size = length < SHORT_LENGTH ? 0 : length < 2 ** 16 ? 2 : 8;
  const header = Buffer.alloc(2 + size + 4);
  header[0] = FINAL_TEXT;
  header[1] = MASKED | (size === 0 ? length : size === 2 ? SHORT_LENGTH : LONG_LENGTH);
  if (size === 2) header.writeUInt16BE(length, 2);
  if (size === 8) header.writeUInt32BE(length, 6);
  return Buffer.concat([header, bytes]);
}

/** Where the first message is; nothing until its header is complete. @param {Buffer} bytes */
function measureFrame(bytes) {
  const start = bytes[1] === SHORT_LENGTH ? 4 : bytes[1] === LONG_LENGTH ? 10 : 2;
  if (bytes.length < start) return undefined;
  const length =
    start === 2 ? bytes[1] : start === 4 ? bytes.readUInt16BE(2) : bytes.readUInt32BE(6);
  return { start, end: start + length, isText: bytes[0] === FINAL_TEXT };
}

/**
 * Tries until Bun listens. It says nothing after its answer until it is asked.
 * @param {import('node:net').NetConnectOpts} place @param {string} route
 * @param {(socket: import('node:net').Socket) => void} onOpen
 */
function openWebSocket(place, route, onOpen) {
  const socket = connect(place);
  const retry = () => setTimeout(openWebSocket, RETRY_MS, place, route, onOpen);
  let answer = '';
  socket.once('error', retry).once('connect', () => socket.write(upgrade(route)));
  socket.on('data', function read(bytes) {
    answer += bytes;
    if (!answer.endsWith('\r\n\r\n')) return;
    onOpen(socket.off('data', read).off('error', retry));
  });
}

module.exports = { makeFrame, measureFrame, openWebSocket };
