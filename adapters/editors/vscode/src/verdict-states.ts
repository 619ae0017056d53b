// Verdicts as the states of items in a TestRun.
import type * as vscode from 'vscode';
import { toAttachmentsMessage } from './attachments';
import type { FileError, Outcome } from './protocol';
import { bare, toTestMessage } from './test-message';

export const isFailure = ({ status }: Pick<Outcome, 'status'>) =>
  status === 'failed' || status === 'errored';

/** A test has an outcome in each of its projects. A failure outweighs a pass, and that a skip. */
export function showOutcomes(run: vscode.TestRun, item: vscode.TestItem, outcomes: Outcome[]) {
  const failed = outcomes.filter(isFailure);
  for (const { status, failures = [], attachments, project, durationMs } of failed) {
    const reasons = failures.length > 0 ? failures : [bare(`The test ${status}.`)];
    const messages = reasons.map((failure) => toTestMessage(failure, item, project));
    if (attachments) messages.push(toAttachmentsMessage(attachments, messages[0]?.location));
    run[status === 'failed' ? 'failed' : 'errored'](item, messages, durationMs);
  }
  if (failed.length > 0) return;
  const passed = outcomes.find(({ status }) => status === 'passed');
  if (passed) run.passed(item, passed.durationMs);
  else run.skipped(item);
}

export function showErrors(run: vscode.TestRun, file: vscode.TestItem, errors: FileError[]) {
  for (const { message, failures = [] } of errors) {
    const reasons = failures.length > 0 ? failures : [bare(message)];
    run.errored(
      file,
      reasons.map((failure) => toTestMessage(failure, file)),
    );
  }
}

export function byTestId<Entry extends { id: string }>(entries: Entry[] = []) {
  const groups = new Map<string, Entry[]>();
  for (const entry of entries) groups.set(entry.id, [...(groups.get(entry.id) ?? []), entry]);
  return groups;
}
