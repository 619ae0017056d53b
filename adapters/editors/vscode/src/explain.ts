// Shows `jtr explain` for the open file, as a read-only document.
import * as vscode from 'vscode';
import type { Server } from './server';
import { activeEditor } from './targets';

const SCHEME = 'jtr-explain';

export function registerExplain(server: Server): vscode.Disposable {
  let serial = 0;
  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: async ({ query }) =>
        (await server.request('jtr/explain', { uri: query })).text,
    }),
    vscode.commands.registerCommand('jtr.explain', async () => {
      const file = activeEditor()?.document.uri;
      if (!file) return;
      // VS Code keeps the text of a URI that it has seen.
      const fragment = `${++serial}`;
      const uri = vscode.Uri.from({
        scheme: SCHEME,
        path: `${file.path}.txt`,
        query: `${file}`,
        fragment,
      });
      await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.Beside });
    }),
  );
}
