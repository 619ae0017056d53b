// deno-coverage-ignore-file
// An update of @std/testing/snapshot writes only the snapshots of the tests that ran, when the file's
// worker unloads. Unless all of them did, this merges them into the stored ones.
import { basename, dirname, join } from 'node:path';

const deno = Reflect.get(globalThis, 'Deno');
const { readTextFileSync, writeTextFileSync } = deno;
const KEPT =
  'The snapshots of tests that did not run are kept, even if they are listed as removed.';
const HEADER = 'export const snapshot = {};';

/**
 * Tests are named by their titles, joined as in the keys of snapshots.
 * @typedef {object} Outcome
 * @property {boolean} isWhole every test of the file ran and passed
 * @property {string[]} leftOut
 * @property {string[]} unpickedParents they ran only for the sake of a step
 */

/** @param {string | URL} path */
function textOf(path) {
  try {
    return readTextFileSync(path);
  } catch (error) {
    if (error instanceof deno.errors.NotFound) return '';
    throw error;
  }
}

/**
 * @param {typeof import('../shared/snapshot-merge.cjs')} shared @param {string} stored @param {string} fresh
 * @param {Outcome} outcome
 */
function merge(shared, stored, fresh, { isWhole, leftOut, unpickedParents }) {
  if (isWhole) return { text: fresh, errors: [] };
  /** @type {Set<string>} */
  const conflicts = new Set();
  /** @param {string} name */
  function mayChange(name) {
    if (leftOut.some((other) => name === other || name.startsWith(`${other} > `)))
      conflicts.add(name);
    return !conflicts.has(name) && !unpickedParents.includes(name);
  }
  const { text, errors } = shared.mergeSnapshots(stored, fresh, { mayChange });
  return { text, errors: [...errors, ...[...conflicts].map(shared.describeConflict)] };
}

/**
 * @param {object} run
 * @param {import('./shared.mjs').Require} run.require
 * @param {ReturnType<typeof import('./hooks.mjs').declareDenoHooks>['snapshots']} run.hook
 * @param {string} run.file @param {() => Outcome} run.outcome @param {(frame: any) => void} run.send
 */
export function guardSnapshots({ require, hook, file, outcome, send }) {
  let hasMerged = false;
  let isUnloading = false;
  /** @param {string} stored @param {string} fresh */
  function mergedText(stored, fresh) {
    const { text, errors } = merge(require('./snapshot-merge.cjs'), stored, fresh, outcome());
    for (const message of errors) send({ type: 'error', error: { message } });
    if (text !== fresh && !hasMerged) send({ type: 'notice', text: KEPT });
    hasMerged = true;
    return text;
  }
  // An option of one assertion can ask for an update too, so this does not depend on a flag.
  hook.wrap(
    deno,
    'writeTextFileSync',
    (original) =>
      (/** @type {string} */ path, /** @type {unknown} */ text, /** @type {unknown} */ options) => {
        const isUpdate = isUnloading && typeof text === 'string' && text.startsWith(HEADER);
        return original(path, isUpdate ? mergedText(textOf(path), text) : text, options);
      },
  );
  const events = /** @type {EventTarget} */ (/** @type {unknown} */ (globalThis));
  events.addEventListener('unload', () => {
    isUnloading = true;
  });

  // The library has versions of its own. If one writes in another way, the usual file is mended.
  const usual = join(dirname(file), '__snapshots__', `${basename(file)}.snap`);
  const isAsked = deno.args.includes('--update') || deno.args.includes('-u');
  if (!isAsked || deno.permissions.querySync({ name: 'read', path: usual }).state !== 'granted')
    return;
  const stored = textOf(usual);
  const mend = () => {
    const written = textOf(usual);
    if (!hasMerged && written !== stored) writeTextFileSync(usual, mergedText(stored, written));
  };
  // Added this late, it comes after the library's listener.
  events.addEventListener('beforeunload', () => events.addEventListener('unload', mend));
}
