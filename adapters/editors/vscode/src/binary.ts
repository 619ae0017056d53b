// Which jtr to start.
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import * as vscode from 'vscode';
import { expandFolder, setting } from './settings';

export function binaryPath(extension: vscode.Uri): string {
  const { isTrusted, workspaceFolders } = vscode.workspace;
  // Even the user's own value can be relative, and so name a file of the workspace.
  const chosen = isTrusted ? setting('path') : '';
  if (!chosen) {
    const name = process.platform === 'win32' ? 'jtr.exe' : 'jtr';
    return vscode.Uri.joinPath(extension, 'bin', name).fsPath;
  }
  const folder = workspaceFolders?.[0];
  const path = expandFolder(chosen, folder).replace(/^~(?=[\\/])/, homedir);
  const isOnPath = !/[\\/]/.test(path);
  return isOnPath ? path : resolve(folder?.uri.fsPath ?? homedir(), path);
}
