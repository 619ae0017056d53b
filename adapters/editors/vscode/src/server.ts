// Keeps a server alive, and tells it the settings.
import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { binaryPath } from './binary';
import { createClient } from './client';
import { log, messageOf, showProblems } from './log';
import type {
  CoverageTotals,
  Requests,
  RunEvents,
  TreeChange,
  VerdictsChange,
  WatchState,
} from './protocol';
import { onDidChangeSettings, serverSettings } from './settings';

const MOST_CRASHES = 5;
const CRASH_MEMORY_MS = 180_000;

export class NotRunningError extends Error {}

export class Server {
  private readonly started = new vscode.EventEmitter<void>();
  private readonly treeChanged = new vscode.EventEmitter<TreeChange>();
  private readonly runEvents = new vscode.EventEmitter<RunEvents>();
  private readonly coverageChanged = new vscode.EventEmitter<CoverageTotals>();
  readonly onCoverageChange = this.coverageChanged.event;
  private readonly watchChanged = new vscode.EventEmitter<WatchState>();
  readonly onWatchChange = this.watchChanged.event;
  private readonly verdictsChanged = new vscode.EventEmitter<VerdictsChange>();
  readonly onVerdictsChange = this.verdictsChanged.event;
  readonly onDidStart = this.started.event;
  readonly onTreeChange = this.treeChanged.event;
  readonly onRunEvents = this.runEvents.event;

  private readonly listeners = [
    onDidChangeSettings(() => this.configure()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => this.configure()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => this.restart()),
  ];
  /** Starts, stops and changes of settings take turns, and requests wait for them. */
  private client: Promise<LanguageClient | undefined> = Promise.resolve(undefined);
  private binary = '';
  private sentSettings = '';
  private crashTimes: number[] = [];

  constructor(private readonly extension: vscode.Uri) {}

  async request<Method extends keyof Requests>(
    method: Method,
    params: Requests[Method][0],
    token?: vscode.CancellationToken,
  ): Promise<Requests[Method][1]> {
    const client = await this.client;
    if (!client) throw new NotRunningError('The server is not running. Run "jtr: Restart Server".');
    return token ? client.sendRequest(method, params, token) : client.sendRequest(method, params);
  }

  async restart(): Promise<void> {
    this.crashTimes = [];
    await this.replaceClient(() => this.start());
  }

  async dispose(): Promise<void> {
    for (const listener of this.listeners) listener.dispose();
    await this.replaceClient(async () => undefined);
  }

  private replaceClient(next: () => Promise<LanguageClient | undefined>) {
    this.client = this.client.then(async (old) => {
      if (old?.isRunning()) await old.dispose().catch((error) => log.warn(messageOf(error)));
      return next();
    });
    return this.client;
  }

  private async start(): Promise<LanguageClient | undefined> {
    this.binary = binaryPath(this.extension);
    try {
      const settings = await serverSettings();
      this.sentSettings = JSON.stringify(settings);
      let hasStarted = false;
      const client = createClient(this.binary, settings, () => hasStarted && this.recover());
      client.onNotification('jtr/treeChanged', (change) => this.treeChanged.fire(change));
      client.onNotification('jtr/runEvents', (events) => this.runEvents.fire(events));
      client.onNotification('jtr/coverageChanged', (totals) => this.coverageChanged.fire(totals));
      client.onNotification('jtr/watchChanged', (state) => this.watchChanged.fire(state));
      client.onNotification('jtr/verdictsChanged', (change) => this.verdictsChanged.fire(change));
      await client.start();
      hasStarted = true;
      this.started.fire();
      return client;
    } catch (error) {
      showProblems(
        [
          `Cannot start ${this.binary} (${messageOf(error)}). Set jtr.path to a jtr binary, or clear it to use the bundled one.`,
        ],
        { 'Open Settings': ['workbench.action.openSettings', 'jtr.path'] },
      );
      return undefined;
    }
  }

  private recover(): void {
    this.watchChanged.fire({ state: 'off', due: 0 });
    const now = Date.now();
    this.crashTimes = [...this.crashTimes.filter((time) => now - time < CRASH_MEMORY_MS), now];
    const givesUp = this.crashTimes.length >= MOST_CRASHES;
    this.client = this.client.then(() => (givesUp ? undefined : this.start()));
    if (givesUp) {
      showProblems(['The server keeps crashing. Look at the log, then restart it.'], {
        Restart: ['jtr.restart'],
      });
    }
  }

  private configure(): void {
    if (binaryPath(this.extension) !== this.binary) {
      void this.restart();
      return;
    }
    this.client = this.client.then(async (client) => {
      if (client) await this.sendSettings(client).catch((error) => log.warn(messageOf(error)));
      return client;
    });
  }

  private async sendSettings(client: LanguageClient): Promise<void> {
    const jtr = await serverSettings();
    if (JSON.stringify(jtr) === this.sentSettings) return;
    this.sentSettings = JSON.stringify(jtr);
    await client.sendNotification('workspace/didChangeConfiguration', { settings: { jtr } });
  }
}
