// The two ways in which Bun's inspector frames its messages. On a plain socket it garbles them once
// the system's buffer is full, as it is after a few hundred tests; its WebSocket does not.
const { connect } = require('node:net');

/**
 * @typedef {object} Framing
 * @property {(json: Buffer) => Buffer} header what goes before a message
 * @property {(bytes: Buffer) => { start: number, end: number, isText: boolean } | undefined} measure
 *   where the first message is; nothing until its header is complete
 */

const RETRY_MS = 1;
const FINAL_TEXT = 0x81;
const MASKED = 0x80;
const SHORT_LENGTH = 126;
const LONG_LENGTH = 127;
const UPGRADE = `GET / HTTP/1.1\r
Host: localhost\r
Connection: Upgrade\r
Upgrade: websocket\r
Sec-WebSocket-Version: 13\r
Sec-WebSocket-Key: ${'A'.repeat(22)}==\r
\r
`;

/** @type {Framing} */
const plain = {
  header(json) {
    const header = Buffer.alloc(4);
    header.writeUInt32BE(json.length);
    return header;
  },
  measure: (bytes) =>
    bytes.length < 4 ? undefined : { start: 4, end: 4 + bytes.readUInt32BE(0), isText: true },
};

/** @type {Framing} */
const webSocket = {
  // It ends with a mask of zeros, which changes nothing.
  header({ length }) {
    const size = length < SHORT_LENGTH ? 0 : length < 2 ** 16 ? 2 : 8;
    const header = Buffer.alloc(2 + size + 4);
    header[0] = FINAL_TEXT;
    header[1] = MASKED | (size === 0 ? length : size === 2 ? SHORT_LENGTH : LONG_LENGTH);
    if (size === 2) header.writeUInt16BE(length, 2);
    if (size === 8) header.writeUInt32BE(length, 6);
    return header;
  },
  measure(bytes) {
    const start = bytes[1] === SHORT_LENGTH ? 4 : bytes[1] === LONG_LENGTH ? 10 : 2;
    if (bytes.length < start) return undefined;
    const length =
      start === 2 ? bytes[1] : start === 4 ? bytes.readUInt16BE(2) : bytes.readUInt32BE(6);
    return { start, end: start + length, isText: bytes[0] === FINAL_TEXT };
  },
};

/**
 * Tries until Bun listens. It says nothing after its answer until it is asked.
 * @param {string} path @param {(socket: import('node:net').Socket) => void} onOpen
 */
function openWebSocket(path, onOpen) {
  const socket = connect(path);
  const retry = () => setTimeout(openWebSocket, RETRY_MS, path, onOpen);
  let answer = '';
  socket.once('error', retry).once('connect', () => socket.write(UPGRADE));
  socket.on('data', function read(bytes) {
    answer += bytes;
    if (!answer.endsWith('\r\n\r\n')) return;
    onOpen(socket.off('data', read).off('error', retry));
  });
}

module.exports = { openWebSocket, plain, webSocket };
