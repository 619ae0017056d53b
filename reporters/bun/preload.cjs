// Runs inside `bun test`, and keeps it in step with session.cjs: Bun's inspector does not flush its
// socket at exit, and says nothing about which output is whose.
const { existsSync, writeSync } = require('node:fs');
const { Writable } = require('node:stream');
const { isCollection, isFilterLoose, isUpdate } = require('./command.cjs');
const { EXIT_PERMIT, MARK, RESUME } = require('./signals.cjs');

const { afterAll, afterEach, beforeEach } = require(isCollection ? './no-hooks.cjs' : 'bun:test');

/** @type {{ main: string, sleepSync(ms: number): void }} */
const bun = Reflect.get(globalThis, 'Bun');
const { stringify } = JSON;
const { sleepSync } = bun;
const NO_TIMEOUT_MS = 2 ** 30;
const EXIT_PATIENCE_MS = 5000;

const snapshotGuard = isUpdate ? require('./snapshot-guard.cjs') : undefined;
// In an update, twins must run to keep the numbers of their snapshots.
const unpicked =
  isFilterLoose && !isUpdate && !isCollection ? require('./unpicked.cjs') : undefined;
let runningTests = 0;

/** @type {((admission: import('./signals.cjs').Admission) => void)[]} */
const waiting = [];
Object.defineProperty(globalThis, Symbol.for(RESUME), {
  value: (/** @type {import('./signals.cjs').Admission} */ admission) =>
    waiting.shift()?.(admission),
});

/** @param {number} fd @param {Buffer} bytes */
function writeAll(fd, bytes) {
  for (let at = 0; at < bytes.length; ) {
    try {
      at += writeSync(fd, bytes, at);
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'EAGAIN') return;
      sleepSync(1);
    }
  }
}

/** @param {import('./signals.cjs').Signal} signal @param {number[]} streams */
function tell(signal, streams = [1, 2]) {
  const line = Buffer.from(`${MARK}${stringify(signal)}\n`);
  for (const fd of streams) writeAll(fd, line);
}

/** Resolves once the host has all that came before. @param {'test' | 'last'} kind */
function ask(kind) {
  return new Promise((resolve) => {
    waiting.push(resolve);
    tell({ kind, file: bun.main });
  });
}

/** Blocks until the host has every result. An exit listener has no event loop to wait on. */
function waitForPermit() {
  for (let ms = 0; ms < EXIT_PATIENCE_MS && !existsSync(EXIT_PERMIT); ms++) sleepSync(1);
}

/** Bun's own report shares stderr with the tests. @param {any} owner @param {string} method */
function markAsOutput(owner, method) {
  const original = owner[method];
  /** @this {unknown} @param {unknown[]} values */
  owner[method] = function (...values) {
    tell({ kind: 'open' }, [2]);
    try {
      return original.apply(this, values);
    } finally {
      tell({ kind: 'close' }, [2]);
    }
  };
}

/**
 * Making Bun's own process.stdout or stderr makes the pipe non-blocking, and from then on the
 * console and Bun's report drop whatever does not fit in it. Only an assignment leaves them unmade.
 * @param {'stdout' | 'stderr'} name @param {number} fd
 */
function replaceStream(name, fd) {
  const stream = new Writable({
    write(bytes, _encoding, done) {
      writeAll(fd, bytes);
      done();
    },
  });
  Reflect.set(process, name, Object.assign(stream, { fd, _isStdio: true }));
}

replaceStream('stdout', 1);
replaceStream('stderr', 2);
for (const method of ['error', 'warn', 'assert']) markAsOutput(console, method);
markAsOutput(process.stderr, 'write');

beforeEach(async () => {
  runningTests++;
  unpicked?.muteHooks(false);
  const admission = await ask('test');
  unpicked?.muteHooks(admission === 'leaveOut' && runningTests === 1);
  // Once a test is declared, failing this hook is the one way to keep its body from running.
  if (admission === 'leaveOut') throw new Error('jtr left this test out: it was not picked.');
  snapshotGuard?.beginTest(admission === 'standIn');
}, NO_TIMEOUT_MS);
afterEach(() => {
  runningTests--;
  snapshotGuard?.endTest();
  tell({ kind: 'done' });
});
afterAll(() => {
  const answer = ask('last');
  waitForPermit(); // Bun does not await this hook if the last file failed to load
  return answer;
}, NO_TIMEOUT_MS);

process.on('exit', (code) => {
  tell({ kind: 'exit', file: bun.main, code, stack: new Error().stack });
  waitForPermit();
});
