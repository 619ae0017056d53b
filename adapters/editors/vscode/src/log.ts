// The log, and the messages that the user sees.
import { stripVTControlCharacters } from 'node:util';
import * as vscode from 'vscode';
import type { Remarks } from './protocol';

export const log = vscode.window.createOutputChannel('jtr', { log: true });

/** Labels of buttons, and the commands that they run. */
type Buttons = Record<string, [command: string, ...args: unknown[]]>;

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : `${error}`);

// A notification would make a link of `[text](command:…)` in a title or a path.
const asNotification = (text: string) =>
  `jtr: ${stripVTControlCharacters(text).replaceAll('](', '] (')}`;

/** Shows one message, however many problems there are. The log has them all. */
export function showProblems(problems: string[], buttons: Buttons = {}): void {
  const [first, ...others] = new Set(problems);
  if (first === undefined) return;
  const text = others.length > 0 ? `${first} (The log has ${others.length} more.)` : first;
  log.error(`Shown: ${text}`);
  for (const problem of others) log.error(problem);
  const all: Buttons = { ...buttons, 'Show Log': ['jtr.showLog'] };
  void vscode.window.showErrorMessage(asNotification(text), ...Object.keys(all)).then((label) => {
    const command = label && all[label];
    if (command) return vscode.commands.executeCommand(...command);
  });
}

export function showNotice(text: string): void {
  log.info(`Shown: ${text}`);
  void vscode.window.showInformationMessage(asNotification(text));
}

export function showRemarks({ problems, notices }: Remarks): void {
  showProblems(problems);
  if (problems.length === 0 && notices.length > 0) showNotice(notices.join(' '));
}
