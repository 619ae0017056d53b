// Loaded first by a process or thread that a recorded owner has started; see children.cjs. Anywhere
// else it does nothing.
const { getEnvironmentData, isMainThread, setEnvironmentData } = require('node:worker_threads');

/** Takes away all that shows of the assignment. @returns {import('./children.cjs').Assignment | undefined} */
function takeAssignment() {
  if (!isMainThread) {
    const assignment = getEnvironmentData(__filename);
    setEnvironmentData(__filename, /** @type {any} */ (undefined));
    process.execArgv = process.execArgv.filter((flag) => !flag.endsWith(__filename));
    return /** @type {any} */ (assignment);
  }
  if (!process.env.JTR_PART) return undefined;
  const assignment = JSON.parse(process.env.JTR_PART);
  delete process.env.JTR_PART;
  if (assignment.nodeOptions === undefined) delete process.env.NODE_OPTIONS;
  else process.env.NODE_OPTIONS = assignment.nodeOptions;
  return assignment;
}

/** @param {import('./children.cjs').Assignment} assignment */
function record({ part, channel, version, made, isLoader }) {
  require('../shared/channel.cjs').redirect(channel);
  const { addStartUp, Recording, setOwner, start } = require('./recorder.cjs');
  const recording = new Recording({ part });
  addStartUp(recording);
  for (const [path, target] of made) recording.addLink(path, target);
  if (version !== process.version) recording.markIncomplete('started another version of Node');
  setOwner(recording);
  start({
    packages: /$./,
    // The thread that imports a module reports it, and knows for whom.
    ignores: (list, _, caller) => isLoader && list !== 'awaits' && caller.isModuleLoader,
    isLoader,
    isPreloaded: true,
  });
  recording.finish();
}

const assignment = takeAssignment();
if (assignment) record(assignment);

exports.isPart = Boolean(assignment);
