// Follows one `bun test` through its inspector and its two streams, from its start to its exit.
const { rmSync, statSync, writeFileSync } = require('node:fs');
const { constants } = require('node:os');
const { send } = require('../shared/channel.cjs');
const { describeExit } = require('../shared/errors.cjs');
const { debugPort, paths } = require('../shared/request.cjs');
const { argv, cwd, isMeasured, isUpdate } = require('./command.cjs');
const hooks = require('./hooks.cjs');
const { Inspector, withDeadline } = require('./inspector.cjs');
const { Output } = require('./output.cjs');
const { Report } = require('./report.cjs');
const { EXIT_PERMIT, RESUME } = require('./signals.cjs');
const { Tests } = require('./tests.cjs');

const DOMAINS = ['Inspector', 'TestReporter', 'LifecycleReporter'];
// Only a process that a test left behind keeps the streams open for so long after the exit.
const STREAM_PATIENCE_MS = 1000;
// After a longer error, Bun's inspector repeats itself without end.
const LONGEST_ERROR = 16 << 20;

const report = new Report(cwd);
const tests = new Tests(report, isUpdate);
// Loading these takes a good part of a plain run's time.
const coverage = isMeasured ? require('./coverage.cjs') : undefined;
const functions = isMeasured ? new (require('./functions.cjs').Functions)() : undefined;
/** @type {InstanceType<typeof Output>[]} */
let outputs = [];
/** @type {InstanceType<typeof Inspector> | undefined} */
let inspector;
/** @type {import('./signals.cjs').Signal | undefined} */
let exit;
let isAnswering = false;
let hasRunAll = false;
let isFinishing = false;
/** @type {(value?: unknown) => void} */
let onAttached;
/** @type {import('node:child_process').ChildProcess} */
let bun;
/** @type {string | undefined} why the host ended Bun */
let fatalError;

/** @param {import('./signals.cjs').Signal} question */
async function answer({ kind, file }) {
  // The answer comes after every event that Bun has sent so far.
  if (kind === 'last' || !tests.hasArrival)
    hooks.evaluate.check(await inspector?.call('Runtime.evaluate', { expression: '0' }));
  if (kind === 'last' && inspector) await functions?.collect(inspector);
  tests.catchUp(file);
  // Without this event the test would run unseen, whether it was picked or not.
  if (kind === 'test') hooks.inspector.check(tests.hasArrival);
  const { admission, place } = tests.admit();
  for (const output of outputs) output.place = place ?? { file };
  const expression = `globalThis[Symbol.for('${RESUME}')]('${admission}')`;
  // The test may run before Bun answers, and take any length of time.
  inspector
    ?.callWithoutDeadline('Runtime.evaluate', { expression })
    .then((result) => hooks.evaluate.check(result && !result.wasThrown));
}

/** A result waits for its test's output, and an exit for the results of the tests that ended. */
function sendResults() {
  const openTests = hasRunAll ? 0 : Math.max(...outputs.map((output) => output.openTests));
  if (openTests <= tests.runningCount) tests.sendReady();
  if ((exit || hasRunAll) && tests.runningCount <= openTests) writeFileSync(EXIT_PERMIT, '');
}

/** A question counts once it has come through both streams, and so has all the text before it. */
async function advance() {
  while (!isAnswering && outputs.every(({ questions }) => questions.length > 0)) {
    const [question] = outputs.flatMap(({ questions }) => questions.splice(0, 1));
    if (question.kind === 'exit') {
      exit = question;
    } else {
      isAnswering = true;
      hasRunAll = question.kind === 'last';
      sendResults();
      await answer(question);
      isAnswering = false;
    }
  }
  sendResults();
}

function saveSnapshots() {
  if (isUpdate) require('./snapshots.cjs').saveUpdates((file) => tests.outcomeOf(file));
}

/** To Bun these tests have failed, so its report of them would be false. */
function explainLeftOut() {
  const path = require('./bunfig.cjs').reportPath(argv, cwd);
  const status = path ? statSync(path, { throwIfNoEntry: false }) : undefined;
  const hasReport = status?.isFile() && status.mtimeMs >= performance.timeOrigin;
  if (path && hasReport) rmSync(path);
  const count = tests.leftOutCount;
  const tested = count === 1 ? 'test that was' : 'tests that were';
  const loss = hasReport ? ", and the project's JUnit report is left out" : '';
  send({
    type: 'notice',
    text: `Bun could not skip ${count} ${tested} not picked, so jtr stopped each before its body. The beforeAll and afterAll hooks around them ran${loss}.`,
  });
}

