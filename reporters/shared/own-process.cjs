// For injected code that shares its process with the tests: what they print, and how they end it.
const { send, sendOutput } = require('./channel.cjs');
const { describeError, describeExit } = require('./errors.cjs');

/** @typedef {Partial<import('./channel.cjs').TestPlace>} Place */

/** @param {NodeJS.WriteStream} stream @param {() => Place | undefined} owner */
function divert(stream, owner) {
  const { write } = stream;
  /** @param {any} chunk @param {any[]} rest */
  stream.write = (chunk, ...rest) => {
    const place = owner();
    if (!place) return Reflect.apply(write, stream, [chunk, ...rest]);
    sendOutput(place, typeof chunk === 'string' ? chunk : Buffer.from(chunk).toString());
    if (typeof rest.at(-1) === 'function') Promise.resolve().then(() => rest.at(-1)());
    return true;
  };
  return () => {
    stream.write = write;
  };
}

/**
 * Sends what is written to stdout and stderr as the output of a test or a file.
 * @param {() => Place | undefined} owner without one, the text is printed
 * @returns {() => void} undoes it
 */
function divertOutput(owner) {
  const undos = [process.stdout, process.stderr].map((stream) => divert(stream, owner));
  return () => {
    for (const undo of undos) undo();
  };
}

/** For an `exit` listener: blames the file that was running. @param {number} code @param {string} [file] */
function reportEarlyExit(code, file) {
  const error = describeExit(code);
  const wasCalled = /^\s+at process\.exit /m.test(error.stack ?? '');
  send(wasCalled ? { type: 'error', file, error } : { type: 'file', file });
}

/** For a file that was loaded only in case it sets something up. @param {string} file @param {unknown} error */
function noteBrokenSetUpFile(file, error) {
  const text = `This file was not picked, and its root hooks do not apply, as it cannot load: ${describeError(error).message}`;
  send({ type: 'notice', file, late: true, text });
}

module.exports = { divertOutput, noteBrokenSetUpFile, reportEarlyExit };
