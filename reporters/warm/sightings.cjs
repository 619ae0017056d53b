// How paths looked when they were used, to tell later which of them have changed.
const fs = require('node:fs');
const { basename, dirname, join } = require('node:path');
const { unobserved } = require('../record/calls.cjs');
const { mayBeLater, TICK_MS } = require('./early-loads.cjs');

const { readdirSync, readFileSync, readlinkSync, realpathSync, statSync } = fs;
const SCRATCH = /[\\/]node_modules[\\/]\.(cache|vite[^\\/]*)($|[\\/])|\.timestamp-|^\/(proc|dev)\//;
const OF_EDITOR = /~$|^\.#|^\..*\.sw.$/;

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
  /** @param {string} path */
  target: (path) => attempt(() => realpathSync.native(path)),
  /** What imports can find in a folder. @param {string} path */
  candidates: (path) =>
    (attempt(() => readdirSync(path, { withFileTypes: true })) ?? [])
      .filter(({ name }) => !OF_EDITOR.test(name) && !SCRATCH.test(name))
      .map((entry) => {
        const target =
          entry.isSymbolicLink() && attempt(() => readlinkSync(join(path, entry.name)));
        return `${entry.name}\0${target || entry.isDirectory()}`;
      })
      .sort()
      .join('\0'),
  /** What an import without the extension could find instead. @param {string} path */
  namesakes: (path) =>
    namesIn(dirname(path))
      .filter((name) => stemOf(name) === stemOf(basename(path)) && !name.endsWith('~'))
      .sort()
      .join('/'),
};

/** @typedef {keyof typeof VIEWS} View */

class Sightings {
  /** @type {Map<View, Map<string, string | undefined>>} */
  #seen = new Map();
  #firstMs = Date.now();

  /** @param {View} view */
  #in(view) {
    const paths = this.#seen.get(view) ?? new Map();
    this.#seen.set(view, paths);
    return paths;
  }

  /**
   * The first sight counts. Returns whether this is it.
   * @param {View} view @param {string} path
   * @param {number} [sinceMs] for a path that was used earlier, at some time since then
   */
  note(view, path, sinceMs) {
    if (this.#in(view).has(path) || SCRATCH.test(path)) return false;
    unobserved(() => {
      this.#in(view).set(path, VIEWS[view](path));
      const stat = (sinceMs || view === 'stamp') && statOf(path);
      if (!stat) return;
      if (view === 'stamp' && stat.ctimeMs > Date.now() - TICK_MS) this.note('text', path);
      const mayDiffer = view !== 'kind' || !stat.isDirectory();
      if (sinceMs && mayDiffer && mayBeLater(stat.ctimeMs, sinceMs))
        this.#in(view).set(path, 'unknown');
    });
    return true;
  }

  /** @param {string} path @param {View[]} [views] */
  has(path, views = [...this.#seen.keys()]) {
    return views.some((view) => this.#in(view).has(path));
  }

  /** @param {string} path @param {View[]} [views] */
  forget(path, views = [...this.#seen.keys()]) {
    return views.filter((view) => this.#in(view).delete(path)).length > 0;
  }

  /** @param {string} folder */
  forgetInside(folder) {
    const prefix = join(folder, '/');
    for (const paths of this.#seen.values()) {
      for (const path of paths.keys())
        if (`${path}${prefix.at(-1)}`.startsWith(prefix)) paths.delete(path);
    }
  }

  /** @param {string} path */
  hasChanged(path) {
    return unobserved(() =>
      [...this.#seen].some(
        ([view, paths]) => paths.has(path) && VIEWS[view](path) !== paths.get(path),
      ),
    );
  }

  /** The file's stamp as it was seen, unless it was too young to tell a change by. @param {string} path */
  stampOf(path) {
    const stamp = this.#in('stamp').get(path);
    return stamp && !mayBeLater(Number(stamp.split(' ')[3]), this.#firstMs) ? stamp : undefined;
  }

  /** The paths that are no longer as they were seen. */
  changes() {
    return unobserved(() => {
      /** @type {Set<string>} */
      const changed = new Set();
      for (const [view, paths] of this.#seen) {
        for (const [path, old] of paths) if (VIEWS[view](path) !== old) changed.add(path);
      }
      for (const path of this.#in('text').keys()) {
        const isOld = Number(statOf(path)?.ctimeMs) < Date.now() - 2 * TICK_MS;
        if (isOld && !changed.has(path)) this.#in('text').delete(path);
      }
      return [...changed];
    });
  }
}

module.exports = { Sightings, stampOf: VIEWS.stamp, stemOf };
