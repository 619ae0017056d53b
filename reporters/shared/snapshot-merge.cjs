// Bun, Deno and node:test rewrite a snapshot file with only the entries of the tests that ran. This
// puts those entries into the stored text instead, and leaves every other byte as it is.
const { chmodSync, existsSync, realpathSync, renameSync, statSync } = require('node:fs');
const { writeFileSync } = require('node:fs');

/**
 * What a stand-in records in place of its values. A stand-in is a test that was not picked, and runs
 * only because tests with the same name number their snapshots in one series.
 */
const PLACEHOLDER = 'jtr: the snapshot of a test that was not picked';
/** The same for an inline snapshot, which takes a number but has no entry. */
const INLINE_PLACEHOLDER = `${PLACEHOLDER}, inline`;

/**
 * @typedef {object} Entry
 * @property {string} key the name and the number
 * @property {string} name
 * @property {number} number
 * @property {string} text the whole statement
 * @property {number} start
 */

/** @type {Record<string, string>} */
const ESCAPES = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** The value of a string literal's contents. @param {string} source */
const cook = (source) =>
  source
    .replaceAll('\r\n', '\n')
    .replace(/\\(?:x(\w{2})|u(\w{4})|u\{(\w+)\}|(.))/gs, (_, byte, unit, point, character) =>
      character
        ? (ESCAPES[character] ?? character)
        : String.fromCodePoint(Number.parseInt(byte ?? unit ?? point, 16)),
    );

/** A loop, because a regex can give up on megabytes. @param {string} text @param {number} start */
function endOfLiteral(text, start) {
  if (!'`"\''.includes(text[start])) return -1;
  for (let at = start + 1; at < text.length; at += text[at] === '\\' ? 2 : 1)
    if (text[at] === text[start]) return at + 1;
  return -1;
}

/** @param {string} text */
function readEntries(text) {
  /** @type {Entry[]} */
  const entries = [];
  const opening = /(?<=^\uFEFF?)(?:exports|snapshot)\[/gm;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const keyEnd = endOfLiteral(text, opening.lastIndex);
    const assignment = keyEnd > 0 && /^\]\s*=\s*/.exec(text.slice(keyEnd, keyEnd + 80));
    const valueEnd = assignment ? endOfLiteral(text, keyEnd + assignment[0].length) : -1;
    if (valueEnd < 0) continue;
    const key = cook(text.slice(opening.lastIndex + 1, keyEnd - 1));
    const space = key.lastIndexOf(' ');
    opening.lastIndex = valueEnd + Number(text[valueEnd] === ';');
    entries.push({
      key,
      name: key.slice(0, space),
      number: Number(key.slice(space + 1)),
      text: text.slice(match.index, opening.lastIndex),
      start: match.index,
    });
  }
  return entries;
}

/** @param {string} text @param {Entry[]} entries its own @param {(entry: Entry) => string} replace */
function replaceEntries(text, entries, replace) {
  let result = '';
  let at = 0;
  for (const entry of entries) {
    result += text.slice(at, entry.start) + replace(entry);
    at = entry.start + entry.text.length;
  }
  return result + text.slice(at);
}

/** @param {Entry} entry */
const isPlaceholder = (entry) => entry.text.includes(PLACEHOLDER);

/**
 * The names whose entries cannot be told apart: the length of the series has changed, and a stand-in
 * comes after a picked test or has failed.
 * @param {Entry[]} stored @param {Entry[]} fresh @param {string[]} failedStandIns
 */
function findConflicts(stored, fresh, failedStandIns) {
  const storedLengths = new Map(stored.map(({ name, number }) => [name, number]));
  for (const { name, number } of stored)
    if (number > Number(storedLengths.get(name))) storedLengths.set(name, number);
  const picked = new Set(fresh.filter((entry) => !isPlaceholder(entry)).map(({ name }) => name));
  /** @type {Map<string, Entry>} */
  const lasts = new Map();
  for (const entry of fresh)
    if (entry.number > (lasts.get(entry.name)?.number ?? 0)) lasts.set(entry.name, entry);
  return [...lasts.values()]
    .filter(
      ({ name, number }) => picked.has(name) && (storedLengths.get(name) ?? number) !== number,
    )
    .filter(
      (last) =>
        isPlaceholder(last) ||
        failedStandIns.some((name) => last.name === name || last.name.startsWith(`${name}: `)),
    )
    .map(({ name }) => name);
}

/** @param {string} name */
const describeConflict = (name) =>
  `The snapshots of "${name}" were not updated: tests with this name number theirs in one series, ` +
  'and jtr cannot tell which are whose. Update these tests together, or give them different names.';

/**
 * @param {string} stored the file before the run; empty if there was none
 * @param {string} fresh what the framework wrote
 * @param {{ failedStandIns?: string[], mayChange?: (name: string) => boolean }} options
 * @returns {{ text: string, errors: string[] }}
 */
function mergeSnapshots(stored, fresh, { failedStandIns = [], mayChange = () => true } = {}) {
  const storedEntries = readEntries(stored);
  const all = readEntries(fresh);
  const header = replaceEntries(fresh, all, () => '').trim();
  if (!/^(\/\/.*|export const snapshot = \{\};)?$/.test(header)) {
    const error =
      'jtr does not know the format of these snapshots, so it left them as they were. ' +
      'Update the whole file instead.';
    return { text: stored, errors: [error] };
  }
  const taken = all.filter((entry) => !entry.text.includes(INLINE_PLACEHOLDER));
  const conflicts = findConflicts(storedEntries, taken, failedStandIns);
  const lineEnd = /\r?\n/.exec(stored)?.[0] ?? '\n';
  const updates = new Map(
    taken
      .filter((entry) => !isPlaceholder(entry) && !conflicts.includes(entry.name))
      .filter((entry) => mayChange(entry.name))
      .map((entry) => [entry.key, entry.text.replaceAll('\n', lineEnd)]),
  );
  let text = replaceEntries(stored, storedEntries, (entry) => updates.get(entry.key) ?? entry.text);
  for (const { key } of storedEntries) updates.delete(key);
  if (updates.size > 0 && !text.trim()) text = header;
  if (updates.size > 0 && text && !text.endsWith('\n')) text += lineEnd;
  for (const added of updates.values()) text += `${text && lineEnd}${added}${lineEnd}`;
  return { text, errors: conflicts.map(describeConflict) };
}

/** Replaces a file in one step, so that a crash cannot leave half of it. @param {string} path @param {string} text */
function saveSnapshots(path, text) {
  const isNew = !existsSync(path);
  const target = isNew ? path : realpathSync(path);
  const temporary = `${target}.${process.pid}.tmp`;
  writeFileSync(temporary, text);
  if (!isNew) chmodSync(temporary, statSync(target).mode);
  renameSync(temporary, target);
}

module.exports = {
  INLINE_PLACEHOLDER,
  PLACEHOLDER,
  describeConflict,
  mergeSnapshots,
  readEntries,
  saveSnapshots,
};
