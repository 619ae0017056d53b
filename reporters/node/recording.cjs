// Records the inputs of node:test's processes. The main one has those that all files share.
const { send } = require('../shared/channel.cjs');
const { paths } = require('../shared/request.cjs');

// Node's search for test files, its start of their processes and its reports on coverage.
const RUNNER = /^node:internal\/(test_runner\/(runner|coverage)|fs\/glob)$/;
const SEARCHING_PACKAGES = /^(glob|path-scurry|minimatch)$/;
const NO_PACKAGE = /$./;

let hasBegun = false;

/**
 * @param {import('../record/recording.cjs').Place} place
 * @param {Partial<import('../record/owners.cjs').Options>} options
 */
function begin(place, options) {
  hasBegun = true;
  if (process.env.JTR_RECORD === '0') return undefined;
  const { addStartUp, isWanted, Recording, setOwner, start } = require('../record/recorder.cjs');
  if (!isWanted()) return undefined;
  const recording = new Recording(place);
  addStartUp(recording);
  setOwner(recording);
  start({ packages: NO_PACKAGE, isPreloaded: true, ...options });
  process.on('exit', () => recording.finish());
  return recording;
}

/** @param {import('../record/owners.cjs').Caller} caller */
const isRunner = (caller) => !caller.file && caller.files.some((file) => RUNNER.test(file));

/** For the process of one test file. @param {string} file */
function recordFile(file) {
  const recording = begin({ file }, {});
  recording?.add('modules', file);
  return recording;
}

/** Without isolation nothing tells the files apart, so each owns all that the process used. */
function recordAllFiles() {
  const recording = begin({}, { ignores: (_list, _name, caller) => isRunner(caller) });
  if (!recording) return undefined;
  process.on('exit', () => {
    for (const file of paths) send({ type: 'inputs', file, modules: [file], last: true });
  });
  return recording;
}

function recordMainProcess() {
  return begin({}, { isHost: true, ignores: (_list, _name, caller) => isRunner(caller) });
}

function recordBorp() {
  /** @type {import('../record/owners.cjs').Options['ignores']} */
  const ignores = (list, _, caller) =>
    isRunner(caller) ||
    caller.isIn(SEARCHING_PACKAGES) ||
    (list === 'listed' && caller.isIn(/^borp$/));
  begin({}, { ignores, isPreloaded: false });
}

/** For a main process that has used nothing of the project's. */
function endSharedInputs() {
  if (!hasBegun && process.env.JTR_RECORD !== '0')
    send({ type: 'inputs', runtime: process.execPath, last: true });
}

module.exports = { endSharedInputs, recordAllFiles, recordBorp, recordFile, recordMainProcess };
