// What a step of a plan can check: the shape of what is expected, how the window is read, and
// whether the two agree.
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { rowsAt } from '../lib/workbench.mjs';
import { line, text } from './actions.mjs';

const STATES = ['unset', 'queued', 'running', 'passed', 'failed', 'errored', 'skipped', 'absent'];

export const notEmpty = (schema) =>
  schema.refine((value) => Object.keys(value).length > 0, 'This checks nothing');

const check = (schema, observe, agree = isDeepStrictEqual) => ({ schema, observe, agree });

const texts = notEmpty(z.array(text));
const hasAll = (parts, seen) => parts.every((part) => seen.includes(part));
const eachHas = (parts, seen) =>
  parts.length === seen.length && parts.every((part, index) => seen[index].includes(part));

async function treeStates(workbench, expected) {
  const tree = await workbench.testTree();
  const stateOf = (path) => rowsAt(tree, path).map(({ state }) => state);
  return Object.fromEntries(
    Object.keys(expected).map((path) => [path, stateOf(path).join(' and ') || 'absent']),
  );
}

async function staleRows(workbench, expected) {
  const tree = await workbench.testTree();
  return Object.fromEntries(
    Object.keys(expected).map((path) => [path, rowsAt(tree, path)[0]?.isStale]),
  );
}

const editorParts = {
  file: check(
    text,
    (workbench) => workbench.activeFile(),
    (path, uri) => Boolean(uri?.endsWith(`/${path}`)),
  ),
  text: check(texts, (workbench) => workbench.editorText(), hasAll),
  unsaved: check(z.boolean(), (workbench) => workbench.isUnsaved()),
  lenses: check(z.strictObject({ line, titles: z.array(text) }), async (workbench, expected) => {
    const lenses = (await workbench.lenses()).filter((lens) => lens.line === expected.line);
    return { line: expected.line, titles: lenses.map(({ title }) => title) };
  }),
  message: check(
    z.strictObject({ line, text }),
    (workbench) => workbench.inlineMessages(),
    (expected, all) =>
      all.some((one) => one.line === expected.line && one.text.includes(expected.text)),
  ),
  diff: check(z.strictObject({ expected: text, actual: text }), (workbench) => workbench.diff()),
  marks: check(
    z.partialRecord(z.enum(['covered', 'uncovered', 'stale']), z.array(line)),
    (workbench) => workbench.coverageMarks(),
  ),
  covered: check(z.array(line), (workbench) => workbench.coveredLines()),
  breakpoints: check(z.array(line), (workbench) => workbench.breakpointLines()),
  pausedAt: check(line, (workbench) => workbench.pausedLine()),
};

const windowParts = {
  tree: check(notEmpty(z.record(text, z.enum(STATES))), treeStates),
  stale: check(notEmpty(z.record(text, z.boolean())), staleRows),
  running: check(z.boolean(), (workbench) => workbench.isRunning()),
  status: check(z.string(), (workbench) => workbench.watchStatus()),
  debugging: check(z.boolean(), (workbench) => workbench.isDebugging()),
  terminal: check(texts, (workbench) => workbench.terminalText(), hasAll),
  problems: check(z.array(text), (workbench) => workbench.problems(), eachHas),
  notifications: check(z.array(text), (workbench) => workbench.notifications(), eachHas),
  variables: check(texts, (workbench) => workbench.variables(), hasAll),
};

/** The fields of a schema in which each entry of the table may appear. */
export const optionalFields = (table) =>
  Object.fromEntries(Object.entries(table).map(([name, { schema }]) => [name, schema.optional()]));

export const checksSchema = notEmpty(
  z.strictObject({
    ...optionalFields(windowParts),
    editor: notEmpty(z.strictObject(optionalFields(editorParts))).optional(),
  }),
);

/** A step's checks in the order written, each with its `name` and what is `expected`. */
export function checksOf(step) {
  const listOf = (table, prefix) => (entry) => {
    const [name, expected] = entry;
    if (name === 'editor') return Object.entries(expected).flatMap(listOf(editorParts, 'editor.'));
    return { ...table[name], name: prefix + name, expected };
  };
  return Object.entries(step.check ?? {}).flatMap(listOf(windowParts, ''));
}
