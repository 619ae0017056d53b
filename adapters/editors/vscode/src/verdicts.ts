// The server's record of verdicts, as it last sent it.
import * as vscode from 'vscode';
import { uriKey } from './convert';
import { log, messageOf } from './log';
import type { FileVerdicts, VerdictsChange, VerdictTotals } from './protocol';
import type { Server } from './server';

export class Verdicts {
  /** By the key of the file's URI. */
  readonly files = new Map<string, FileVerdicts>();
  totals?: VerdictTotals;
  private readonly changed = new vscode.EventEmitter<string[]>();
  /** Gives the keys of the files that differ. */
  readonly onDidChange = this.changed.event;
  private readonly listeners: vscode.Disposable[];
  /** The files of an earlier server that the present one has not sent yet. */
  private unsent = new Set<string>();

  constructor(private readonly server: Server) {
    this.listeners = [
      server.onVerdictsChange((change) => this.receive(change)),
      server.onDidStart(() => this.subscribe()),
    ];
  }

  dispose(): void {
    vscode.Disposable.from(this.changed, ...this.listeners).dispose();
  }

  private async subscribe(): Promise<void> {
    this.unsent = new Set(this.files.keys());
    this.totals = undefined;
    try {
      const totals = await this.server.request('jtr/verdicts', {});
      this.receive({ changed: [], removed: [...this.unsent], totals: this.totals ?? totals });
    } catch (error) {
      log.warn(`The verdicts were not read: ${messageOf(error)}`);
    }
  }

  private receive({ changed, removed, totals }: VerdictsChange): void {
    const keys = removed.map(uriKey);
    for (const key of keys) this.files.delete(key);
    for (const file of changed) {
      const key = uriKey(file.uri);
      this.files.set(key, file);
      this.unsent.delete(key);
      keys.push(key);
    }
    this.totals = totals;
    this.changed.fire(keys);
  }
}
