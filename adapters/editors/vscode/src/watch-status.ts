// The status bar's item for continuous runs. Its totals are the latest verdict of every watched
// test, as a run of one file says nothing about the others.
import * as vscode from 'vscode';
import {
  type CoverageTotals,
  isAutomatic,
  type RunEvent,
  type RunEvents,
  type Status,
  type TreeChange,
  type WatchState,
} from './protocol';
import type { Server } from './server';

const LOAD_ERROR = '';

const isFailure = (status?: Status) => status === 'failed' || status === 'errored';

export class WatchStatusItem {
  private readonly item = vscode.window.createStatusBarItem(
    'watch',
    vscode.StatusBarAlignment.Left,
  );
  private readonly listeners: vscode.Disposable[];
  private watch: WatchState = { state: 'off', due: 0 };
  private coverage?: CoverageTotals;
  /** By file, and then by the test's id, or by LOAD_ERROR. */
  private readonly verdicts = new Map<string, Map<string, Status>>();
  /** Of the latest automatic run. */
  private run = { id: '', expected: 0, settled: 0, problem: '', files: new Set<string>() };

  constructor(server: Server) {
    this.item.name = 'jtr: Continuous Runs';
    const showing =
      <Value>(take: (value: Value) => void) =>
      (value: Value) => {
        take(value);
        this.show();
      };
    this.listeners = [
      server.onWatchChange(showing((watch) => this.takeState(watch))),
      server.onCoverageChange(
        showing((totals) => {
          this.coverage = totals;
        }),
      ),
      server.onRunEvents(showing((batch) => this.takeEvents(batch))),
      server.onTreeChange(showing((change) => this.takeTreeChange(change))),
    ];
  }

  private get isPaused(): boolean {
    return this.watch.state === 'paused';
  }

  forget(): void {
    this.verdicts.clear();
  }

  dispose(): void {
    vscode.Disposable.from(this.item, ...this.listeners).dispose();
  }

  private takeState(watch: WatchState): void {
    this.watch = watch;
    if (watch.state !== 'running') this.run.expected = this.run.settled = 0;
    void vscode.commands.executeCommand('setContext', 'jtr.watchState', watch.state);
  }

  private takeTreeChange({ removed }: TreeChange): void {
    for (const uri of removed) this.verdicts.delete(uri);
  }

  private takeEvents({ runId, events }: RunEvents): void {
    if (isAutomatic(runId) && runId !== this.run.id)
      this.run = { id: runId, expected: 0, settled: 0, problem: '', files: new Set() };
    for (const event of events) {
      if (isAutomatic(runId)) this.takeOwnEvent(event);
      // The user's own run corrects a watched test's verdict.
      else if (event.event === 'result' && event.status !== 'cancelled') {
        const file = this.verdicts.get(event.uri);
        if (file?.has(event.id)) file.set(event.id, event.status);
      }
    }
  }

  private takeOwnEvent(event: RunEvent): void {
    if (event.event === 'queued') {
      this.run.expected += event.ids.length;
    } else if (event.event === 'error' && (event.setup || !event.uri)) {
      this.run.problem ||= event.message;
    } else if (event.event === 'error' && event.uri) {
      this.record(event.uri, LOAD_ERROR, 'errored');
    } else if (event.event === 'result' && event.status !== 'cancelled') {
      this.run.settled++;
      this.record(event.uri, event.id, event.status);
    }
  }

  /** A file's first verdict in a run replaces all that it had. Among projects, a failure stands. */
  private record(uri: string, id: string, status: Status): void {
    const known = this.run.files.has(uri) ? this.verdicts.get(uri) : undefined;
    const file = known ?? new Map<string, Status>();
    this.run.files.add(uri);
    this.verdicts.set(uri, file);
    if (!isFailure(file.get(id))) file.set(id, status);
  }

  /** A file's own error counts only where none of its tests shows it. */
  private totals(): { failed: number; passed: number } {
    const totals = { failed: 0, passed: 0 };
    for (const file of this.verdicts.values()) {
      let failed = 0;
      for (const [id, status] of file) {
        if (status === 'passed') totals.passed++;
        else if (id !== LOAD_ERROR && isFailure(status)) failed++;
      }
      totals.failed += failed || Number(file.has(LOAD_ERROR));
    }
    return totals;
  }

  private heading(): string {
    const { state, due } = this.watch;
    const { settled, expected } = this.run;
    if (state === 'paused') return `$(debug-pause) Paused${due > 0 ? `, ${due} due` : ''}`;
    if (state === 'idle') return '$(eye) Watching';
    return `$(sync~spin) Running${expected > 0 ? ` ${settled}/${Math.max(settled, expected)}` : ''}`;
  }

  private show(): void {
    if (this.watch.state === 'off') {
      this.item.hide();
      return;
    }
    const { failed, passed } = this.totals();
    const { coverage, run } = this;
    const stale = coverage?.staleFiles ? ' (stale)' : '';
    const parts = [
      this.heading(),
      run.problem && 'error',
      failed > 0 && `${failed} failed`,
      passed > 0 && `${passed} passed`,
      coverage?.files && `${Math.floor(coverage.lines.percent)}% covered${stale}`,
    ];
    this.item.text = parts.filter(Boolean).join(' · ');
    const action = `Click to ${this.isPaused ? 'resume' : 'pause'} continuous runs.`;
    this.item.tooltip = [run.problem, action].filter(Boolean).join('\n');
    this.item.command = this.isPaused ? 'jtr.resumeWatching' : 'jtr.pauseWatching';
    this.item.backgroundColor =
      failed > 0 || run.problem
        ? new vscode.ThemeColor('statusBarItem.errorBackground')
        : undefined;
    this.item.show();
  }
}
