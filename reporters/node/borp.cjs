// Starts the borp whose entry is the first argument, and comes between it and node:test's `run`. borp
// itself compiles, searches, sets the timeout and feeds the project's reporters.
const { syncBuiltinESMExports } = require('node:module');
const { join, resolve } = require('node:path');
const { PassThrough, Readable } = require('node:stream');
const nodeTest = require('node:test');
const { pathToFileURL } = require('node:url');
const { answer } = require('../shared/answer.cjs');
const { chooseFiles, paths, searches } = require('../shared/request.cjs');
const { endOutputAfterExit } = require('../shared/workers.cjs');
const { noteCompiled, sourceOf } = require('./compiled.cjs');

if (process.env.JTR_WARM_SOCKET)
  require('../warm/standby.cjs').decline('borp would compile and search ahead of the tests');

const { run } = nodeTest;
const [entry] = process.argv.splice(2, 1);

/** @param {any} options */
function runChosen(options) {
  const found = options.files.map((/** @type {string} */ file) => resolve(file));
  if (options.prefix) noteCompiled(found, options.prefix);
  if (!process.env.JTR_REQUEST) {
    answer(found.map(sourceOf));
    process.exit(0);
  }
  const sources = new Set(found.map(sourceOf));
  const named = searches() || options.prefix ? [] : paths.filter((path) => !sources.has(path));
  const files = chooseFiles([...found, ...named], sourceOf);
  if (files.length === 0) process.exit(0);
  // Depending on its version, Node hands either this option or the list on to each file's process.
  const execArgv = [`--require=${join(__dirname, 'preload.cjs')}`];
  process.execArgv.push(...execArgv);
  endOutputAfterExit(() => true);
  // Before Node starts a file, which the reporter may have to measure.
  const reporter = require('./reporter.cjs');
  const events = run({ ...options, files, execArgv });
  Readable.from(reporter(events.pipe(new PassThrough({ objectMode: true })))).resume();
  return events;
}

Object.assign(nodeTest, { run: runChosen });
syncBuiltinESMExports();
// What borp's reporters print for the terminal is not shown.
process.stdout.write = () => true;
if (process.env.JTR_REQUEST) require('./recording.cjs').recordBorp();
import(pathToFileURL(entry).href);
