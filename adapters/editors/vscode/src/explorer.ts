// The Test Explorer: its controller and its profiles.
import * as vscode from 'vscode';
import { ExplorerRun } from './explorer-run';
import { log, messageOf, showProblems } from './log';
import type { Selection, Target } from './protocol';
import { QuietRun } from './quiet-run';
import { loadCoverageDetails } from './run-coverage';
import type { Server } from './server';
import { Tree } from './tree';
import { TreeFeed } from './tree-feed';
import { VerdictMarks } from './verdict-marks';
import type { Verdicts } from './verdicts';

export type Mode = 'run' | 'debug' | 'watch';

/** What a profile asks for. */
export interface Origin {
  request: vscode.TestRunRequest;
  token: vscode.CancellationToken;
}

type Launch = (mode: Mode, selection: Selection, origin: Origin) => Promise<void>;

/** One target for each file or folder. */
function merge(targets: Target[]): Target[] {
  const byUri = new Map<string, Target>();
  for (const target of targets) {
    const known = byUri.get(target.uri);
    if (known && target.ids) known.ids?.push(...target.ids);
    else byUri.set(target.uri, target);
  }
  return [...byUri.values()];
}

export class Explorer {
  readonly controller = vscode.tests.createTestController('jtr', 'jtr');
  private readonly tree = new Tree(this.controller);
  private readonly feed: TreeFeed;
  private readonly marks: VerdictMarks;
  private readonly trustListener = vscode.workspace.onDidGrantWorkspaceTrust(() =>
    this.addProfiles(),
  );
  private runProfile?: vscode.TestRunProfile;
  private debugProfile?: vscode.TestRunProfile;
  private coverageProfile?: vscode.TestRunProfile;

  constructor(
    private readonly server: Server,
    verdicts: Verdicts,
    private readonly launch: Launch,
  ) {
    this.feed = new TreeFeed(server, this.tree);
    const firstScan = this.feed.scan();
    this.controller.refreshHandler = async (token) => {
      await Promise.all([this.feed.scan(true), this.collect(token)]);
    };
    this.controller.resolveHandler = async (item) => {
      if (item) return this.tree.files.get(item.id)?.fill();
      this.feed.fillAll();
      await firstScan;
    };
    if (vscode.workspace.isTrusted) this.addProfiles();
    const quietRun = new QuietRun(() => this.createQuietRun('Recorded verdicts', this.runProfile));
    this.marks = new VerdictMarks(server, verdicts, this.controller, this.feed, quietRun);
  }

  async run(
    selection: Selection,
    cancel: vscode.CancellationTokenSource,
    given?: vscode.TestRunRequest,
  ) {
    const request = given ?? (await this.requestFor(selection));
    const run = this.controller.createTestRun(request);
    run.token.onCancellationRequested(() => cancel.cancel());
    const requested = request.include ?? Array.from(this.controller.items, ([, item]) => item);
    const explorerRun = new ExplorerRun(this.server, this.feed, this.marks, run, requested);
    await explorerRun.perform(selection, cancel.token);
  }

  /** For a run that the server has started. */
  follow(coverage: boolean | undefined, cancel: () => void): ExplorerRun {
    const profile = coverage ? this.coverageProfile : this.runProfile;
    const run = this.createQuietRun('Continuous run', profile);
    run.token.onCancellationRequested(cancel);
    return new ExplorerRun(this.server, this.feed, this.marks, run, []);
  }

  /** For a run that a debugger has started. */
  async followDebugger(
    selection: Selection,
    cancel: vscode.CancellationTokenSource,
    given?: vscode.TestRunRequest,
  ): Promise<ExplorerRun> {
    const { include, exclude } = given ?? (await this.requestFor(selection));
    // The focus stays with the debugger.
    const request = new vscode.TestRunRequest(include, exclude, this.debugProfile, false, true);
    const run = this.controller.createTestRun(request);
    run.token.onCancellationRequested(() => cancel.cancel());
    return new ExplorerRun(this.server, this.feed, this.marks, run, []);
  }

  dispose(): void {
    vscode.Disposable.from(this.trustListener, this.marks, this.feed, this.controller).dispose();
  }

  /** VS Code opens neither a view nor a peek for a continuous run. */
  private createQuietRun(name: string, profile?: vscode.TestRunProfile): vscode.TestRun {
    const request = new vscode.TestRunRequest([], undefined, profile, true, true);
    return this.controller.createTestRun(request, name, false);
  }

  /** Asks the frameworks for the tests that only they can tell. The tree follows by itself. */
  private async collect(token: vscode.CancellationToken): Promise<void> {
    if (!vscode.workspace.isTrusted) return;
    try {
      showProblems((await this.server.request('jtr/collect', {}, token)).problems);
    } catch (error) {
      log.warn(`The frameworks were not asked for their tests: ${messageOf(error)}`);
    }
  }

  private addProfiles(): void {
    const { Run, Debug, Coverage } = vscode.TestRunProfileKind;
    const handler =
      (mode: Mode, extra?: Selection) =>
      (request: vscode.TestRunRequest, token: vscode.CancellationToken) =>
        this.launch(
          request.continuous ? 'watch' : mode,
          { ...this.selectionOf(request), ...extra },
          { request, token },
        );
    this.runProfile = this.controller.createRunProfile('Run', Run, handler('run'), true);
    this.debugProfile = this.controller.createRunProfile('Debug', Debug, handler('debug'), true);
    const measure = handler('run', { coverage: true });
    this.coverageProfile = this.controller.createRunProfile('Coverage', Coverage, measure, true);
    this.coverageProfile.loadDetailedCoverage = (_, file) => loadCoverageDetails(this.server, file);
    this.coverageProfile.loadDetailedCoverageForTest = (_, file, test) =>
      loadCoverageDetails(this.server, file, test);
    this.runProfile.supportsContinuousRun = this.coverageProfile.supportsContinuousRun = true;
    this.controller.createRunProfile(
      'Update Snapshots',
      Run,
      handler('run', { updateSnapshots: true }),
    );
  }

  private selectionOf({ include, exclude }: vscode.TestRunRequest): Selection {
    const targets = (items?: readonly vscode.TestItem[]) =>
      items && merge(items.map((item) => this.tree.targetOf(item)));
    return { include: targets(include), exclude: targets(exclude) };
  }

  private async requestFor({
    include,
    exclude,
    coverage,
  }: Selection): Promise<vscode.TestRunRequest> {
    for (const { uri } of include ?? []) await this.feed.file(uri);
    const items = (targets?: Target[]) => targets?.flatMap((target) => this.tree.itemsOf(target));
    const profile = coverage ? this.coverageProfile : this.runProfile;
    return new vscode.TestRunRequest(items(include), items(exclude), profile, false, false);
  }
}
