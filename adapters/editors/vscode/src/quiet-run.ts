// VS Code shows a state only as part of a run, and lists every run under Test Results. So verdicts
// that come from elsewhere in close succession share one run, which opens nothing.
import type * as vscode from 'vscode';

const SHORTEST_WAIT_MS = 2000;
/** Verdicts that are further apart than this are taken for those of another run. */
const LONGEST_GAP_MS = 10_000;

export class QuietRun {
  private run?: vscode.TestRun;
  private readonly items = new Set<vscode.TestItem>();
  private timer?: NodeJS.Timeout;
  private lastUse = Number.NEGATIVE_INFINITY;
  private waitMs = SHORTEST_WAIT_MS;

  constructor(private readonly create: () => vscode.TestRun) {}

  /** The run in which the item can take any state. Within one run, a failure never becomes a pass. */
  for(item: vscode.TestItem): vscode.TestRun {
    if (this.items.has(item)) this.end();
    this.items.add(item);
    return this.keepOpen();
  }

  /** Whether the item has a state in the open run. */
  has(item: vscode.TestItem): boolean {
    return this.items.has(item);
  }

  end(): void {
    clearTimeout(this.timer);
    this.run?.end();
    this.run = undefined;
    this.items.clear();
    this.lastUse = Number.NEGATIVE_INFINITY;
  }

  /** The run waits for more verdicts, and longer when the tests have proved slow. */
  private keepOpen(): vscode.TestRun {
    const now = performance.now();
    const gap = now - this.lastUse;
    this.waitMs = gap > LONGEST_GAP_MS ? SHORTEST_WAIT_MS : Math.max(this.waitMs, 2 * gap);
    this.lastUse = now;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.end();
      this.lastUse = now;
    }, this.waitMs);
    if (!this.run) {
      this.run = this.create();
      this.run.token.onCancellationRequested(() => this.end());
    }
    return this.run;
  }
}
