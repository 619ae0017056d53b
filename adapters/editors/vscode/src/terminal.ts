// Runs tests in one terminal, which is used again and again.
import { win32 } from 'node:path';
import * as vscode from 'vscode';
import { showRemarks } from './log';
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

  constructor(private readonly server: Server) {}

  async run(selection: Selection): Promise<void> {
    const { shell, shellPath } = chooseShell();
    const answer = await this.server.request('jtr/commandLine', { ...selection, shell });
    showRemarks(answer);
    if (answer.commands.length === 0) return;
    const terminal = this.open(shellPath, answer.secrets);
    terminal.show(setting('preserveFocus'));
    // On one line, since a running test would read a second line as its input.
    terminal.sendText(
      answer.commands.map((command) => command.shell).join(shell === 'cmd' ? ' & ' : '; '),
    );
  }

  interrupt(): void {
    if (!this.terminal?.exitStatus) this.terminal?.sendText('\x03', false);
  }

  dispose(): void {
    this.terminal?.dispose();
  }

  private open(shellPath: string | undefined, env: Record<string, string>): vscode.Terminal {
    const traits = JSON.stringify([vscode.env.shell, env]);
    if (this.terminal && !this.terminal.exitStatus && traits === this.traits) return this.terminal;
    this.dispose();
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
