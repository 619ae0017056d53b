// Continuous runs. The server watches one selection, so all that are asked for here are joined.
import * as vscode from 'vscode';
import type { Explorer } from './explorer';
import type { ExplorerRun } from './explorer-run';
import { log, messageOf, showProblems } from './log';
import { isAutomatic, type RunEvents, type Selection } from './protocol';
import type { Server } from './server';
import { WatchStatusItem } from './watch-status';

/** A Test Explorer's request is known by its token. A command replaces the previous command. */
type Owner = vscode.CancellationToken | 'command';

function join(selections: Selection[]): Selection {
  const isEverything = selections.some(({ include }) => !include);
  const isExcludedByAll = (target: object) =>
    selections.every(({ exclude }) =>
      exclude?.some((other) => JSON.stringify(other) === JSON.stringify(target)),
    );
  return {
    include: isEverything ? undefined : selections.flatMap(({ include }) => include ?? []),
    exclude: selections[0]?.exclude?.filter(isExcludedByAll),
    coverage: selections.some(({ coverage }) => coverage),
  };
}

export class Watcher {
  private readonly selections = new Map<Owner, Selection>();
  private readonly runs = new Map<string, ExplorerRun | undefined>();
  private readonly status: WatchStatusItem;
  private readonly listeners: vscode.Disposable[];

  constructor(
    private readonly server: Server,
    private readonly explorer: () => Explorer | undefined,
  ) {
    this.status = new WatchStatusItem(server);
    this.listeners = [
      server.onRunEvents((batch) => this.take(batch)),
      server.onDidStart(() => this.recover()),
    ];
  }

  async add(selection: Selection, token?: vscode.CancellationToken): Promise<void> {
    if (token?.isCancellationRequested) return;
    const owner = token ?? 'command';
    this.selections.set(owner, selection);
    token?.onCancellationRequested(() => this.remove(owner));
    if (!(await this.send())) this.selections.delete(owner);
  }

  async stop(): Promise<void> {
    const hasExplorers = [...this.selections.keys()].some((owner) => owner !== 'command');
    this.selections.clear();
    await this.send();
    if (hasExplorers) await vscode.commands.executeCommand('testing.stopContinuousRun');
  }

  cancelRun(): void {
    if (this.runs.size === 0) return;
    this.server.request('jtr/cancelWatchRun', {}).catch((error) => log.warn(messageOf(error)));
  }

  dispose(): void {
    vscode.Disposable.from(this.status, ...this.listeners).dispose();
  }

  private async remove(owner: Owner): Promise<void> {
    if (this.selections.delete(owner)) await this.send();
  }

  private async send(): Promise<boolean> {
    const selection = join([...this.selections.values()]);
    try {
      this.status.forget();
      if (this.selections.size === 0) await this.server.request('jtr/stopWatch', {});
      else await this.server.request('jtr/startWatch', selection);
      return true;
    } catch (error) {
      showProblems([messageOf(error)]);
      return false;
    }
  }

  private recover(): void {
    for (const run of this.runs.values()) void run?.abandon();
    this.runs.clear();
    if (this.selections.size > 0) void this.send();
  }

  private take({ runId, events }: RunEvents): void {
    if (!isAutomatic(runId)) return;
    if (!this.runs.has(runId)) {
      const cancel = () => this.runs.has(runId) && this.cancelRun();
      const { coverage } = join([...this.selections.values()]);
      this.runs.set(runId, this.explorer()?.follow(coverage, cancel));
    }
    const run = this.runs.get(runId);
    run?.take(runId, events);
    if (events.at(-1)?.event !== 'end') return;
    this.runs.delete(runId);
    void run?.close();
  }
}
