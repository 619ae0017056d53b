// What this process has learnt from the disk and may still believe: every module that it loaded,
// and whatever else the framework's script asks to have recorded.
const fs = require('node:fs');
const { basename, dirname, join } = require('node:path');
const { observeAll, OWN_FOLDER, unobserved } = require('../record/calls.cjs');
const { observePromises, onFileUse } = require('../record/files.cjs');
const { mayBeLater, TICK_MS } = require('./early-loads.cjs');

const { readdirSync, readFileSync, statSync } = fs;
const SCRATCH = /[\\/]node_modules[\\/]\.(cache|vite[^\\/]*)($|[\\/])|\.timestamp-|^\/(proc|dev)\//;
const WRITES = /^(write|append|createWrite|mk|rm|unlink|rename|symlink|l?(ch|utimes))/;

/** @template T @param {() => T} read */
function attempt(read) {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** @param {string} path */
const statOf = (path) => attempt(() => statSync(path, { throwIfNoEntry: false }));
/** @param {string} path */
const namesIn = (path) => attempt(() => readdirSync(path)) ?? [];
/** @param {string} name */
const stemOf = (name) => name.replace(/(?<=.)\.[^.]*$/, '');
/** @param {string} path */
const isInstalled = (path) => /[\\/]node_modules[\\/]/.test(path) || path.startsWith(OWN_FOLDER);

/** Ways to look at a path. Each gives a text that changes when that aspect of the path does. */
const VIEWS = {
  /** @param {string} path */
  stamp(path) {
    const stat = statOf(path);
    return stat ? `${stat.ino} ${stat.size} ${stat.mtimeMs} ${stat.ctimeMs}` : '';
  },
  /** @param {string} path */
  text: (path) => attempt(() => readFileSync(path, 'latin1')),
  /** @param {string} path */
  kind: (path) => String(statOf(path)?.isDirectory()),
  /** @param {string} path */
  entries: (path) => namesIn(path).sort().join('/'),
  /** What an import without the extension could find instead. @param {string} path */
  namesakes: (path) =>
    namesIn(dirname(path))
      .filter((name) => stemOf(name) === stemOf(basename(path)) && !name.endsWith('~'))
      .sort()
      .join('/'),
};

/** @typedef {keyof typeof VIEWS} View */

/** @type {Map<View, Map<string, string | undefined>>} */
const seen = new Map(Object.keys(VIEWS).map((view) => [/** @type {View} */ (view), new Map()]));
/** @type {Set<string>} */
const modules = new Set();

/** @param {View} view */
const seenIn = (view) => /** @type {Map<string, string | undefined>} */ (seen.get(view));

/** The first sight counts. Returns whether this is it. @param {View} view @param {string} path */
function note(view, path) {
  if (seenIn(view).has(path) || SCRATCH.test(path)) return false;
  seenIn(view).set(
    path,
    unobserved(() => VIEWS[view](path)),
  );
  return true;
}

/** @param {string} path */
function noteFile(path) {
  if (!note('stamp', path)) return;
  const [, , , changedMs] = String(seenIn('stamp').get(path)).split(' ');
  if (Number(changedMs) > Date.now() - TICK_MS) note('text', path);
}

/** For a file that was found by an import's rules. @param {string} path */
function noteNamesakes(path) {
  if (isInstalled(path)) return;
  note('namesakes', path);
  if (stemOf(basename(path)) === 'index') note('namesakes', dirname(path));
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
  if (seenIn('stamp').has(path)) return;
  noteModule(path);
  if (mayBeLater(statOf(path)?.ctimeMs ?? Date.now(), sinceMs))
    seenIn('stamp').set(path, 'unknown');
}

/** Node reads these by itself, and package managers write them. @param {string} folder */
function noteSurroundings(folder) {
  const marks = ['.package-lock.json', '.modules.yaml', '.yarn-state.yml', '.yarn-integrity'];
  for (const name of ['package.json', 'tsconfig.json']) noteFile(join(folder, name));
  for (const name of marks) noteFile(join(folder, 'node_modules', name));
  if (dirname(folder) !== folder) noteSurroundings(dirname(folder));
}

/** @param {(path: string, caller: import('../record/owners.cjs').Caller) => boolean} matters */
function recordInputs(matters) {
  /** @type {import('../record/files.cjs').Listener} */
  const onUse = (use, path, { name, caller }) => {
    // The loader asks about a module's path as it was found, so a link that is moved shows.
    const mayLoad = /^(readFile|realpath)/.test(name);
    if (WRITES.test(name) || ['written', 'created', 'linked'].includes(use)) return;
    if (mayLoad && path.startsWith(OWN_FOLDER) && !path.endsWith('probe.mjs')) return;
    if (/^open(Sync)?$/.test(name) && (use !== 'read' || caller.isModuleLoader)) return;
    if (mayLoad && caller.isModuleLoader) noteModule(path);
    else if (!matters(path, caller)) return;
    else if (use === 'listed') note('entries', path);
    else if (use === 'probed' || /^l?stat/.test(name)) note('kind', path);
    else noteFile(path);
  };
  observeAll(() => {
    onFileUse(onUse);
    observePromises();
  });
  noteSurroundings(process.cwd());
  note('stamp', process.execPath);
}

/** Not every version of Node need read its modules where they can be seen. */
async function seesImports() {
  await import('./probe.mjs');
  return modules.has(join(__dirname, 'probe.mjs'));
}

/** @param {string} folder */
function forgetInside(folder) {
  const prefix = join(folder, '/');
  for (const paths of seen.values()) {
    for (const path of paths.keys())
      if (`${path}${prefix.at(-1)}`.startsWith(prefix)) paths.delete(path);
  }
}

/**
 * A path that is no longer as it was seen, if there is one.
 * @param {string} [reread] a file that the framework is about to read anew
 */
function changedInput(reread) {
  if (reread && !modules.has(reread) && seenIn('stamp').delete(reread)) {
    seenIn('text').delete(reread);
    noteFile(reread);
  }
  return unobserved(() => {
    for (const [view, paths] of seen) {
      for (const [path, old] of paths) if (VIEWS[view](path) !== old) return path;
    }
    for (const path of seenIn('text').keys()) {
      if (Number(statOf(path)?.ctimeMs) < Date.now() - 2 * TICK_MS) seenIn('text').delete(path);
    }
    return undefined;
  });
}

module.exports = {
  changedInput,
  forgetInside,
  isInstalled,
  /** Every module that the process has loaded, in order. @type {ReadonlySet<string>} */
  modules,
  noteModuleAfterwards,
  noteNamesakes,
  recordInputs,
  seesImports,
};
