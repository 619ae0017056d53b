// Records the events of one run in VS Code's TestRun.
import * as vscode from 'vscode';
import { naming, pathOf, toPrintable } from './convert';
import type { FileItems } from './file-items';
import type { EndEvent, ErrorEvent, FileVerdicts, ResultEvent, RunEvent, Status } from './protocol';
import { bare, toTestMessage } from './test-message';
import { byTestId, isFailure, showErrors, showOutcomes } from './verdict-states';

const MARKS: Record<Status, string> = {
  failed: '\x1b[31m✗',
  errored: '\x1b[31m!',
  cancelled: '\x1b[33m-',
  passed: '\x1b[32m✓',
  skipped: '\x1b[33m○',
  todo: '\x1b[33m○',
};

/** With several projects a test has several results, and the one that comes last here stands. */
const BY_WEIGHT: Status[] = ['todo', 'skipped', 'passed', 'failed', 'errored'];

const lineageOf = (item?: vscode.TestItem): vscode.TestItem[] =>
  item ? [item, ...lineageOf(item.parent)] : [];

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
  private readonly started = new Set<vscode.TestItem>();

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
        this.print(`${naming(event)}\n`);
        break;
      case 'cold':
        this.print(`${toPrintable(event.message)}\n`);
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

  /**
   * A known failure stays where the run gave no verdict, or one that the record has not put in its
   * place: a skip, a pass in another project, or a pass that a later run contradicts.
   */
  keepFailures(file: FileItems, recorded: FileVerdicts | undefined): void {
    for (const [id, all] of byTestId(recorded?.tests)) {
      const item = file.get(id);
      const failures = all.filter(isFailure);
      if (!item || failures.length === 0 || this.hasFailed(item)) continue;
      const status = this.verdicts.get(item);
      const outweighsPass = all.length > 1 || failures.some(({ stale }) => !stale);
      const stays = status === 'skipped' || (status === 'passed' && outweighsPass);
      if (!stays && !this.unfinished.has(item)) continue;
      this.verdicts.set(item, 'failed');
      showOutcomes(this.run, item, failures);
    }
    if (!recorded?.errors?.length || this.verdicts.has(file.item)) return;
    this.verdicts.set(file.item, 'errored');
    showErrors(this.run, file.item, recorded.errors);
  }

  /**
   * Marks what a cancelled run leaves. VS Code shows a parent of passed and skipped tests as passed,
   * and has no lasting state but a failure that prevents it.
   */
  markUnfinished(): void {
    const withFailure = new Set<vscode.TestItem>();
    const withPass = new Set<vscode.TestItem>();
    const note = (set: Set<vscode.TestItem>, item: vscode.TestItem) => {
      for (const member of lineageOf(item)) set.add(member);
    };
    const interrupt = (item: vscode.TestItem) => {
      const message = `The run was cancelled before ${item.label} had finished.`;
      this.run.errored(item, new vscode.TestMessage(message));
      note(withFailure, item);
    };
    for (const [item, status] of this.verdicts) {
      if (isFailure({ status })) note(withFailure, item);
      else if (status === 'passed') note(withPass, item);
    }
    const left = [...this.unfinished].filter((item) => !withFailure.has(item));
    for (const item of left) {
      if (this.started.has(item)) interrupt(item);
      else this.run.skipped(item);
    }
    for (const item of left) {
      const green = lineageOf(item.parent).find((parent) => withPass.has(parent));
      if (green && !withFailure.has(green)) interrupt(green);
    }
  }

  private hasFailed(item: vscode.TestItem): boolean {
    const status = this.verdicts.get(item);
    return status !== undefined && isFailure({ status });
  }

  private print(text: string, item?: vscode.TestItem): void {
    this.run.appendOutput(text.replace(/\r?\n/g, '\r\n'), undefined, item);
  }

  private begin(item: vscode.TestItem | undefined, state: 'enqueued' | 'started'): void {
    if (!item || this.verdicts.has(item)) return;
    this.unfinished.add(item);
    if (state === 'started') this.started.add(item);
    this.run[state](item);
  }

  private addResult(result: ResultEvent, item: vscode.TestItem | undefined): void {
    const { status, project, failures = [] } = result;
    const remarks = `${project ? ` [${project}]` : ''}${result.flaky ? ' (flaky)' : ''}`;
    const name = result.titles.join(' › ') + remarks;
    const path = isFailure(result) ? `${pathOf(result.uri)} › ` : '';
    this.print(`${MARKS[status]}\x1b[0m ${toPrintable(path + name)}\n`);
    if (status === 'failed') for (const { message } of failures) this.print(`${message}\n`);
    if (!item) return;
    if (status === 'cancelled') {
      this.unfinished.add(item);
      return;
    }
    const earlier = this.verdicts.get(item);
    const counts = !earlier || BY_WEIGHT.indexOf(status) > BY_WEIGHT.indexOf(earlier);
    this.unfinished.delete(item);
    if (counts) this.verdicts.set(item, status);
    // VS Code would let the skip of another project stand.
    if (counts && earlier && status === 'passed') this.run.started(item);
    if (counts || isFailure(result)) showOutcomes(this.run, item, [result]);
  }

  private addError(error: ErrorEvent, file: vscode.TestItem | undefined): void {
    const { message, failures = [] } = error;
    const details = failures.map((failure) => failure.message).filter((text) => text !== message);
    this.print(`${[naming(error), ...details].join('\n')}\n`);
    if (error.setup || !file) this.problems.push(naming(error));
    if (!file) return;
    this.verdicts.set(file, 'errored');
    showErrors(this.run, file, [error]);
  }
}
