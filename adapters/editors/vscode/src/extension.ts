import type * as vscode from 'vscode';
import { registerCommands } from './commands';
import { CoverageGutter } from './coverage-gutter';
import { registerExplain } from './explain';
import { Launcher } from './launcher';
import { Server } from './server';
import { trackTestFile } from './test-file-context';

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext) {
  server = new Server(context.extensionUri);
  void server.restart();
  const launcher = new Launcher(server, context.workspaceState);
  context.subscriptions.push(
    launcher,
    registerCommands(server, launcher),
    registerExplain(server),
    trackTestFile(server),
    new CoverageGutter(server, context.workspaceState),
  );
  // VS Code has no stable way for another extension, such as a test, to read a controller's items.
  return {
    get testController() {
      return launcher.explorer?.controller;
    },
    logUri: context.logUri,
  };
}

export const deactivate = () => server?.dispose();
