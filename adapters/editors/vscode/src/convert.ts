// From the protocol's values to VS Code's.
import { posix } from 'node:path';
import * as vscode from 'vscode';
import type { Range } from 'vscode-languageclient';
import type { Place } from './protocol';

export const toRange = ({ start, end }: Range) =>
  new vscode.Range(start.line, start.character, end.line, end.character);

export const toLocation = ({ uri, range }: Place) =>
  uri && range ? new vscode.Location(vscode.Uri.parse(uri), toRange(range)) : undefined;

/** One spelling for a URI, whichever characters its writer escaped. */
export const uriKey = (uri: string) => vscode.Uri.parse(uri).toString();

export const pathOf = (uri: string) => vscode.workspace.asRelativePath(vscode.Uri.parse(uri));

/** A message about a file, with its path in front unless it names the file already. */
export function naming({ uri, message }: { uri?: string; message: string }): string {
  if (!uri || message.includes(posix.basename(vscode.Uri.parse(uri).path))) return message;
  return `${pathOf(uri)}: ${message}`;
}

/** A label has one line, cannot be empty, and would show `$(name)` as an icon. */
export const toLabel = (title: string) =>
  title
    .replace(/\r?\n/g, ' ')
    .replace(/\$\([a-z\d-]+(~[a-z]+)?\)/gi, '\\$&')
    .trim() || '(no title)';

/** For a terminal, where a control character could recolour the line, erase it or make a link. */
export const toPrintable = (text: string) =>
  text.replace(
    /\p{Cc}/gu,
    (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`,
  );
