import * as vscode from 'vscode';
import { openAttachment } from './attachments';
import type { Mode } from './explorer';
import type { Launcher } from './launcher';
import { log } from './log';
import type { Selection, SourceLine } from './protocol';
import type { Server } from './server';
import { fromCursor, fromLens, fromResources, type Picked, throughSources } from './targets';

export function registerCommands(server: Server, launcher: Launcher): vscode.Disposable {
  const starts =
    <Args extends unknown[]>(
      mode: Mode,
      pick: (...args: Args) => Picked | Promise<Picked>,
      extra?: Selection,
    ) =>
    async (...args: Args) => {
      const selection = await pick(...args);
      if (selection) await launcher.launch(mode, { ...selection, ...extra });
    };
  const atCursor = () => fromCursor(server);
  const aroundCursor = async () => throughSources(server, await atCursor());
  const aroundFiles = (clicked?: unknown, selected?: unknown) =>
    throughSources(server, fromResources(clicked, selected));
  const failed = () => ({ failed: true });
  const snapshots = { updateSnapshots: true };
  const coverage = { coverage: true };

  const commands = {
    run: starts('run', fromLens),
    debug: starts('debug', fromLens),
    updateSnapshots: starts('run', fromLens, snapshots),
    runAtCursor: starts('run', aroundCursor),
    debugAtCursor: starts('debug', aroundCursor),
    updateSnapshotsAtCursor: starts('run', atCursor, snapshots),
    runFile: starts('run', aroundFiles),
    debugFile: starts('debug', aroundFiles),
    updateSnapshotsInFile: starts('run', fromResources, snapshots),
    runPath: starts('run', aroundFiles),
    debugPath: starts('debug', aroundFiles),
    coverage: starts('run', fromLens, coverage),
    coverageAtCursor: starts('run', aroundCursor, coverage),
    coverageFile: starts('run', aroundFiles, coverage),
    coveragePath: starts('run', aroundFiles, coverage),
    runFailed: starts('run', failed),
    debugFailed: starts('debug', failed),
    runChanged: starts('run', () => ({ changed: true })),
    runRelated: starts('run', (...related: SourceLine[]) => ({ related })),
    runLast: () => launcher.repeat(),
    debugLast: () => launcher.repeat('debug'),
    watch: starts('watch', fromLens),
    watchAtCursor: starts('watch', atCursor),
    watchFile: starts('watch', fromResources),
    watchAll: starts('watch', () => ({})),
    watchAllWithCoverage: starts('watch', () => coverage),
    pauseWatching: () => server.request('jtr/pauseWatch', {}),
    resumeWatching: () => launcher.watcher.resume(),
    runDue: () => server.request('jtr/runDue', {}),
    stopWatching: () => launcher.watcher.stop(),
    cancel: () => launcher.cancel(),
    restart: () => server.restart(),
    openAttachment,
    showLog: () => log.show(),
  };
  return vscode.Disposable.from(
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`jtr.${name}`, run),
    ),
  );
}
