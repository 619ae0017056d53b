// What decides where the imports of transformed modules lead, and how their compilers are set.
// Vite keeps some of that for as long as its server lives.
const { dirname, relative } = require('node:path');
const { isInstalled } = require('../warm/inputs.cjs');
const { Sightings } = require('../warm/sightings.cjs');
const { graphOf } = require('./module-graph.cjs');
const { settingsIn } = require('./settings.cjs');

/** @type {[import('../record/recording.cjs').List, import('../warm/sightings.cjs').View][]} */
const VIEW_OF_LIST = [
  ['modules', 'stamp'],
  ['read', 'stamp'],
  ['probed', 'kind'],
  ['listed', 'entries'],
];

/**
 * Returns the paths that it has noted.
 * @param {InstanceType<typeof Sightings>} sightings
 * @param {import('../record/owners.cjs').Recording} recording @param {number} sinceMs when that began
 */
function noteInputs(sightings, recording, sinceMs) {
  return VIEW_OF_LIST.flatMap(([list, view]) => {
    const paths = [...recording.names(list)].filter(
      (path) => list === 'read' || !isInstalled(path),
    );
    for (const path of paths) sightings.note(view, path, sinceMs);
    return paths;
  });
}

/** @param {string} folder @param {string} path */
const holds = (folder, path) => !relative(folder, path).startsWith('..');

class Surroundings {
  #sightings = new Sightings();
  /** @type {Set<string>} */
  #folders = new Set();
  /** Imports by name, once for each folder. @type {Map<string, () => Promise<string | false>>} */
  #checks = new Map();

  /** @param {string} file @param {string} root @param {number} [sinceMs] */
  addFolders(file, root, sinceMs) {
    let isListed = true;
    for (let folder = dirname(file); !this.#folders.has(folder); folder = dirname(folder)) {
      if (folder.endsWith('node_modules')) return;
      if (isListed) this.#folders.add(folder);
      if (isListed) this.#sightings.note('candidates', folder, sinceMs);
      const { texts, isTop } = settingsIn(folder);
      for (const path of texts.keys()) this.#sightings.note('stamp', path, sinceMs);
      if (isTop) return;
      isListed &&= !holds(folder, root);
    }
  }

  /** @param {string} project @param {any} environment Vite's @param {string} id @param {number} sinceMs */
  addImports(project, environment, id, sinceMs) {
    const { name, imported, imports, resolving } = graphOf(environment).moduleOf(id);
    for (const target of imported)
      if (target.isFile) this.addFolders(target.name, environment.config.root, sinceMs);
    noteInputs(this.#sightings, resolving.flatten(), sinceMs);
    for (const [specifier, found] of imports) {
      if (specifier.startsWith('.') || specifier.startsWith('node:')) continue;
      this.#checks.set(
        `${project}\0${environment.name}\0${dirname(name)}\0${specifier}`,
        async () => {
          const now = await environment.pluginContainer.resolveId(specifier, id).catch(() => {});
          return now?.id !== found && `the target of ${specifier}`;
        },
      );
    }
  }

  /** Names something that has changed, if anything has. */
  async change() {
    const [path] = this.#sightings.changes();
    if (path) return path;
    return (await Promise.all([...this.#checks.values()].map((check) => check()))).find(Boolean);
  }
}

module.exports = { noteInputs, Surroundings };
