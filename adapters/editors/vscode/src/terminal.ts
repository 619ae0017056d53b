// Types `jtr run` into one terminal, so that its verdicts are recorded like any others.
import { win32 } from 'node:path';
import * as vscode from 'vscode';
import { showNotice, showProblems } from './log';
import type { Selection, Shell } from './protocol';
import type { Server } from './server';
import { setting } from './settings';

const SHELLS: [RegExp, Shell][] = [
  [/^(ba|z|da|k|a)?sh$/, 'sh'],
  [/^fish$/, 'fish'],
  [/^pwsh/, 'powershell'],
  [/^cmd$/, 'cmd'],
];

/** The user's shell if jtr can quote for it, and otherwise the system's. */
function chooseShell(): { shell: Shell; shellPath?: string } {
  const name = win32.basename(vscode.env.shell.toLowerCase(), '.exe');
  const shell = SHELLS.find(([pattern]) => pattern.test(name))?.[1];
  if (shell) return { shell };
  return process.platform === 'win32'
    ? { shell: 'cmd', shellPath: 'cmd.exe' }
    : { shell: 'sh', shellPath: '/bin/sh' };
}

export class TestTerminal {
  private terminal?: vscode.Terminal;
  /** What a terminal cannot change once it is open. */
  private traits = '';
  /** Only a shell with VS Code's integration tells when a command starts and ends. */
  private state: 'unknown' | 'busy' | 'idle' = 'unknown';
  private readonly listeners = [
    vscode.window.onDidStartTerminalShellExecution(({ terminal }) => {
      if (terminal === this.terminal) this.state = 'busy';
    }),
    vscode.window.onDidEndTerminalShellExecution(({ terminal }) => {
      if (terminal === this.terminal) this.state = 'idle';
    }),
  ];

  constructor(private readonly server: Server) {}

  async run(selection: Selection): Promise<void> {
    const { shell, shellPath } = chooseShell();
    const answer = await this.server.request('jtr/runLine', { ...selection, shell });
    showProblems(answer.problems);
    if (!answer.line) return;
    const terminal = this.open(shellPath, answer.env);
    this.state = 'unknown';
    terminal.show(setting('preserveFocus'));
    terminal.sendText(answer.line);
  }

  interrupt(): void {
    if (!this.terminal?.exitStatus) this.terminal?.sendText('\x03', false);
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners).dispose();
    this.terminal?.dispose();
  }

  /** A line that is typed behind a hanging test never runs, so only an idle terminal is reused. */
  private open(shellPath: string | undefined, env: Record<string, string>): vscode.Terminal {
    const traits = JSON.stringify([vscode.env.shell, env]);
    if (this.terminal && !this.terminal.exitStatus) {
      if (this.state === 'idle' && traits === this.traits) return this.terminal;
      if (this.state === 'busy') showNotice('Stopped what was still running in the terminal.');
    }
    this.terminal?.dispose();
    this.traits = traits;
    const iconPath = new vscode.ThemeIcon('beaker');
    this.terminal = vscode.window.createTerminal({
      name: 'jtr',
      iconPath,
      shellPath,
      env,
      isTransient: true,
    });
    return this.terminal;
  }
}
