// Keeps the context key that the editor's menu and the user's key bindings can ask for.
import * as vscode from 'vscode';
import type { Server } from './server';

export function trackTestFile(server: Server): vscode.Disposable {
  const update = async () => {
    const uri = vscode.window.activeTextEditor?.document.uri;
    const file =
      uri?.scheme === 'file' &&
      (await server.request('jtr/file', { uri: `${uri}` }).catch(() => null));
    if (uri !== vscode.window.activeTextEditor?.document.uri) return;
    await vscode.commands.executeCommand('setContext', 'jtr.isTestFile', Boolean(file));
  };
  return vscode.Disposable.from(
    server.onDidStart(update),
    vscode.window.onDidChangeActiveTextEditor(update),
    vscode.workspace.onDidSaveTextDocument(update),
  );
}
