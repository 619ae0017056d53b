// Follows one `bun test` through its inspector and its two streams, from its start to its exit.
const { writeFileSync } = require('node:fs');
const { constants } = require('node:os');
const { send } = require('../shared/channel.cjs');
const { describeExit } = require('../shared/errors.cjs');
const { debugPort, paths } = require('../shared/request.cjs');
const { cwd, isMeasured } = require('./command.cjs');
const { Inspector } = require('./inspector.cjs');
const { Output } = require('./output.cjs');
const { Report } = require('./report.cjs');
const { EXIT_PERMIT, RESUME } = require('./signals.cjs');
const { Tests } = require('./tests.cjs');

const DOMAINS = ['Inspector', 'TestReporter', 'LifecycleReporter'];
// Only a process that a test left behind keeps the streams open for so long after the exit.
const STREAM_PATIENCE_MS = 1000;
// After a longer one, Bun's inspector repeats itself without end.
const LONGEST_ERROR = 16 << 20;

const report = new Report(cwd);
const tests = new Tests(report);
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

/** @param {import('./signals.cjs').Signal} question */
async function answer({ kind, file }) {
  if (kind === 'last' || !tests.hasArrival) await inspector?.evaluate('0');
  if (kind === 'last' && inspector) await functions?.collect(inspector);
  tests.catchUp(file);
  const { mayRun, place } = tests.admit();
  for (const output of outputs) output.place = place ?? { file };
  inspector?.evaluate(`globalThis[Symbol.for('${RESUME}')](${mayRun})`);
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

function giveUp() {
  tests.catchUp();
  writeFileSync(
    2,
    'Bun cannot report an error of over 16 MiB. Make the test compare less at once.',
  );
  process.exit(1);
}

/** @param {import('node:net').Socket} socket */
function attach(socket) {
  inspector = new Inspector(socket, (method, event) => {
    if (
      method === 'LifecycleReporter.error' &&
      Buffer.byteLength(event.message ?? '') > LONGEST_ERROR
    )
      giveUp();
    tests.add(method, event);
    functions?.add(method, event);
    advance();
  });
  for (const domain of DOMAINS) inspector.call(`${domain}.enable`);
  if (debugPort === undefined) inspector.call('Inspector.initialized');
  else require('./debugger.cjs').shareWithDebugger(inspector, debugPort);
}

/** @param {number | null} code @param {NodeJS.Signals | null} signal */
async function finish(code, signal) {
  if (isFinishing) return;
  isFinishing = true;
  if (functions) await coverage?.reportCoverage(cwd, functions.found);
  for (const output of outputs) output.flush();
  tests.catchUp(exit?.file);
  if (report.hasSummary) {
    tests.endFiles(paths);
    send({ type: 'end' });
  } else if (exit) {
    send({
      type: 'error',
      file: exit.file,
      error: { ...describeExit(exit.code ?? 0), stack: exit.stack },
    });
  }
  // Not passed on as a signal, which Bun would report as a crash of this process too.
  if (signal) report.tail.push(`It was killed by ${signal}.`);
  writeFileSync(2, report.tail.join('\n'));
  const isOurDoing = hasRunAll && tests.hasLeftOut && !tests.hasFailure;
  process.exit(isOurDoing ? 0 : (code ?? 128 + constants.signals[signal ?? 'SIGKILL']));
}

/** @param {import('node:child_process').ChildProcessByStdio<null, any, any>} child */
function follow(child) {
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
