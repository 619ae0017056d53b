// A failure's attachments as a message with links. An image opens in the editor.
import * as vscode from 'vscode';
import type { Attachment, ShellCommand } from './protocol';

const OPEN = 'jtr.openAttachment';

/** A link holds only a number, so that no text of a test can become a command. */
const linked: Attachment[] = [];
const numbers = new Map<string, number>();

function linkTo(attachment: Attachment): string {
  const key = JSON.stringify([attachment.uri, attachment.open]);
  const number = numbers.get(key) ?? linked.push(attachment) - 1;
  numbers.set(key, number);
  return `command:${OPEN}?${encodeURIComponent(JSON.stringify([number]))}`;
}

function openInViewer(name: string, { command, cwd }: ShellCommand): void {
  const shellPath = process.platform === 'win32' ? 'cmd.exe' : '/bin/sh';
  const terminal = vscode.window.createTerminal({ name, cwd, shellPath, isTransient: true });
  terminal.show(true);
  terminal.sendText(command);
}

export async function openAttachment(number: number): Promise<void> {
  const { name = '', uri, open } = linked[number] ?? {};
  if (open && vscode.workspace.isTrusted) openInViewer(name, open);
  else if (uri) await vscode.commands.executeCommand('vscode.open', vscode.Uri.parse(uri));
}

export function toAttachmentsMessage(attachments: Attachment[], location?: vscode.Location) {
  const page = new vscode.MarkdownString();
  page.isTrusted = { enabledCommands: [OPEN] };
  page.appendText(`Attached: ${attachments.map(({ name }) => name).join(', ')}`);
  for (const attachment of attachments) {
    const { name, uri, text = '' } = attachment;
    page.appendMarkdown('\n\n').appendText(`${name}: `);
    if (uri) page.appendMarkdown(`[open](${linkTo(attachment)})`);
    else page.appendCodeblock(text, 'text');
  }
  const message = new vscode.TestMessage(page);
  message.location = location;
  return message;
}