/** Ends Bun, which would otherwise wait for the host for ever. @param {unknown} error */
function giveUp(error) {
  fatalError ??= error instanceof Error ? error.message : String(error);
  if (isFinishing) exitWithFatalError();
  bun.kill('SIGKILL');
}

function exitWithFatalError() {
  writeFileSync(2, String(fatalError));
  process.exit(1);
}

/** @param {string} method @param {any} event */
function onEvent(method, event) {
  if (fatalError) return;
  if (
    method === 'LifecycleReporter.error' &&
    Buffer.byteLength(event.message ?? '') > LONGEST_ERROR
  )
    return giveUp('Bun cannot report an error of over 16 MiB. Make the test compare less at once.');
  tests.add(method, event);
  functions?.add(method, event);
  advance();
}

/** @param {InstanceType<typeof import('./websocket.cjs').WebSocketClient>} client */
async function attach(client) {
  onAttached();
  const attached = new Inspector(client, onEvent, debugPort !== undefined);
  inspector = attached;
  const enabled = Promise.all(DOMAINS.map((domain) => attached.call(`${domain}.enable`)));
  if (debugPort === undefined) attached.callWithoutDeadline('Inspector.initialized');
  else require('./debugger.cjs').shareWithDebugger(attached, debugPort);
  // If Bun outlives its socket, this call runs into its deadline.
  client.closed.then(() => attached.call('Runtime.evaluate', { expression: '0' }));
  hooks.inspector.check((await enabled).every(Boolean));
}

/** @param {number | null} code @param {NodeJS.Signals | null} signal */
async function finish(code, signal) {
  if (isFinishing) return;
  isFinishing = true;
  if (functions) await coverage?.reportCoverage(cwd, functions.found);
  for (const output of outputs) output.flush();
  tests.catchUp(exit?.file);
  saveSnapshots();
  if (fatalError) exitWithFatalError();
  if (hasRunAll && !exit && !signal) hooks.summary.check(report.hasSummary);
  // Bun gives no reason for this failure.
  if (code === 1 && report.hasCoverage && report.hasSummary && report.failures === 0)
    send({
      type: 'error',
      error: { message: 'Coverage does not meet coverageThreshold in bunfig.toml.' },
    });
  if (report.hasSummary) {
    if (tests.leftOutCount > 0) explainLeftOut();
    tests.endFiles(paths);
    send({ type: 'end' });
  } else if (exit) {
    send({
      type: 'error',
      file: exit.file,
      error: { ...describeExit(exit.code ?? 0), stack: exit.stack },
    });
  }
  // The signal is not raised again, as Bun would report that as a crash of the host too.
  if (signal) report.tail.push(`It was killed by ${signal}.`);
  writeFileSync(2, report.tail.join('\n'));
  // A test that jtr left out counts as failed to Bun. Any further failure keeps the exit code.
  const failsOnlyForLeftOut =
    hasRunAll && !tests.hasFailure && report.failures > 0 && report.failures <= tests.leftOutCount;
  process.exit(failsOnlyForLeftOut ? 0 : (code ?? 128 + constants.signals[signal ?? 'SIGKILL']));
}

/** @param {import('node:child_process').ChildProcessByStdio<null, any, any>} child */
function follow(child) {
  bun = child;
  process.on('uncaughtException', giveUp).on('unhandledRejection', giveUp);
  const attached = new Promise((resolve) => {
    onAttached = resolve;
  });
  withDeadline(attached, 'the first connection');
  outputs = [
    new Output(child.stdout, advance),
    new Output(child.stderr, advance, (line) => report.add(line)),
  ];
  const closed = new Promise((resolve) => child.on('close', resolve));
  child.on('exit', (code, signal) => {
    setTimeout(finish, STREAM_PATIENCE_MS, code, signal);
    Promise.all([closed, inspector?.closed]).then(() => finish(code, signal));
  });
}

module.exports = { attach, follow };
