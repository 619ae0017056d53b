// The status bar's item for continuous runs, with the server's totals of the watched tests.
import * as vscode from 'vscode';
import { type CoverageTotals, isAutomatic, type RunEvents, type WatchState } from './protocol';
import type { Server } from './server';
import type { Verdicts } from './verdicts';

export class WatchStatusItem {
  private readonly item = vscode.window.createStatusBarItem(
    'watch',
    vscode.StatusBarAlignment.Left,
  );
  private readonly listeners: vscode.Disposable[];
  private watch: WatchState = { state: 'off', due: 0 };
  private coverage?: CoverageTotals;
  /** The progress of the latest automatic run. */
  private run = { id: '', expected: 0, settled: 0 };

  constructor(
    server: Server,
    private readonly verdicts: Verdicts,
  ) {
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
      verdicts.onDidChange(() => this.show()),
    ];
  }

  private get isPaused(): boolean {
    return this.watch.state === 'paused';
  }

  dispose(): void {
    vscode.Disposable.from(this.item, ...this.listeners).dispose();
  }

  private takeState(watch: WatchState): void {
    this.watch = watch;
    if (watch.state !== 'running') this.run.expected = this.run.settled = 0;
    void vscode.commands.executeCommand('setContext', 'jtr.watchState', watch.state);
  }

  private takeEvents({ runId, events }: RunEvents): void {
    if (!isAutomatic(runId)) return;
    if (runId !== this.run.id) this.run = { id: runId, expected: 0, settled: 0 };
    for (const event of events) {
      if (event.event === 'queued') this.run.expected += event.ids.length;
      else if (event.event === 'result' && event.status !== 'cancelled') this.run.settled++;
    }
  }

  private heading(): string {
    const { state, due, postponed } = this.watch;
    const { settled, expected } = this.run;
    if (state === 'paused') return `$(debug-pause) Paused${due > 0 ? `, ${due} due` : ''}`;
    if (state === 'idle') return `$(eye) Watching${postponed ? `, ${postponed} due` : ''}`;
    return `$(sync~spin) Running${expected > 0 ? ` ${settled}/${Math.max(settled, expected)}` : ''}`;
  }

  private show(): void {
    if (this.watch.state === 'off') {
      this.item.hide();
      return;
    }
    const { watched, problem } = this.verdicts.totals ?? {};
    const { passed = 0, failed = 0, errored = 0, errors = 0, stale = 0 } = watched ?? {};
    const hasError = Boolean(problem) || errors > 0;
    const { coverage } = this;
    const age = coverage?.staleFiles ? ' (stale)' : '';
    const parts = [
      this.heading(),
      hasError && 'error',
      failed + errored > 0 && `${failed + errored} failed`,
      passed > 0 && `${passed} passed`,
      stale > 0 && `${stale} stale`,
      coverage?.files && `${Math.floor(coverage.lines.percent)}% covered${age}`,
    ];
    this.item.text = parts.filter(Boolean).join(' · ');
    const action = `Click to ${this.isPaused ? 'resume' : 'pause'} continuous runs.`;
    const due = this.watch.postponed && 'Run Due End-to-End Tests runs the files that are due.';
    this.item.tooltip = [problem, due, action].filter(Boolean).join('\n');
    this.item.command = this.isPaused ? 'jtr.resumeWatching' : 'jtr.pauseWatching';
    this.item.backgroundColor =
      failed + errored > 0 || hasError
        ? new vscode.ThemeColor('statusBarItem.errorBackground')
        : undefined;
    this.item.show();
  }
}
