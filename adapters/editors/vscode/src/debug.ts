// Hands the server's configurations to the debugger, one after another.
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { DebugOptions } from './jest-runner';
import { log, showProblems, showRemarks } from './log';
import type { Selection } from './protocol';
import type { Server } from './server';
import { debugOptions } from './settings';

// VS Code runs the command of such a variable in any string of a configuration, and has no escape.
const COMMAND_VARIABLE = /\$\{(command|input):[^}"]*\}?/;

/** What picks the tests and starts the framework is added to, never replaced. */
function withOptions(
  base: vscode.DebugConfiguration,
  options: DebugOptions,
): vscode.DebugConfiguration {
  const merged: vscode.DebugConfiguration = { ...base, ...options };
  if (options.args) merged.args = (base.args ?? []).concat(options.args);
  if (options.runtimeArgs) {
    // Options go before any file, but after a runtime's subcommand.
    const own: string[] = base.runtimeArgs ?? [];
    const at = own.length > 0 && !own[0]?.startsWith('-') ? 1 : 0;
    merged.runtimeArgs = [own.slice(0, at), options.runtimeArgs, own.slice(at)].flat();
  }
  if (options.env) {
    const added = Object(options.env).NODE_OPTIONS;
    merged.env = { ...base.env, ...options.env };
    if (added && base.env?.NODE_OPTIONS)
      merged.env.NODE_OPTIONS = `${base.env.NODE_OPTIONS} ${added}`;
  }
  return merged;
}

/** Waits for the session's end, and tells whether there was one. */
async function debugToEnd(
  folder: vscode.WorkspaceFolder | undefined,
  configuration: vscode.DebugConfiguration,
  token: vscode.CancellationToken,
): Promise<boolean> {
  const jtrLaunch = randomUUID();
  const isOurs = (session: vscode.DebugSession) =>
    !session.parentSession && session.configuration.jtrLaunch === jtrLaunch;
  const listeners: vscode.Disposable[] = [];
  const ended = new Promise<void>((resolve) => {
    listeners.push(
      vscode.debug.onDidTerminateDebugSession((session) => isOurs(session) && resolve()),
      vscode.debug.onDidStartDebugSession((session) => {
        if (isOurs(session))
          listeners.push(token.onCancellationRequested(() => vscode.debug.stopDebugging(session)));
      }),
    );
  });
  try {
    log.info(`Debugging ${configuration.name}`);
    const hasStarted = await vscode.debug.startDebugging(folder, { ...configuration, jtrLaunch });
    if (hasStarted) await ended;
    return hasStarted;
  } finally {
    vscode.Disposable.from(...listeners).dispose();
  }
}

export async function debugTests(
  server: Server,
  selection: Selection,
  token: vscode.CancellationToken,
) {
  const answer = await server.request('jtr/debugConfigurations', selection);
  showRemarks(answer);
  for (const [index, base] of answer.configurations.entries()) {
    const [variable] = COMMAND_VARIABLE.exec(JSON.stringify(base)) ?? [];
    if (variable) {
      showProblems([
        `Cannot debug with ${variable} in a path, a title or a variable, as VS Code would run it as a command. Rename it.`,
      ]);
      return;
    }
    const folder = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(base.cwd));
    const configuration = withOptions(base, debugOptions(answer.frameworks[index] ?? '', folder));
    if (token.isCancellationRequested || !(await debugToEnd(folder, configuration, token))) return;
  }
}
