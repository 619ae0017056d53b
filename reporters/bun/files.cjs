// Learns when Bun turns to a test file, and empties those that a search must leave out.
const { folders, leftOut, oddFiles } = require('./command.cjs');
const { tell } = require('./signals.cjs');

const bun = Reflect.get(globalThis, 'Bun');
const { stringify } = JSON;
// Only these, so that the plugin has no part in the project's other imports.
const TEST_FILES = [
  '[._](test|spec)\\.[cm]?[jt]sx?$',
  ...oddFiles.map(
    (path) => `^${path.replace(/\W/g, (sign) => (sign === '/' ? '.' : `\\${sign}`))}$`,
  ),
];

const [wanted, unwanted] = [new Set(folders), new Set(leftOut)];
/** @type {((path: string) => void)[]} */
const listeners = [];
let current = '';

/** @param {string} path @param {Set<string>} places */
function isInside(path, places) {
  let place = process.platform === 'win32' ? path.replaceAll('\\', '/') : path;
  while (!places.has(place) && !places.has(`${place}/`)) {
    if (!place.includes('/')) return false;
    place = place.slice(0, place.lastIndexOf('/'));
  }
  return true;
}

/** @param {string} path */
const mayRun = (path) => !folders || (isInside(path, wanted) && !isInside(path, unwanted));

/** The file that Bun is loading or running. */
function currentFile() {
  if (current !== bun.main) {
    current = bun.main;
    tell(mayRun(current) ? 'file' : 'leftOut', stringify(current));
  }
  return current;
}

currentFile();

// Resolving a test file is the one moment at which Bun has turned to it, and none of its code has run.
bun.plugin({
  name: 'jtr',
  /** @param {any} build */
  setup(build) {
    const filter = new RegExp(TEST_FILES.join('|'), 'i');
    build.onResolve({ filter }, (/** @type {{ path: string }} */ { path }) => {
      if (path !== currentFile()) return undefined;
      if (!mayRun(path)) return { path, namespace: 'jtr' };
      for (const listener of listeners) listener(path);
      return undefined;
    });
    if (folders) build.onLoad({ filter, namespace: 'jtr' }, () => ({ contents: '', loader: 'js' }));
  },
});

module.exports = {
  currentFile,
  /** @param {(path: string) => void} listener is called before each test file loads */
  beforeFile: (listener) => listeners.push(listener),
};
