// Loaded by a worker that starts before its run. Until it gets a task, it lists each file that it
// is about to load, so that the runner can tell whether any has changed in the meantime.
const fs = require('node:fs');
const { observe } = require('../record/calls.cjs');
const { pathOf } = require('../record/paths.cjs');
const { listOf } = require('./early-loads.cjs');
const { beforeListening, port, workerId } = require('./pool-port.cjs');

process.execArgv = process.execArgv.filter((flag) => !flag.endsWith(__filename));

/** @type {number | undefined} */
let list = fs.openSync(listOf(workerId), 'a');
const listed = new Set();

/** @param {{ args: unknown[] }} call */
function note({ args }) {
  const path = pathOf(args[0]);
  if (list === undefined || !path || listed.has(path)) return;
  listed.add(path);
  fs.writeSync(list, `${path}\0`);
}

// The loader asks for the real path of a module as it was found, so links on the way are listed too.
const restorers = [
  observe(fs, ['readFileSync', 'realpathSync'], note),
  observe(fs.promises, ['readFile'], note),
];

/** @type {(message: any) => boolean} */
let isTask = () => true;

beforeListening(() =>
  port.on('message', function onMessage(message) {
    if (!isTask(message)) return;
    port.off('message', onMessage);
    for (const restore of restorers) restore();
    if (list !== undefined) fs.closeSync(list);
    list = undefined;
  }),
);

module.exports = {
  /** For a worker whose first messages come ahead of its run. @param {typeof isTask} test */
  listUntil(test) {
    isTask = test;
  },
};
