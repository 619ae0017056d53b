// What this process has learnt from the disk and may still believe: every module that it loaded,
// and whatever else the framework's script asks to have recorded.
const { basename, dirname, join } = require('node:path');
const { observeAll, OWN_FOLDER } = require('../record/calls.cjs');
const { observePromises, onFileUse } = require('../record/files.cjs');
const { INSTALL_MARKS } = require('./early-loads.cjs');
const { Sightings, stemOf } = require('./sightings.cjs');

const WRITES = /^(write|append|createWrite|mk|rm|unlink|rename|symlink|l?(ch|utimes))/;

/** @param {string} path */
const isInstalled = (path) => /[\\/]node_modules[\\/]/.test(path) || path.startsWith(OWN_FOLDER);

const seen = new Sightings();
/** @type {Set<string>} */
const modules = new Set();

/** @param {string} path */
const noteFile = (path) => seen.note('stamp', path);

/** For a file that was found by an import's rules. @param {string} path */
function noteNamesakes(path) {
  if (isInstalled(path)) return;
  seen.note('namesakes', path);
  if (stemOf(basename(path)) === 'index') seen.note('namesakes', dirname(path));
}

/** @param {string} path */
function noteModule(path) {
  modules.add(path);
  noteFile(path);
  noteNamesakes(path);
}

/**
 * For a module that was read out of sight, at some time since `sinceMs`.
 * @param {string} path @param {number} sinceMs
 */
function noteModuleAfterwards(path, sinceMs) {
  if (seen.note('stamp', path, sinceMs)) noteModule(path);
}

/** Node reads these by itself, and package managers write them. @param {string} folder */
function noteSurroundings(folder) {
  for (const name of ['package.json', 'tsconfig.json']) noteFile(join(folder, name));
  for (const name of INSTALL_MARKS) noteFile(join(folder, 'node_modules', name));
  if (dirname(folder) !== folder) noteSurroundings(dirname(folder));
}

/**
 * @param {(path: string, caller: import('../record/owners.cjs').Caller) => boolean | InstanceType<typeof Sightings>} matters
 *   whether a change must end the process, or else where to note the path
 */
function recordInputs(matters) {
  /** @type {import('../record/files.cjs').Listener} */
  const onUse = (use, path, { name, caller }) => {
    // The loader asks about a module's path as it was found, so a link that is moved shows.
    const mayLoad = /^(readFile|realpath)/.test(name);
    if (WRITES.test(name) || ['written', 'created', 'linked'].includes(use)) return;
    if (mayLoad && path.startsWith(OWN_FOLDER) && !path.endsWith('probe.mjs')) return;
    if (/^open(Sync)?$/.test(name) && (use !== 'read' || caller.isModuleLoader)) return;
    if (mayLoad && caller.isModuleLoader) return noteModule(path);
    const answer = matters(path, caller);
    if (!answer) return;
    const sightings = answer === true ? seen : answer;
    if (use === 'listed') sightings.note('entries', path);
    else sightings.note(use === 'probed' || /^l?stat/.test(name) ? 'kind' : 'stamp', path);
  };
  observeAll(() => {
    onFileUse(onUse);
    observePromises();
  });
  noteSurroundings(process.cwd());
  seen.note('stamp', process.execPath);
}

/** Not every version of Node need read its modules where they can be seen. */
async function seesImports() {
  await import('./probe.mjs');
  return modules.has(join(__dirname, 'probe.mjs'));
}

/**
 * A path that is no longer as it was seen, if there is one.
 * @param {string} [reread] a file that the framework is about to read anew
 * @returns {string | undefined}
 */
function changedInput(reread) {
  if (reread && !modules.has(reread) && seen.forget(reread, ['stamp', 'text'])) noteFile(reread);
  return seen.changes()[0];
}

module.exports = {
  changedInput,
  /** @param {string} folder */
  forgetInside: (folder) => seen.forgetInside(folder),
  isInstalled,
  /** Every module that the process has loaded, in order. @type {ReadonlySet<string>} */
  modules,
  noteModuleAfterwards,
  noteNamesakes,
  recordInputs,
  seesImports,
};
