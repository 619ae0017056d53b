// One run whose results go to the Test Explorer.
import { randomUUID } from 'node:crypto';
import type * as vscode from 'vscode';
import { naming } from './convert';
import type { FileItems } from './file-items';
import { log, messageOf, showNotice, showProblems } from './log';
import { Pacer } from './pacer';
import type { EndEvent, NoticeEvent, RunEvent, Selection } from './protocol';
import { addCoverage } from './run-coverage';
import { RunReport } from './run-report';
import { NotRunningError, type Server } from './server';
import { setting } from './settings';
import type { TreeFeed } from './tree-feed';
import type { VerdictMarks } from './verdict-marks';

export class ExplorerRun {
  private readonly report: RunReport;
  private readonly files = new Map<string, FileItems>();
  private readonly pacer = new Pacer();
  private readonly notices: NoticeEvent[] = [];
  private readonly reported = new Set<string>();
  private recorded = Promise.resolve();
  private runId = '';
  private hasCoverage = false;

  constructor(
    private readonly server: Server,
    private readonly feed: TreeFeed,
    private readonly marks: VerdictMarks,
    private readonly run: vscode.TestRun,
    private readonly requested: readonly vscode.TestItem[],
  ) {
    this.report = new RunReport(run);
  }

  async perform(selection: Selection, token: vscode.CancellationToken): Promise<void> {
    const runId = randomUUID();
    const listener = this.server.onRunEvents((batch) => {
      if (batch.runId === runId) this.take(runId, batch.events);
    });
    try {
      const end = await this.server.request('jtr/run', { ...selection, runId }, token);
      await this.recorded;
      log.info(`The run ended: ${JSON.stringify(end)}`);
      if (!token.isCancellationRequested) this.showNotices(selection, end);
    } catch (error) {
      await this.recorded;
      if (token.isCancellationRequested) return this.settle(true);
      log.warn(messageOf(error));
      this.report.abort(
        error instanceof NotRunningError
          ? error.message
          : 'The server stopped before the run had ended. Run the tests again.',
        this.requested,
      );
    } finally {
      listener.dispose();
      showProblems(this.report.problems);
      this.end();
    }
  }

  take(runId: string, events: RunEvent[]): void {
    this.runId = runId;
    for (const event of events) if ('uri' in event && event.uri) this.marks.hold(runId, event.uri);
    this.recorded = this.recorded.then(() => this.record(runId, events));
  }

  /** Ends a run that the server started. Its problems would otherwise pop up on every save. */
  async close(): Promise<void> {
    await this.recorded;
    for (const problem of this.report.problems) log.warn(problem);
    this.end();
  }

  /** Ends a run of a debugged jtr, which has no `end` if its session was stopped. */
  async closeDebugged(end: EndEvent | undefined): Promise<void> {
    await this.recorded;
    // The server reads what another process has recorded only now and then, unless it is asked.
    await this.server.request('jtr/verdicts', {}).catch((error) => log.warn(messageOf(error)));
    for (const file of this.files.values()) this.marks.noteShown(file, this.reported);
    if (end) this.take(this.runId, [end]);
    else this.settle(true);
    await this.close();
  }

  async abandon(): Promise<void> {
    await this.recorded;
    this.report.abort('The server stopped before the run had ended.', []);
    await this.close();
  }

  private end(): void {
    this.run.end();
    this.marks.release(this.runId);
  }

  private settle(isCancelled: boolean): void {
    for (const file of this.files.values())
      this.report.keepFailures(file, this.marks.recorded(file));
    if (isCancelled) this.report.markUnfinished();
  }

  /** Notices go to the run's output. Those that say why the user got nothing are also shown. */
  private showNotices({ coverage }: Selection, end: EndEvent): void {
    const installs = this.notices.filter(({ install }) => install);
    const ran = end.passed + end.failed + end.errored + end.skipped + end.todo + end.errors;
    if (installs.length > 0) this.report.problems.push(...installs.map(naming));
    else if (this.notices.length > 0 && (ran === 0 || (coverage && !this.hasCoverage)))
      showNotice([...new Set(this.notices.map(naming))].join(' '));
  }

  private async record(runId: string, events: RunEvent[]): Promise<void> {
    const isVerbose = setting('verboseLog');
    for (const event of events) {
      if (isVerbose) log.info(JSON.stringify(event));
      if (event.event === 'result') this.reported.add(event.id);
      if (event.event === 'notice') this.notices.push(event);
      if (event.event === 'end') this.settle(event.cancelled > 0);
      if (event.event === 'coverage') {
        this.hasCoverage = event.files.length > 0;
        addCoverage(this.run, runId, event, ({ uri, id }) => this.files.get(uri)?.get(id));
      }
      this.report.add(event, await this.fileOf(event));
      await this.pacer.step();
    }
  }

  private async fileOf(event: RunEvent): Promise<FileItems | undefined> {
    const uri = 'uri' in event ? event.uri : undefined;
    if (!uri) return undefined;
    const known = this.files.get(uri) ?? (await this.feed.file(uri));
    const file = known ?? ('titles' in event ? this.feed.placeholder(uri) : undefined);
    if (file) this.files.set(uri, file);
    return file;
  }
}
