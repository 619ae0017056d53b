// Records the events of one run in VS Code's TestRun.
import type * as vscode from 'vscode';
import { toPrintable } from './convert';
import type { FileItems } from './file-items';
import type { EndEvent, ErrorEvent, Failure, ResultEvent, RunEvent, Status } from './protocol';
import { toTestMessage } from './test-message';

const MARKS: Record<Status, string> = {
  failed: '\x1b[31m✗',
  errored: '\x1b[31m!',
  cancelled: '\x1b[33m-',
  passed: '\x1b[32m✓',
  skipped: '\x1b[33m○',
  todo: '\x1b[33m○',
};

/** With several projects a test has several results, and the one that comes last here stands. */
const BY_WEIGHT: Status[] = ['todo', 'skipped', 'passed', 'cancelled', 'failed', 'errored'];

const bare = (message: string): Failure => ({ message, stack: [] });

function summary(end: EndEvent): string {
  const statuses = (Object.keys(MARKS) as Status[]).filter((status) => end[status] > 0);
  const counts = statuses.map((status) => `${end[status]} ${status}`);
  if (end.errors > 0)
    counts.push(`${end.errors} ${end.errors === 1 ? 'error' : 'errors'} outside of tests`);
  return counts.join(', ') || 'No test ran';
}

export class RunReport {
  /** What belongs to no file, or keeps tests from starting. */
  readonly problems: string[] = [];
  private readonly verdicts = new Map<vscode.TestItem, Status>();
  private readonly unfinished = new Set<vscode.TestItem>();

  constructor(private readonly run: vscode.TestRun) {}

  add(event: RunEvent, file: FileItems | undefined): void {
    switch (event.event) {
      case 'picked':
        this.print(`${toPrintable(`${file?.item.label ?? event.uri}: ${event.reason}`)}\n`);
        break;
      case 'queued':
        for (const id of event.ids) this.begin(file?.get(id), 'enqueued');
        break;
      case 'started':
        this.begin(file?.itemFor(event), 'started');
        break;
      case 'output':
        this.print(event.text, (event.id && file?.get(event.id)) || file?.item);
        break;
      case 'result':
        this.addResult(event, file?.itemFor(event));
        break;
      case 'error':
        this.addError(event, file?.item);
        break;
      case 'notice':
        this.print(`${event.message}\n`);
        break;
      case 'step':
        this.print(
          event.durationMs === undefined
            ? `$ ${event.command}\n`
            : `${event.status} in ${Math.round(event.durationMs)} ms\n`,
        );
        break;
      case 'end':
        this.print(`\n${summary(event)}\n`);
        break;
    }
  }

  /** Ends as errored what has no verdict yet; `requested` if nothing was even queued. */
  abort(message: string, requested: readonly vscode.TestItem[]): void {
    const hasBegun = this.unfinished.size + this.verdicts.size > 0;
    for (const item of hasBegun ? this.unfinished : requested) {
      this.run.errored(item, toTestMessage(bare(message), item));
    }
    this.print(`${message}\n`);
    this.problems.push(message);
  }

  private print(text: string, item?: vscode.TestItem): void {
    this.run.appendOutput(text.replace(/\r?\n/g, '\r\n'), undefined, item);
  }

  private begin(item: vscode.TestItem | undefined, state: 'enqueued' | 'started'): void {
    if (!item || this.verdicts.has(item)) return;
    this.unfinished.add(item);
    this.run[state](item);
  }

  private addResult(result: ResultEvent, item: vscode.TestItem | undefined): void {
    const { status, durationMs, project, failures = [] } = result;
    const remarks = `${project ? ` [${project}]` : ''}${result.flaky ? ' (flaky)' : ''}`;
    this.print(`${MARKS[status]}\x1b[0m ${toPrintable(result.titles.join(' › ') + remarks)}\n`);
    if (status === 'failed') for (const { message } of failures) this.print(`${message}\n`);
    if (!item) return;
    const earlier = this.verdicts.get(item);
    const counts = !earlier || BY_WEIGHT.indexOf(status) > BY_WEIGHT.indexOf(earlier);
    this.unfinished.delete(item);
    if (counts) this.verdicts.set(item, status);
    if (status === 'failed' || status === 'errored') {
      const reasons = failures.length > 0 ? failures : [bare(`The test ${status}.`)];
      this.run[status](
        item,
        reasons.map((failure) => toTestMessage(failure, item, project)),
        durationMs,
      );
    } else if (counts && status === 'passed') {
      // VS Code would let the skip of another project stand.
      if (earlier) this.run.started(item);
      this.run.passed(item, durationMs);
    } else if (counts) {
      this.run.skipped(item);
    }
  }

  private addError(error: ErrorEvent, file: vscode.TestItem | undefined): void {
    const { message, failures = [] } = error;
    const details = failures.map((failure) => failure.message).filter((text) => text !== message);
    this.print(`${[message, ...details].join('\n')}\n`);
    if (error.setup || !file) this.problems.push(message);
    if (!file) return;
    const reasons = failures.length > 0 ? failures : [bare(message)];
    this.run.errored(
      file,
      reasons.map((failure) => toTestMessage(failure, file)),
    );
  }
}
