// Just enough of a WebSocket client for Bun's inspector; the built-in one lacks Unix sockets. The
// inspector also speaks over a plain socket, but garbles its messages once the buffer is full.
const { connect } = require('node:net');

const RETRY_MS = 1;
const OPCODES = { continuation: 0, text: 1, close: 8, ping: 9, pong: 10 };
const FINAL = 0x80;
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

/** The header ends with a mask of zeros, which changes nothing. @param {number} opcode @param {Buffer} bytes */
function makeFrame(opcode, bytes) {
  const { length } = bytes;
  const size = length < SHORT_LENGTH ? 0 : length < 2 ** 16 ? 2 : 8;
  const header = Buffer.alloc(2 + size + 4);
  header[0] = FINAL | opcode;
  header[1] = MASKED | (size === 0 ? length : size === 2 ? SHORT_LENGTH : LONG_LENGTH);
  if (size === 2) header.writeUInt16BE(length, 2);
  if (size === 8) header.writeUInt32BE(length, 6);
  return Buffer.concat([header, bytes]);
}

/** Where the first frame's payload is; nothing until its header is complete. @param {Buffer} bytes */
function measureFrame(bytes) {
  const start = bytes[1] === SHORT_LENGTH ? 4 : bytes[1] === LONG_LENGTH ? 10 : 2;
  if (bytes.length < start) return undefined;
  if (bytes[1] & MASKED) throw new Error("Bun's inspector sent a masked WebSocket frame.");
  const length =
    start === 2 ? bytes[1] : start === 4 ? bytes.readUInt16BE(2) : bytes.readUInt32BE(6);
  return { start, end: start + length };
}

class WebSocketClient {
  /** @type {(text: string) => void} */
  onMessage = () => {};
  /** @type {Buffer[]} joined only when a frame is whole, as one may come in thousands of parts */
  #unread = [];
  #missingBytes = 0;
  /** @type {Buffer[]} of a message that spans several frames */
  #fragments = [];
  #socket;

  /** @param {import('node:net').Socket} socket past the handshake */
  constructor(socket) {
    this.#socket = socket;
    socket.on('data', (bytes) => this.#read(Buffer.from(bytes)));
    socket.on('error', () => {}); // the hook that waits for an answer has a timeout
  }

  /** @param {number} head the frame's first byte @param {Buffer} payload */
  #takeFrame(head, payload) {
    const opcode = head & ~FINAL;
    if (opcode === OPCODES.ping) {
      this.#socket.write(makeFrame(OPCODES.pong, payload));
    } else if (opcode === OPCODES.close) {
      this.#socket.end(makeFrame(OPCODES.close, payload));
    } else if (opcode === (this.#fragments.length ? OPCODES.continuation : OPCODES.text)) {
      this.#fragments.push(payload);
      if (head & FINAL) this.onMessage(Buffer.concat(this.#fragments.splice(0)).toString());
    } else if (opcode !== OPCODES.pong) {
      throw new Error(`Bun's inspector sent a WebSocket frame of an unexpected kind (${opcode}).`);
    }
  }

  /** @param {Buffer} bytes */
  #read(bytes) {
    this.#unread.push(bytes);
    this.#missingBytes -= bytes.length;
    if (this.#missingBytes > 0) return;
    for (let rest = Buffer.concat(this.#unread); ; ) {
      const frame = measureFrame(rest);
      this.#unread = [rest];
      this.#missingBytes = frame ? frame.end - rest.length : 0;
      if (!frame || this.#missingBytes > 0) return;
      this.#takeFrame(rest[0], rest.subarray(frame.start, frame.end));
      rest = rest.subarray(frame.end);
    }
  }

  /** @param {string} text */
  send(text) {
    this.#socket.write(makeFrame(OPCODES.text, Buffer.from(text)));
  }
}

/**
 * Tries until Bun listens. After its answer to the handshake, Bun is silent until it is asked.
 * @param {import('node:net').NetConnectOpts} place @param {string} route
 * @param {(client: WebSocketClient) => void} onOpen
 */
function openWebSocket(place, route, onOpen) {
  const socket = connect(place);
  const retry = () => setTimeout(openWebSocket, RETRY_MS, place, route, onOpen);
  let answer = '';
  socket.once('error', retry).once('connect', () => socket.write(upgrade(route)));
  socket.on('data', function read(bytes) {
    answer += bytes;
    if (!answer.includes('\r\n\r\n')) return;
    if (!answer.startsWith('HTTP/1.1 101 '))
      throw new Error(`Bun's inspector refused jtr: ${answer.split('\r\n')[0]}`);
    onOpen(new WebSocketClient(socket.off('data', read).off('error', retry)));
  });
}

module.exports = { WebSocketClient, openWebSocket };
