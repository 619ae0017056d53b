// Starts `bun test` and listens to its inspector, as Bun has no reporter API. It runs in jtr's own
// folder, out of reach of the project's bunfig.toml and .env. Its argument is a JSON file with the
// command.
const { spawn } = require('node:child_process');
const { readFileSync, writeFileSync } = require('node:fs');
const { createServer } = require('node:net');
const { constants } = require('node:os');
const { send } = require('../shared/channel.cjs');
const { request: coverageRequest } = require('../shared/coverage.cjs');
const { debugPort, paths } = require('../shared/request.cjs');
const { Inspector } = require('./inspector.cjs');
const { Output } = require('./output.cjs');
const { Report } = require('./report.cjs');
const { EXIT_PERMIT, RESUME, SOCKET } = require('./signals.cjs');
const { Tests } = require('./tests.cjs');

const DOMAINS = ['Inspector', 'TestReporter', 'LifecycleReporter'];
// Only a process that a test left behind keeps the streams open for so long after the exit.
const STREAM_PATIENCE_MS = 1000;

/** @type {{ cwd: string, argv: string[] }} */
const { cwd, argv } = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const report = new Report(cwd);
const tests = new Tests(report);
// Loading these takes a good part of a plain run's time.
const coverage = coverageRequest && require('./coverage.cjs');
const functions = coverageRequest && new (require('./functions.cjs').Functions)();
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

/** @param {import('node:net').Socket} socket */
function attach(socket) {
  if (inspector) return void socket.destroy();
  inspector = new Inspector(socket, (method, event) => {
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
    send({ type: 'error', file: exit.file, error: exit.error });
  }
  // Not passed on as a signal, which Bun would report as a crash of this process too.
  if (signal) report.tail.push(`It was killed by ${signal}.`);
  writeFileSync(2, report.tail.join('\n'));
  const isOurDoing = hasRunAll && tests.hasLeftOut && !tests.hasFailure;
  process.exit(isOurDoing ? 0 : (code ?? 128 + constants.signals[signal ?? 'SIGKILL']));
}

function start() {
  const address = server.address();
  const url =
    typeof address === 'string' ? `unix://${address}` : `tcp://127.0.0.1:${address?.port}`;
  const [runtime, ...own] = argv.map((word) =>
    word === '--inspect-wait=jtr' ? `--inspect-wait=${url}` : word,
  );
  const args = coverage ? require('./bunfig.cjs').redirectCoverage(own, cwd, coverage.output) : own;
  const env = { ...process.env, PWD: cwd };
  const child = spawn(runtime, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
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

// A URL cannot name a socket on a drive.
const place = process.platform === 'win32' ? { host: '127.0.0.1', port: 0 } : { path: SOCKET };
const server = createServer(attach).listen(place, start);
