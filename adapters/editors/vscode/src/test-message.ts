// A failure as VS Code shows it: on its line, with a diff and a stack.
import { posix } from 'node:path';
import { stripVTControlCharacters as plain } from 'node:util';
import * as vscode from 'vscode';
import { toLocation, uriKey } from './convert';
import type { Failure } from './protocol';

export const bare = (message: string): Failure => ({ message, stack: [] });

function toFrame(frame: Failure['stack'][number]): vscode.TestMessageStackFrame {
  const uri = frame.uri === undefined ? undefined : vscode.Uri.parse(frame.uri);
  const label = frame.function ?? frame.file ?? posix.basename(uri?.path ?? '');
  return new vscode.TestMessageStackFrame(label, uri, toLocation(frame)?.range.start);
}

/** The frames that led to the user's code are the framework's, and would fill the peek view. */
function withoutCallers(stack: Failure['stack']): Failure['stack'] {
  const isOwn = stack.map(({ uri }) => uri !== undefined && !uri.includes('/node_modules/'));
  return isOwn.includes(true) ? stack.slice(0, isOwn.lastIndexOf(true) + 1) : stack;
}

/** An assertion in a helper is shown where the test's own file calls it; the stack has the rest. */
function locate(failure: Failure, item: vscode.TestItem): vscode.Location | undefined {
  const own = [failure, ...failure.stack].find(
    ({ uri, range }) => uri && range && uriKey(uri) === item.uri?.toString(),
  );
  const atItem =
    item.uri && new vscode.Location(item.uri, item.range?.start ?? new vscode.Position(0, 0));
  return toLocation(own ?? failure) ?? atItem;
}

export function toTestMessage(failure: Failure, item: vscode.TestItem, project?: string) {
  const text = failure.step ? `${failure.message}\n\nIn step: ${failure.step}` : failure.message;
  const message = new vscode.TestMessage(plain(project ? `[${project}] ${text}` : text));
  if (failure.expected !== undefined && failure.actual !== undefined) {
    message.expectedOutput = plain(failure.expected);
    message.actualOutput = plain(failure.actual);
  }
  message.location = locate(failure, item);
  if (failure.stack.length > 0) message.stackTrace = withoutCallers(failure.stack).map(toFrame);
  return message;
}
