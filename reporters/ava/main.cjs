// In AVA's main process: chooses the files, and reports all that happens outside the tests.
const { join } = require('node:path');
const { pathToFileURL } = require('node:url');
const { send, sendOutput } = require('../shared/channel.cjs');
const { awaitEnding } = require('../shared/ending.cjs');
const request = require('../shared/request.cjs');
const { describeSerialized, withPlace } = require('./errors.cjs');
const hooks = require('./hooks.cjs');

const STOPPED = 'AVA stopped at the first failure (failFast).';

/** @type {Set<string>} */
const ended = new Set();
/** Those that the project gives its workers. @type {string[]} */
let nodeArguments = [];

/** @param {any} event that a worker has ended @param {any} status @param {boolean} failsFast */
function lastResort({ err, nonZeroExitCode, signal, testFile }, status, failsFast) {
  if (err) return describeSerialized(err);
  if (nonZeroExitCode) return { message: `The file exited with code ${nonZeroExitCode}.` };
  if (signal) return { message: `The file was ended by ${signal}.` };
  if (!status.stats.byFile.get(testFile)?.remainingTests) return undefined;
  return { message: failsFast ? STOPPED : 'The file exited before its tests had finished.' };
}

/** @param {string} file @param {number} periodMs @param {any} status */
function reportTimeout(file, periodMs, status) {
  const { remainingTests, declaredTests } = status.stats.byFile.get(file);
  const message =
    remainingTests || !declaredTests
      ? `Timed out while running tests: AVA saw no progress for ${periodMs} ms.`
      : `The file failed to exit within ${periodMs} ms of its last test.`;
  send({ type: 'error', file, error: { message } });
}

/** The workers report their tests and hooks themselves. @param {any} event @param {any} plan */
function report(event, { status, failFastEnabled }) {
  const { type, testFile: file } = event;
  if (type === 'worker-stdout' || type === 'worker-stderr') {
    sendOutput({ file }, Buffer.from(event.chunk).toString());
  } else if (type === 'worker-finished' || type === 'worker-failed') {
    ended.add(file);
    send({ type: 'fileEnd', file, error: lastResort(event, status, failFastEnabled) });
  } else if (type === 'timeout') {
    for (const begun of status.stats.byFile.keys())
      if (!ended.has(begun)) reportTimeout(begun, event.period, status);
  } else if (type === 'missing-ava-import') {
    send({
      type: 'error',
      file,
      error: { message: 'The file has no tests: it does not import AVA.' },
    });
  } else if (type === 'process-exit') {
    const message = 'process.exit() was called before the tests had finished.';
    send({ type: 'error', file, error: { message, stack: event.stack } });
  } else if (event.err && type !== 'test-failed' && type !== 'hook-failed') {
    const error = file ? withPlace(event.err, file, nodeArguments) : event.err;
    send({ type: 'error', file, error: describeSerialized(error) });
  }
}

/** AVA goes on with the very list that it announces. @param {any} plan */
function follow(plan) {
  const { files, status } = plan;
  const chosen = request.chooseFiles([...files]);
  files.length = 0;
  for (const file of chosen) files.push(file);
  hooks.status.wrap(status, 'emitStateChange', (emit) => (/** @type {any} */ event) => {
    emit.call(status, event);
    report(event, plan);
  });
  // A part of the project may well declare no test, or none that the script's `--match` fits.
  if (request.mustFindFiles() && request.isWhole() && !request.isCollecting()) return;
  hooks.status.wrap(status, 'suggestExitCode', (suggest) => () => {
    status.stats.declaredTests ||= 1;
    return suggest.call(status, { matching: false });
  });
}

/** @param {any} options the Api's @param {string} folder AVA's */
function amendOptions(options, folder) {
  const worker = pathToFileURL(join(__dirname, 'worker.mjs'));
  worker.searchParams.set('ava', folder);
  nodeArguments = options.nodeArguments;
  options.nodeArguments = [...nodeArguments, `--import=${worker}`];
  options.concurrency = request.limitWorkers(options.concurrency) ?? options.concurrency;
  // AVA would share even named files out among the machines of a CI service.
  if (!request.searches()) options.parallelRuns = null;
}

/** @param {any} prototype of AVA's Api @param {string} folder AVA's */
exports.amendApi = (prototype, folder) => {
  hooks.run.wrap(
    prototype,
    'run',
    (run) =>
      /** @this {any} @param {object} [selection] */
      async function (selection) {
        hooks.run.check(Array.isArray(this.options?.nodeArguments));
        amendOptions(this.options, folder);
        hooks.run.wrap(
          this,
          'emit',
          (emit) => (/** @type {string} */ name, /** @type {any} */ plan) => {
            if (name === 'run') follow(plan);
            return emit.call(this, name, plan);
          },
        );
        const named = !request.searches() && { files: [...request.paths] };
        const status = await run.call(this, { ...selection, ...named });
        send({ type: 'end', cause: this.options.failFast ? STOPPED : undefined });
        awaitEnding({ framework: 'AVA' });
        return status;
      },
  );
};
