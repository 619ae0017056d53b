// Keeps the marks of the Test Explorer equal to the server's record. A run of this window shows its
// own verdicts as they come. All others are shown here, and so is staleness.
import * as vscode from 'vscode';
import { uriKey } from './convert';
import type { FileItems } from './file-items';
import { Pacer } from './pacer';
import type { FileError, FileVerdicts, Verdict } from './protocol';
import type { QuietRun } from './quiet-run';
import type { Server } from './server';
import type { TreeFeed } from './tree-feed';
import { byTestId, showErrors, showOutcomes } from './verdict-states';
import type { Verdicts } from './verdicts';

/** What the marks of one file were last drawn from. */
interface Drawn {
  tests: Map<string, Verdict[]>;
  errors: FileError[];
}

const isSame = (a: Verdict, b: Verdict) =>
  a.status === b.status &&
  a.durationMs === b.durationMs &&
  a.failures?.[0]?.message === b.failures?.[0]?.message;

const isStale = ({ stale }: { stale?: true }) => stale === true;

export class VerdictMarks {
  private readonly drawn = new Map<string, Drawn>();
  private readonly due = new Set<string>();
  private readonly ownRunIds = new Set<string | number>();
  /** The files of each run of this window that is under way. Their marks wait for its end. */
  private readonly held = new Map<string, Set<string>>();
  private readonly listeners: vscode.Disposable[];
  private isWorking = false;

  constructor(
    server: Server,
    private readonly verdicts: Verdicts,
    private readonly controller: vscode.TestController,
    private readonly feed: TreeFeed,
    private readonly quietRun: QuietRun,
  ) {
    this.listeners = [
      verdicts.onDidChange((keys) => this.update(keys)),
      // A verdict can arrive before its test does.
      server.onTreeChange(({ changed }) =>
        this.update(changed.map(({ uri }) => uriKey(uri)).filter((key) => verdicts.files.has(key))),
      ),
    ];
    this.update(verdicts.files.keys());
  }

  recorded(file: FileItems): FileVerdicts | undefined {
    return this.verdicts.files.get(file.item.id);
  }

  /** Leaves a file's marks to a run of this window, until `release`. */
  hold(runId: string, uri: string): void {
    // VS Code lets the states of an open run hide those of any that has ended.
    if (!this.held.has(runId)) this.quietRun.end();
    this.ownRunIds.add(runId);
    this.held.set(runId, (this.held.get(runId) ?? new Set<string>()).add(uriKey(uri)));
  }

  /** For the tests that a run of this window has shown, but whose verdicts lack its `runId`. */
  noteShown(file: FileItems, ids: Set<string>): void {
    const drawn: Drawn = this.drawn.get(file.item.id) ?? { tests: new Map(), errors: [] };
    for (const [id, verdicts] of byTestId(this.recorded(file)?.tests))
      if (ids.has(id)) drawn.tests.set(id, verdicts);
    this.drawn.set(file.item.id, drawn);
  }

  release(runId: string): void {
    const keys = this.held.get(runId) ?? [];
    this.held.delete(runId);
    for (const key of keys) {
      // The run has shown the errors of its files.
      const errors = this.verdicts.files.get(key)?.errors ?? [];
      this.drawn.set(key, { tests: this.drawn.get(key)?.tests ?? new Map(), errors });
    }
    this.update(keys);
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners).dispose();
    this.due.clear();
    this.held.clear();
    this.quietRun.end();
  }

  private update(keys: Iterable<string>): void {
    for (const key of keys) this.due.add(key);
    void this.work();
  }

  private async work(): Promise<void> {
    if (this.isWorking) return;
    this.isWorking = true;
    try {
      const pacer = new Pacer();
      for (const key of this.due) {
        const file = this.verdicts.files.has(key)
          ? await this.feed.file(key)
          : this.feed.known(key);
        const isHeld = [...this.held.values()].some((keys) => keys.has(key));
        if (!this.due.delete(key) || isHeld) continue;
        if (file) this.draw(file);
        else this.drawn.delete(key);
        await pacer.step();
      }
    } finally {
      this.isWorking = false;
    }
  }

  /** VS Code cannot make a stale mark fresh again, so an undone edit needs a new mark too. */
  private needsMark(verdict: Verdict, drawn: Verdict[] = []): boolean {
    const old = drawn.find(({ project }) => project === verdict.project);
    const { runId } = verdict;
    if (runId !== undefined && runId !== old?.runId && this.ownRunIds.has(runId)) return false;
    return !old || !isSame(old, verdict) || (isStale(old) && !isStale(verdict));
  }

  private draw(file: FileItems): void {
    const { tests = [], errors = [] } = this.recorded(file) ?? {};
    const before = this.drawn.get(file.item.id);
    const after: Drawn = { tests: new Map(), errors };
    const outdated: vscode.TestItem[] = [];
    let hasNewMarks = false;
    for (const [id, verdicts] of byTestId(tests)) {
      const isNew = verdicts.some((verdict) => this.needsMark(verdict, before?.tests.get(id)));
      const item = isNew && verdicts[0]?.unlisted ? file.itemFor(verdicts[0]) : file.get(id);
      if (item || !isNew) after.tests.set(id, verdicts);
      if (item && verdicts.some(isStale)) outdated.push(item);
      if (!item || !isNew) continue;
      showOutcomes(this.quietRun.for(item), item, verdicts);
      hasNewMarks = true;
    }
    this.drawErrors(file.item, errors, before?.errors ?? [], hasNewMarks);
    this.drawn.set(file.item.id, after);

    // A mark cannot be taken away, so one that the record has lost is dimmed.
    const lost = [...(before?.tests.keys() ?? [])].filter((id) => !after.tests.has(id));
    outdated.push(...lost.flatMap((id) => file.get(id) ?? []));
    const all = [...tests, ...errors];
    if (all.every(isStale) && (before || all.length > 0))
      this.controller.invalidateTestResults(file.item);
    else if (outdated.length > 0) this.controller.invalidateTestResults(outdated);
  }

  /** A new mark on any test makes VS Code drop the own state of its file. */
  private drawErrors(
    file: vscode.TestItem,
    errors: FileError[],
    drawn: FileError[],
    hasNewMarks: boolean,
  ): void {
    const gist = (list: FileError[]) => JSON.stringify(list.map(({ message }) => message));
    const differs = gist(errors) !== gist(drawn) || (drawn.some(isStale) && !errors.some(isStale));
    if (errors.length === 0) {
      if (differs && !hasNewMarks) this.quietRun.for(file).skipped(file);
    } else if (differs || (hasNewMarks && !this.quietRun.has(file))) {
      showErrors(this.quietRun.for(file), file, errors);
    }
  }
}
