// Loaded first by a process or thread that a recorded owner has started; see children.cjs. Anywhere
// else it does nothing.
const threads = require('node:worker_threads');

const { getEnvironmentData, isMainThread, setEnvironmentData } = threads;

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

/** Says whether the main thread has imported a path, and so reports it. @param {string} name of a channel */
function listenForImports(name) {
  const imported = new Set();
  const channel = new threads.BroadcastChannel(name).unref();
  channel.onmessage = (/** @type {any} */ { data }) => imported.add(data);
  return (/** @type {string} */ path) => {
    for (;;) {
      const next = threads.receiveMessageOnPort(/** @type {any} */ (channel));
      if (!next) return imported.has(path);
      imported.add(next.message);
    }
  };
}

/** @param {import('./children.cjs').Assignment} assignment */
function record({ part, channel, version, made, importsChannel }) {
  require('../shared/channel.cjs').redirect(channel);
  const { addStartUp, Recording, setOwner, start } = require('./recorder.cjs');
  const recording = new Recording({ part });
  addStartUp(recording);
  for (const [path, target] of made) recording.addLink(path, target);
  if (version !== process.version) recording.markIncomplete('started another version of Node');
  setOwner(recording);
  const isImported = importsChannel ? listenForImports(importsChannel) : undefined;
  start({
    packages: /$./,
    ignores(list, name) {
      // That thread's modules show only as Node reads them. The first one proves that they do.
      if (list === 'modules' && !recording.isFinished) recording.finish();
      return isImported?.(name);
    },
    isLoader: Boolean(importsChannel),
    isPreloaded: true,
  });
  if (!importsChannel) recording.finish();
}

const assignment = takeAssignment();
if (assignment) record(assignment);

exports.isPart = Boolean(assignment);
