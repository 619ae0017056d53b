// Continuous runs. The server watches one selection, so all that are asked for here are joined.
import * as vscode from 'vscode';
import { naming } from './convert';
import type { Explorer } from './explorer';
import type { ExplorerRun } from './explorer-run';
import { log, messageOf, showProblems } from './log';
import { isAutomatic, type RunEvents, type Selection, type WatchState } from './protocol';
import type { Server } from './server';
import type { Verdicts } from './verdicts';
import { WatchStatusItem } from './watch-status';

/** A Test Explorer's request is known by its token. A command replaces the previous command. */
type Owner = vscode.CancellationToken | 'command';

const STORED_KEY = 'watch';

/** What a watch needs to go on after its server or its window has ended. */
interface Progress {
  isPaused: boolean;
  /** Some tests were running or waiting for a run. */
  hasWork: boolean;
}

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
  private readonly shownInstalls = new Set<string>();
  private progress: Progress = { isPaused: false, hasWork: false };
  /** The watch was replaced while paused, and the new one does not know what the old one had due. */
  private owesRun = false;

  constructor(
    private readonly server: Server,
    verdicts: Verdicts,
    private readonly state: vscode.Memento,
    private readonly explorer: () => Explorer | undefined,
  ) {
    this.status = new WatchStatusItem(server, verdicts);
    const stored = state.get<Progress & { selection: Selection }>(STORED_KEY);
    if (stored) {
      // An extension cannot turn the Test Explorer's eye back on, so a command owns the watch now.
      this.selections.set('command', stored.selection);
      this.progress = { isPaused: stored.isPaused, hasWork: stored.hasWork };
    }
    this.listeners = [
      server.onRunEvents((batch) => this.take(batch)),
      server.onWatchChange((watch) => this.takeState(watch)),
      server.onDidStart(() => this.recover()),
    ];
  }

  async add(selection: Selection, token?: vscode.CancellationToken): Promise<void> {
    if (token?.isCancellationRequested) return;
    const owner = token ?? 'command';
    this.selections.set(owner, selection);
    token?.onCancellationRequested(() => this.remove(owner));
    this.shownInstalls.clear();
    if (await this.send({ isPaused: false, hasWork: true })) return;
    this.selections.delete(owner);
    this.store();
  }

  async resume(): Promise<void> {
    if (this.owesRun) await this.send({ isPaused: false, hasWork: true });
    else await this.server.request('jtr/resumeWatch', {});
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

  /** Replaces the server's watch. By default the new one goes on where the old one was. */
  private async send(progress = this.progress): Promise<boolean> {
    const { isPaused, hasWork } = progress;
    const isOn = this.selections.size > 0;
    const selection = join([...this.selections.values()]);
    this.progress = progress;
    this.owesRun = isOn && isPaused && hasWork;
    this.store();
    try {
      const start = { ...selection, paused: isPaused, runNow: hasWork && !isPaused };
      if (isOn) await this.server.request('jtr/startWatch', start);
      else await this.server.request('jtr/stopWatch', {});
      return true;
    } catch (error) {
      showProblems([messageOf(error)]);
      return false;
    }
  }

  private takeState({ state, due, postponed = 0 }: WatchState): void {
    if (state === 'off' || state === 'starting') return;
    const hasWork = this.owesRun || due > postponed || state === 'running';
    this.progress = { isPaused: state === 'paused', hasWork };
    this.store();
  }

  private store(): void {
    const selection = join([...this.selections.values()]);
    const stored = this.selections.size > 0 ? { ...this.progress, selection } : undefined;
    void this.state.update(STORED_KEY, stored);
  }

  private recover(): void {
    for (const run of this.runs.values()) void run?.abandon();
    this.runs.clear();
    if (this.selections.size > 0 && vscode.workspace.isTrusted) void this.send();
  }

  /** A missing package is named once for a watch, and not on every save. */
  private showInstalls(events: RunEvents['events']): void {
    for (const event of events) {
      if (event.event !== 'notice' || !event.install) continue;
      if (!this.shownInstalls.has(event.message)) showProblems([naming(event)]);
      this.shownInstalls.add(event.message);
    }
  }

  private take({ runId, events }: RunEvents): void {
    if (!isAutomatic(runId)) return;
    this.showInstalls(events);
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
