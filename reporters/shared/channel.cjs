// Sends frames to jtr. Writes are synchronous, so a frame arrives even if the process then dies.
// What it needs is taken now, before a test can mock it.
const { closeSync, constants, openSync, readSync, writeSync } = require('node:fs');
const { Buffer } = require('node:buffer');
const { threadId } = require('node:worker_threads');

const { stringify } = JSON;
const { concat } = Buffer;
const bytesOf = Buffer.from.bind(Buffer);
let path = process.env.JTR_CHANNEL;
const writer = `${process.pid}.${threadId}`;

const isWindows = process.platform === 'win32';

// A pipe keeps a write in one piece only up to this size.
const LINE_BYTES = isWindows || process.platform === 'linux' ? 4096 : 512;
const PIECE_BYTES = LINE_BYTES - writer.length - '+ \n'.length;
const OUTPUT_CHARACTERS = 1 << 20;

/**
 * A test as frames name it; see docs/reporters.md.
 * @typedef {{ file: string, project?: string }} FilePlace
 * @typedef {FilePlace & { key: string, titles: string[], twin?: number, line?: number }} TestPlace
 */

/** @type {number | undefined} */
let descriptor;
let isBroken = !path;

/** A named pipe is busy until jtr has let in those who came before. @returns {number} */
function openNamedPipe() {
  for (;;) {
    try {
      return openSync(String(path), constants.O_RDWR);
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EBUSY') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

function open() {
  if (isWindows) return openNamedPipe();
  // With no reader, the first open fails where the second would wait for ever.
  closeSync(openSync(String(path), constants.O_WRONLY | (constants.O_NONBLOCK ?? 0)));
  return openSync(String(path), constants.O_WRONLY);
}

/** @param {number} pipe @param {Buffer} line */
function writeLine(pipe, line) {
  writeSync(pipe, line);
  // There each writer has a pipe of its own, and only jtr's answer keeps all lines in order.
  if (isWindows) readSync(pipe, bytesOf(' '));
}

/** @param {number} pipe @param {Buffer} bytes */
function writeFrame(pipe, bytes) {
  if (bytes.length <= LINE_BYTES) {
    writeLine(pipe, bytes);
    return;
  }
  const json = bytes.subarray(0, -1);
  for (let at = 0; at < json.length; at += PIECE_BYTES) {
    const head = bytesOf(`${at + PIECE_BYTES < json.length ? '+' : '='}${writer} `);
    writeLine(pipe, concat([head, json.subarray(at, at + PIECE_BYTES), bytes.subarray(-1)]));
  }
}

/** @param {{ type: string } & Record<string, unknown>} frame */
function send(frame) {
  if (isBroken) return;
  const bytes = bytesOf(`${stringify(frame)}\n`);
  try {
    descriptor ??= open();
    writeFrame(descriptor, bytes);
  } catch {
    // jtr is gone, or will miss the end of the run and say so.
    isBroken = true;
  }
}

/** @param {Partial<TestPlace>} place @param {string} text */
function sendOutput({ file, project, key }, text) {
  for (let at = 0; at < text.length; ) {
    let end = at + OUTPUT_CHARACTERS;
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end++;
    send({ type: 'output', file, project, key, text: text.slice(at, end) });
    at = end;
  }
}

/** For a warm runner: each run has its own channel. @param {string | undefined} next */
function redirect(next) {
  if (descriptor !== undefined) closeSync(descriptor);
  descriptor = undefined;
  path = next;
  isBroken = !path;
}

module.exports = { address: () => path, isOpen: () => !isBroken, redirect, send, sendOutput };
