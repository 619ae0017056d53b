// Applies the picks where Bun's name filter lets more tests through, as it does with twins. The
// others are declared as skipped, so that neither they nor their hooks run.
const api = require(String('bun:test'));
const { isUpdate } = require('./command.cjs');

/**
 * @typedef {import('./declarations.cjs').Place} Place
 * @typedef {import('../shared/request.cjs').Declared} Declared
 * @typedef {import('../shared/request.cjs').Pick} Pick
 * @typedef {InstanceType<typeof import('../shared/request.cjs').FileSelection>} FileSelection
 */

/** @type {import('../shared/request.cjs').Request} */
const request = require(String(process.env.JTR_REQUEST));
const snapshotGuard = isUpdate ? require('./snapshot-guard.cjs') : undefined;
/** @type {WeakMap<Place, Declared>} */
const declarations = new WeakMap();
/** @type {WeakMap<Place, boolean>} by suite: whether all its tests so far are left out */
const skipsAll = new WeakMap();
/** @type {{ path: string, picks?: Pick[], selection?: FileSelection, pickedNames: Set<string> } | undefined} */
let file;

/** Bun names a test's snapshots after this. @param {string[]} titles */
const fullNameOf = (titles) => titles.filter(Boolean).join(' ');

/** Whether a picked test, which may come later, can have this name. @param {string} name */
const mayShareName = (name) =>
  (file?.selection?.request?.picks ?? []).some(
    ({ titles }) =>
      titles.some((pieces) => pieces.length > 1) || name.startsWith(fullNameOf(titles.flat())),
  );

/** @param {Pick} pick */
const isPlain = ({ titles, twin, within }) =>
  !twin && !within && titles.every((pieces) => pieces.length === 1);

/** Loading FileSelection doubles Bun's start, so picks that are only titles do without. @param {string} path */
function openFile(path) {
  const picks = request.files.find((file) => file.path === path)?.picks;
  const pickedNames = new Set();
  if (picks?.every(isPlain) && !request.pattern && !isUpdate) return { path, picks, pickedNames };
  const { FileSelection } = require('../shared/request.cjs');
  return { path, selection: new FileSelection(path), pickedNames };
}

/** @param {Place} place @param {Declared | undefined} parent @param {Pick[]} picks */
function declarePlainly({ title, isSuite, twins }, parent, picks) {
  const titles = [...(parent?.titles ?? []), title];
  const fits = (/** @type {Pick} */ pick) =>
    pick.suite === isSuite &&
    (pick.twin === undefined || twins.count === 1) &&
    pick.titles.length === titles.length &&
    pick.titles.every(([known], n) => known === titles[n]);
  return /** @type {Declared} */ ({ titles, isPicked: parent?.isPicked || picks.some(fits) });
}

/** Call it for every test and suite, in the order of their declaration. @param {Place} place @param {string} path */
exports.judge = (place, path) => {
  if (file?.path !== path) file = openFile(path);
  const parent = place.parent && declarations.get(place.parent);
  const declared =
    file.selection?.declare({ ...place, parent }) ??
    declarePlainly(place, parent, file.picks ?? []);
  declarations.set(place, declared);
  if (place.isSuite) return {};
  // An update must not rewrite such a twin's snapshots, so it runs as a stand-in instead.
  if (isUpdate && declared.isEarlierTwin) declared.isPicked = false;
  const { isPicked, titles } = declared;
  if (isPicked) file.pickedNames.add(fullNameOf(titles));
  const skips = !isPicked && !(isUpdate && mayShareName(fullNameOf(titles)));
  snapshotGuard?.noteTest(!isPicked && !skips);
  for (let around = place.parent; around; around = around.parent)
    skipsAll.set(around, skips && skipsAll.get(around) !== false);
  return { isPicked, skips };
};

/**
 * Whether the test's body is to run. In an update, a test with the name of a picked one runs as a
 * stand-in, which shared/snapshot-merge.cjs explains.
 * @param {Place} place
 */
exports.admit = (place) => {
  const { isPicked, titles } = /** @type {Declared} */ (declarations.get(place));
  snapshotGuard?.setStandIn(!isPicked);
  return isPicked || file?.pickedNames.has(fullNameOf(titles));
};

/** Bun runs these hooks even in a suite whose tests are all skipped. @param {() => Place | undefined} currentSuite */
exports.muteIdleHooks = (currentSuite) => {
  for (const name of ['beforeAll', 'afterAll']) {
    const register = api[name];
    api[name] = (/** @type {unknown} */ hook, /** @type {unknown[]} */ ...rest) => {
      const suite = currentSuite();
      if (typeof hook !== 'function' || !suite) return register(hook, ...rest);
      /** @param {(() => void)[]} args Bun passes `done` if the hook has a parameter */
      const mutable = (...args) => (skipsAll.get(suite) ? args[0]?.() : hook(...args));
      return register(Object.defineProperty(mutable, 'length', { value: hook.length }), ...rest);
    };
  }
};
