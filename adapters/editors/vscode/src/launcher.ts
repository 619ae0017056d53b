// The one way in for every run: it checks trust, saves, and picks where the tests run.
import * as vscode from 'vscode';
import { debugTests } from './debug';
import { Explorer, type Mode, type Origin } from './explorer';
import { log, messageOf, showNotice, showProblems } from './log';
import type { Selection } from './protocol';
import { saveDocuments } from './save';
import type { Server } from './server';
import { onDidChangeSettings, setting } from './settings';
import { TestTerminal } from './terminal';
import { Verdicts } from './verdicts';
import { Watcher } from './watcher';

export class Launcher {
  explorer?: Explorer;
  readonly watcher: Watcher;
  private readonly verdicts: Verdicts;
  private readonly terminal: TestTerminal;
  private readonly active = new Set<vscode.CancellationTokenSource>();
  private readonly settingsListener = onDidChangeSettings(() => this.updateExplorer());
  private previous?: { mode: Mode; selection: Selection };

  constructor(
    private readonly server: Server,
    state: vscode.Memento,
  ) {
    this.verdicts = new Verdicts(server);
    this.terminal = new TestTerminal(server);
    this.watcher = new Watcher(server, this.verdicts, state, () => this.explorer);
    this.updateExplorer();
  }

  async launch(mode: Mode, selection: Selection, origin?: Origin): Promise<void> {
    if (!vscode.workspace.isTrusted) {
      showProblems(['Running tests runs the code of this workspace. Trust it first.'], {
        'Manage Trust': ['workbench.trust.manage'],
      });
      return;
    }
    log.info(`Asked to ${mode} ${JSON.stringify(selection)}`);
    if (mode === 'watch') {
      await saveDocuments();
      await this.watcher.add(selection, origin?.token);
      return;
    }
    this.previous = { mode, selection };
    const cancel = new vscode.CancellationTokenSource();
    const listener = origin?.token.onCancellationRequested(() => cancel.cancel());
    this.active.add(cancel);
    try {
      await saveDocuments();
      const needsExplorer = origin || selection.coverage || setting('runIn') === 'testExplorer';
      const explorer = needsExplorer ? this.explorer : undefined;
      if (mode === 'debug')
        await debugTests(this.server, selection, cancel, async () =>
          this.explorer?.followDebugger(selection, cancel, origin?.request),
        );
      else if (explorer) await explorer.run(selection, cancel, origin?.request);
      else await this.terminal.run(selection);
    } catch (error) {
      showProblems([messageOf(error)]);
    } finally {
      this.active.delete(cancel);
      listener?.dispose();
      cancel.dispose();
    }
  }

  /** In the given mode, or else as it was. */
  async repeat(mode?: Mode): Promise<void> {
    if (this.previous) await this.launch(mode ?? this.previous.mode, this.previous.selection);
    else showNotice('There is no previous run yet.');
  }

  cancel(): void {
    for (const source of this.active) source.cancel();
    this.watcher.cancelRun();
    this.terminal.interrupt();
  }

  dispose(): void {
    this.settingsListener.dispose();
    this.terminal.dispose();
    this.watcher.dispose();
    this.verdicts.dispose();
    this.explorer?.dispose();
  }

  private updateExplorer(): void {
    if (setting('testExplorer')) {
      this.explorer ??= new Explorer(this.server, this.verdicts, (...args) => this.launch(...args));
    } else {
      this.explorer?.dispose();
      this.explorer = undefined;
    }
  }
}
