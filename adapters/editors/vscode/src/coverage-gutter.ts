// Marks beside the lines of visible files, from the coverage that the server keeps.
import * as vscode from 'vscode';
import { log, messageOf, showProblems } from './log';
import type { CoverageMarks } from './protocol';
import type { Server } from './server';

const HIDDEN_KEY = 'coverageMarksAreHidden';
const TYPING_PAUSE_MS = 80;

/** The shapes differ, for those who cannot tell the colours apart. */
const LOOKS = {
  covered: { style: 'solid', width: 2, light: '#116329', dark: '#56d364' },
  uncovered: { style: 'double', width: 4, light: '#b3121f', dark: '#ff7b72' },
  stale: { style: 'dotted', width: 2, light: '#7d4e00', dark: '#e3b341' },
};

type Mark = keyof CoverageMarks;

/** A bar at the gutter's edge. An icon in the gutter would keep a click from setting a breakpoint. */
function decorationFor(mark: Mark): vscode.TextEditorDecorationType {
  const { style, width, light, dark } = LOOKS[mark];
  return vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    borderStyle: style,
    borderWidth: `0 0 0 ${width}px`,
    light: { borderColor: light },
    dark: { borderColor: dark },
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
}

export class CoverageGutter {
  private readonly decorations = (Object.keys(LOOKS) as Mark[]).map((mark) => ({
    mark,
    type: decorationFor(mark),
  }));
  private readonly listeners: vscode.Disposable[];
  private hasCoverage = false;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly server: Server,
    private readonly state: vscode.Memento,
  ) {
    this.listeners = [
      server.onDidStart(() => this.subscribe()),
      server.onCoverageChange(({ files }) => {
        this.hasCoverage ||= files > 0;
        this.refresh();
      }),
      vscode.window.onDidChangeVisibleTextEditors(() => this.refresh()),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (document.uri.scheme !== 'file') return;
        this.timer ??= setTimeout(() => this.refresh(), TYPING_PAUSE_MS);
      }),
      vscode.commands.registerCommand('jtr.toggleCoverageMarks', () => this.toggle()),
      vscode.commands.registerCommand('jtr.clearCoverage', () =>
        server.request('jtr/clearCoverage', {}).catch((error) => showProblems([messageOf(error)])),
      ),
    ];
  }

  dispose(): void {
    clearTimeout(this.timer);
    vscode.Disposable.from(
      ...this.listeners,
      ...this.decorations.map(({ type }) => type),
    ).dispose();
  }

  private subscribe(): void {
    this.server.request('jtr/coverage', {}).catch((error) => log.warn(messageOf(error)));
  }

  private async toggle(): Promise<void> {
    await this.state.update(HIDDEN_KEY, !this.state.get(HIDDEN_KEY));
    this.refresh();
  }

  private refresh(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (!this.hasCoverage) return;
    for (const editor of vscode.window.visibleTextEditors) {
      if (editor.document.uri.scheme !== 'file') continue;
      this.mark(editor).catch((error) => log.warn(messageOf(error)));
    }
  }

  private async mark(editor: vscode.TextEditor): Promise<void> {
    const { uri, version } = editor.document;
    const marks = await this.server.request('jtr/coverageMarks', { uri: uri.toString() });
    // The edit that came in between has asked again.
    if (editor.document.version !== version) return;
    for (const { mark, type } of this.decorations) {
      const lines = this.state.get(HIDDEN_KEY) ? [] : marks[mark];
      editor.setDecorations(
        type,
        lines.map((line) => new vscode.Range(line, 0, line, 0)),
      );
    }
  }
}
