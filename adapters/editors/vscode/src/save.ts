import { setTimeout as pause } from 'node:timers/promises';
import * as vscode from 'vscode';

const POLL_MS = 20;
/** A file that cannot be saved must not hold up the run for good. */
const PATIENCE_MS = 10_000;

/** The Test Explorer starts a save of its own, and `saveAll` can return while that one is writing. */
export async function saveDocuments(): Promise<void> {
  const versions = vscode.workspace.textDocuments
    .filter(({ isDirty, uri }) => isDirty && uri.scheme === 'file')
    .map((document) => ({ document, version: document.version }));
  await vscode.workspace.saveAll(false);
  const isWriting = () =>
    versions.some(({ document, version }) => document.isDirty && document.version === version);
  const deadline = performance.now() + PATIENCE_MS;
  while (isWriting() && performance.now() < deadline) await pause(POLL_MS);
}
