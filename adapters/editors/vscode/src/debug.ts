// Has the debugger start jtr, in one session after another, and shows the runs that it reports.
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { naming } from './convert';
import { listenForRuns } from './debug-events';
import type { ExplorerRun } from './explorer-run';
import type { DebugOptions } from './jest-runner';
import { log, showProblems, showRemarks } from './log';
import type { EndEvent, RunEvent, Selection } from './protocol';
import type { Server } from './server';
import { debugOptions } from './settings';

// VS Code runs the command of such a variable in any string of a configuration, and has no escape.
const COMMAND_VARIABLE = /\$\{(command|input):[^}"]*\}?/;

/** The attributes that say how a program starts are handed to jtr, which starts the framework. */
function withOptions(
  base: vscode.DebugConfiguration,
  { args, env, runtimeExecutable, program, cwd, ...others }: DebugOptions,
): vscode.DebugConfiguration {
  const attributes = [
    ...Object.entries({ runtimeExecutable, program, cwd }).filter(([, value]) => value),
    ...Object.keys(env ?? {}).map((name) => ['env', name]),
  ].map(([name, value]) => `${name}=${value}`);
  return {
    ...base,
    ...others,
    args: ['--', ...attributes, '--', args ?? []].flat(),
    env: { ...Object(env), ...base.env },
  };
}

class Debugging {
  private session?: vscode.DebugSession;
  private options: DebugOptions = {};

  constructor(
    private readonly cancel: vscode.CancellationTokenSource,
    private readonly startRun: () => Promise<ExplorerRun | undefined>,
  ) {}

  /** Waits for the session's end, and tells whether there was one. */
  async launch(
    base: vscode.DebugConfiguration,
    framework: string,
    firstFile?: string,
  ): Promise<boolean> {
    const folder = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(base.cwd));
    const jtrLaunch = randomUUID();
    const isOurs = (session: vscode.DebugSession) =>
      !session.parentSession && session.configuration.jtrLaunch === jtrLaunch;
    const listeners: vscode.Disposable[] = [];
    const ended = new Promise<void>((resolve) => {
      listeners.push(
        vscode.debug.onDidTerminateDebugSession((session) => isOurs(session) && resolve()),
        vscode.debug.onDidStartDebugSession((session) => {
          if (!isOurs(session)) return;
          this.session = session;
          const stop = () => vscode.debug.stopDebugging(session);
          listeners.push(this.cancel.token.onCancellationRequested(stop));
        }),
      );
    });
    try {
      log.info(`Debugging ${base.name}`);
      this.options = debugOptions(framework, folder);
      const configuration: vscode.DebugConfiguration = {
        ...withOptions(base, this.options),
        jtrLaunch,
      };
      // The program is jtr, in which js-debug cannot stop.
      if (configuration.stopOnEntry === true) configuration.stopOnEntry = firstFile;
      const hasStarted = await vscode.debug.startDebugging(folder, configuration);
      if (hasStarted) await ended;
      return hasStarted;
    } finally {
      vscode.Disposable.from(...listeners).dispose();
    }
  }

  async follow(batches: AsyncIterable<RunEvent[]>): Promise<void> {
    const runId = randomUUID();
    const run = await this.startRun();
    let end: EndEvent | undefined;
    for await (const events of batches) {
      for (const event of events) {
        if (event.event === 'end') end = event;
        else run?.take(runId, [event]);
        if (event.event === 'notice' && event.attach) void this.attach(event.attach);
        if (event.event === 'error' && event.setup) showProblems([naming(event)]);
      }
    }
    await run?.closeDebugged(end);
  }

  /** For a process that the session's own debugger cannot get into. It would wait for ever. */
  private async attach(base: vscode.DebugConfiguration): Promise<void> {
    const { args, env, runtimeArgs, runtimeExecutable, program, ...others } = this.options;
    const parentSession = this.session;
    const start = vscode.debug.startDebugging(
      parentSession?.workspaceFolder,
      { ...base, ...others },
      { parentSession, lifecycleManagedByParent: true },
    );
    if (await start.then(Boolean, () => false)) return;
    showProblems([`Cannot attach to the tests. Install a debugger of the type "${base.type}".`]);
    this.cancel.cancel();
  }
}

/** `startRun` gives a run of the Test Explorer for each start and restart of a session. */
export async function debugTests(
  server: Server,
  selection: Selection,
  cancel: vscode.CancellationTokenSource,
  startRun: () => Promise<ExplorerRun | undefined>,
) {
  const debugging = new Debugging(cancel, startRun);
  const listener = await listenForRuns((batches) => debugging.follow(batches));
  try {
    const eventSocket = listener.path;
    const answer = await server.request('jtr/debugSessions', { ...selection, eventSocket });
    showRemarks(answer);
    for (const [index, base] of answer.configurations.entries()) {
      const [variable] = COMMAND_VARIABLE.exec(JSON.stringify(base)) ?? [];
      if (variable) {
        showProblems([
          `Cannot debug with ${variable} in a path, as VS Code would run it as a command. Rename it.`,
        ]);
        return;
      }
      if (cancel.token.isCancellationRequested) return;
      const framework = answer.frameworks[index] ?? '';
      if (!(await debugging.launch(base, framework, answer.firstFiles[index]))) return;
    }
  } finally {
    await listener.close();
  }
}
