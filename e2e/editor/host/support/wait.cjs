const assert = require('node:assert/strict');
const { setTimeout: pause } = require('node:timers/promises');

const DEADLINE_MS = 90_000;
const POLL_MS = 50;

/** Repeats `check` until it stops throwing, and returns what it gives. */
async function eventually(check) {
  for (const deadline = Date.now() + DEADLINE_MS; ; await pause(POLL_MS)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** Waits for `read` to give `expected`. */
const becomes = (read, expected) =>
  eventually(async () => assert.deepEqual(await read(), expected));

/** Waits for `read` to give something, and returns it. */
const appears = (read) =>
  eventually(async () => {
    const value = await read();
    assert.ok(value, `nothing came of ${read}`);
    return value;
  });

module.exports = { appears, becomes, eventually };
