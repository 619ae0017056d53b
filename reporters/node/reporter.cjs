// Reports how each file's process ended, from the main process of `node --test`.
// The tests themselves are reported by preload.cjs.
const { send, sendOutput } = require('../shared/channel.cjs');
const { isRequested, paths } = require('../shared/request.cjs');
const { sourceOf } = require('./compiled.cjs');
const { sharesProcess } = require('./isolation.cjs');
const { endSharedInputs } = require('./recording.cjs');

// The variable spares a plain run the loading of that module.
const isMeasured = process.env.NODE_V8_COVERAGE && require('../shared/coverage.cjs').request;
const coverage = isMeasured ? require('./coverage.cjs') : undefined;

const TAIL_CHARACTERS = 4000;
const FAILED_ELSEWHERE =
  'The process of this file passed on a failed test from a worker or a child process.';

/** Node reports a file as a test at its first character, named after it. @param {any} data */
const fileOf = ({ nesting, line, column, name }) =>
  nesting === 0 && line === 1 && column === 1 && isRequested(sourceOf(name))
    ? sourceOf(name)
    : undefined;

/** @param {any} error @param {string} stderr */
function describeDeath(error, stderr = '') {
  let how = `failed: ${error.cause?.message ?? error.message}`;
  if (error.signal) how = `was killed by ${error.signal}`;
  else if (error.exitCode) how = `exited with code ${error.exitCode}`;
  return { message: `The process of this file ${how}${stderr ? `:\n\n${stderr}` : '.'}` };
}

/** Shows Node's own table, for coverage that the project turns on. @param {object} event */
async function showCoverage(event) {
  const table = new (require('node:test/reporters').spec)();
  for await (const text of table.end(event)) sendOutput({}, String(text));
}

/** @param {AsyncIterable<{ type: string, data: any }>} events */
module.exports = async function* report(events) {
  /** @type {Map<string, string>} */
  const stderr = new Map();
  /** @type {Map<string, unknown>} the files whose stderr Node is still holding back */
  const dead = new Map();
  /** @type {Set<string>} */
  const failed = new Set();
  /** @type {Set<string>} */
  const exitedWell = new Set();
  /** @param {string} file @param {unknown} [error] */
  const end = (file, error) => {
    const death = error && describeDeath(error, stderr.get(file));
    send({ type: 'fileEnd', file, error: death, sharesModules: sharesProcess });
    coverage?.reportFile(file);
    stderr.delete(file);
    dead.delete(file);
  };

  for await (const { type, data } of events) {
    if (type === 'test:stdout' || type === 'test:stderr') {
      const file = sourceOf(data.file);
      sendOutput({ file }, data.message);
      if (type === 'test:stderr')
        stderr.set(file, `${stderr.get(file) ?? ''}${data.message}`.slice(-TAIL_CHARACTERS));
    }
    if (type === 'test:coverage' && !coverage) await showCoverage({ type, data });
    if (type === 'test:diagnostic' && data.level === 'error' && !data.file) {
      send({ type: 'error', error: { message: data.message } });
    }
    const file =
      !sharesProcess && (type === 'test:complete' || type === 'test:fail') && fileOf(data);
    if (type === 'test:fail' && !file && data.file && !('todo' in data || 'skip' in data))
      failed.add(sourceOf(data.file));
    if (!file) continue;
    const { error } = data.details;
    if (!error) exitedWell.add(file);
    if (!error || error.failureType === 'subtestsFailed') end(file);
    else if (type === 'test:complete') dead.set(file, error);
    else end(file, error);
  }
  for (const [file, error] of dead) end(file, error);
  for (const file of failed)
    if (exitedWell.has(file)) send({ type: 'error', file, error: { message: FAILED_ELSEWHERE } });
  if (sharesProcess) for (const file of paths) end(file);
  await coverage?.reportAll();
  endSharedInputs();
  send({ type: 'end' });
  yield '';
};
