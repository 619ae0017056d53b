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
  showNotice('Open a test file first.');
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
