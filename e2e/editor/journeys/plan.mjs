// Reads a plan, and finds its mistakes without starting anything.
import { existsSync, readFileSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import { LineCounter, parseDocument } from 'yaml';
import { z } from 'zod';
import { repository } from '../../lib/tools.mjs';
import { actions, actionsOf, text } from './actions.mjs';
import { checksSchema, optionalFields } from './checks.mjs';

const MANIFEST = join(repository, 'adapters/editors/vscode/package.json');
const NEEDS_OPEN_FILE = ['lens', 'type', 'save', 'breakpoint'];

export const workspaceFolder = (name) => join(repository, 'testdata', name);

function isKnownSetting(name) {
  if (!name.startsWith('jtr.')) return true;
  const { configuration } = JSON.parse(readFileSync(MANIFEST, 'utf8')).contributes;
  return [configuration].flat().some(({ properties }) => name in properties);
}

const isToolkit = (name) => existsSync(join(repository, 'e2e/toolkits', name));

const stepSchema = z
  .strictObject({ ...optionalFields(actions), check: checksSchema.optional() })
  .refine((step) => actionsOf(step).length === 1, {
    error: `A step has exactly one action: ${Object.keys(actions).join(', ')}`,
  });

const planSchema = z.strictObject({
  about: text,
  setup: z.strictObject({
    workspace: text.refine(
      (name) => existsSync(workspaceFolder(name)),
      'No such folder in testdata',
    ),
    toolkit: text.refine(isToolkit, 'No such folder in e2e/toolkits').optional(),
    files: z.record(text, z.string()).optional(),
    settings: z.record(text, z.unknown()).optional(),
  }),
  steps: z
    .array(stepSchema)
    .refine((steps) => steps.at(-1)?.check, 'The last step must check something'),
});

/** Mistakes that the shape of a plan does not show. */
function* mistakesOfSense({ setup: { workspace, files = {}, settings = {} }, steps }) {
  for (const name of Object.keys(settings).filter((name) => !isKnownSetting(name))) {
    yield { path: ['setup', 'settings', name], message: 'The extension has no such setting' };
  }
  for (const name of Object.keys(files)) {
    if (!isAbsolute(name) && !name.split('/').includes('..')) continue;
    yield { path: ['setup', 'files', name], message: 'This is outside the workspace' };
  }
  let isFileOpen = false;
  for (const [index, step] of steps.entries()) {
    const [action] = actionsOf(step);
    const path = ['steps', index, action];
    isFileOpen ||= action === 'open';
    if (NEEDS_OPEN_FILE.includes(action) && !isFileOpen) yield { path, message: 'No file is open' };
    if (
      step.open &&
      !files[step.open] &&
      !existsSync(join(workspaceFolder(workspace), step.open))
    ) {
      yield { path, message: 'The workspace has no such file' };
    }
  }
}

/** Returns `{ plan, mistakes }`; each mistake is a line that starts with its place in the file. */
export function parsePlan(path, source) {
  const lineCounter = new LineCounter();
  const document = parseDocument(source, { lineCounter, prettyErrors: false });
  const at = (offset) => `${path}:${lineCounter.linePos(offset).line}`;
  if (document.errors.length > 0) {
    return { mistakes: document.errors.map(({ pos, message }) => `${at(pos[0])}: ${message}`) };
  }
  const offsetOf = (keys) =>
    keys.length === 0 ? 0 : (document.getIn(keys, true)?.range?.[0] ?? offsetOf(keys.slice(0, -1)));
  const plan = document.toJS();
  const issues = planSchema.safeParse(plan).error?.issues ?? [...mistakesOfSense(plan)];
  const mistakes = issues.map(({ path: keys, keys: unknown = [], message }) => {
    const field = keys.findLast((key) => typeof key === 'string') ?? 'plan';
    return `${at(offsetOf([...keys, ...unknown.slice(0, 1)]))}: ${field}: ${message}`;
  });
  return { plan: { ...plan, name: basename(path, '.yaml') }, mistakes };
}

export const readPlan = (path) => parsePlan(path, readFileSync(join(repository, path), 'utf8'));
