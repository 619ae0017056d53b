// What the user points at: a lens, the cursor, the open file, or files in the explorer.
import * as vscode from 'vscode';
import { toLabel } from './convert';
import { showNotice } from './log';
import type { Selection, Target } from './protocol';
import type { Server } from './server';

/** Undefined when there is nothing to run. */
export type Picked = Selection | undefined;

export function activeEditor(): vscode.TextEditor | undefined {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.uri.scheme === 'file') return editor;
  showNotice('Open a test file or a source file first.');
  return undefined;
}

/** The lens of a table or a loop asks which row is meant. */
export async function fromLens(...targets: Target[]): Promise<Picked> {
  const [target] = targets;
  if (!target) return {};
  const { uri, ids, titles } = target;
  if (targets.length > 1 || !ids || !titles) return { include: targets };
  const rows = titles.map((title, row) => ({
    label: toLabel(title),
    ids: ids.slice(row, row + 1),
  }));
  const choice = await vscode.window.showQuickPick(
    [{ label: `All ${ids.length} rows`, ids }, ...rows],
    {
      placeHolder: 'Pick a row',
    },
  );
  return choice && { include: [{ uri, ids: choice.ids }] };
}

/** Outside any test, the cursor stands for its file. */
export async function fromCursor(server: Server): Promise<Picked> {
  const editor = activeEditor();
  if (!editor) return undefined;
  const uri = editor.document.uri.toString();
  const { line, character } = editor.selection.active;
  const nodes = await server.request('jtr/testsAt', { uri, position: { line, character } });
  return { include: [{ uri, ids: nodes.length > 0 ? nodes.map(({ id }) => id) : undefined }] };
}

/** A menu passes the clicked resource, and the explorer's also all that are selected. */
export function fromResources(clicked?: unknown, selected?: unknown): Picked {
  const given = [selected, clicked].flat().filter((value) => value instanceof vscode.Uri);
  const uris = given.length > 0 ? given : [activeEditor()?.document.uri ?? []].flat();
  const include = [...new Set(uris.map(String))].map((uri) => ({ uri }));
  return include.length > 0 ? { include } : undefined;
}

/** A file with such a name is meant as a test, so the server should say why it does not run. */
const NAMED_AS_TEST = /[._](test|spec)\.\w+$/;

async function kindOf(server: Server, { uri, ids }: Target) {
  if (ids || NAMED_AS_TEST.test(uri)) return 'test';
  const stat = await vscode.workspace.fs.stat(vscode.Uri.parse(uri)).then(undefined, () => {});
  if (!stat || !(stat.type & vscode.FileType.File)) return 'other';
  const file = await server.request('jtr/file', { uri }).catch(() => undefined);
  return file === null ? 'source' : 'test';
}

/** A source file stands for the tests that it affects. A test file picked with it affects itself. */
export async function throughSources(server: Server, picked: Picked): Promise<Picked> {
  const targets = picked?.include ?? [];
  const kinds = await Promise.all(targets.map((target) => kindOf(server, target)));
  if (!kinds.includes('source') || kinds.includes('other')) return picked;
  return { related: targets.map(({ uri }) => uri) };
}
