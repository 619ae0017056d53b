// What a worker that started early has loaded, as waiting.cjs lists it.
const { existsSync, lstatSync, readFileSync, rmSync } = require('node:fs');
const { basename, dirname, join } = require('node:path');

// The coarsest clock of a file system. A file this young could change and keep its times.
const TICK_MS = 2000;
const FINE_TICK_MS = 20;
// Package managers write these into node_modules.
const INSTALL_MARKS = ['.package-lock.json', '.modules.yaml', '.yarn-state.yml', '.yarn-integrity'];

/** @param {number} changedMs a file's @param {number} sinceMs */
const mayBeLater = (changedMs, sinceMs) =>
  changedMs > sinceMs - (changedMs % 1000 === 0 ? TICK_MS : FINE_TICK_MS);

/** @param {number | string | undefined} worker */
const listOf = (worker) => `${process.env.JTR_REQUEST}.${worker}.loads`;

/**
 * With a module come the folders of its package, where a new file can take its place, and their
 * manifests. Tools write to node_modules itself.
 * @param {string[]} files
 */
function withSurroundings(files) {
  const paths = new Set(files);
  for (const file of files) {
    let folder = dirname(file);
    while (/[\\/]node_modules[\\/]/.test(folder) && !paths.has(folder)) {
      if (basename(folder) === 'node_modules') break;
      paths.add(folder).add(join(folder, 'package.json'));
      folder = dirname(folder);
    }
  }
  return paths;
}

/**
 * One of those paths that has changed since the worker started, if any has. Removes the list.
 * @param {number | string | undefined} worker @param {number} startMs
 */
function changedLoad(worker, startMs) {
  const list = listOf(worker);
  const files = existsSync(list) ? readFileSync(list, 'utf8').split('\0').slice(0, -1) : [];
  rmSync(list, { force: true });
  const loaded = new Set(files);
  for (const path of withSurroundings(files)) {
    try {
      const stat = lstatSync(path, { throwIfNoEntry: false });
      // Its folder shows that an installed file is gone.
      if (stat ? mayBeLater(stat.ctimeMs, startMs) : loaded.has(path) && !existsSync(dirname(path)))
        return path;
    } catch {
      return path;
    }
  }
  return undefined;
}

module.exports = { changedLoad, INSTALL_MARKS, listOf, mayBeLater, TICK_MS, withSurroundings };
