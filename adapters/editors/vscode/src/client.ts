// One `jtr serve` process, from its start to its end.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import * as vscode from 'vscode';
import {
  CloseAction,
  ErrorAction,
  LanguageClient,
  RevealOutputChannelOn,
} from 'vscode-languageclient/node';
import { log } from './log';

const LANGUAGES = ['javascript', 'javascriptreact', 'typescript', 'typescriptreact'];

/** Leaves messages to its owner, who can name a next step. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

async function startProcess(binary: string) {
  const child = spawn(binary, ['serve'], { windowsHide: true });
  await once(child, 'spawn');
  log.info(`Started ${binary} as process ${child.pid}`);
  createInterface(child.stderr).on('line', (line) => log.warn(line));
  child.on('exit', (code, signal) => log.info(`Process ${child.pid} ended with ${signal ?? code}`));
  return { reader: child.stdout, writer: child.stdin };
}

export function createClient(
  binary: string,
  settings: object,
  onClosed: () => void,
): LanguageClient {
  return new QuietClient('jtr', 'jtr', () => startProcess(binary), {
    documentSelector: LANGUAGES.map((language) => ({ scheme: 'file', language })),
    initializationOptions: {
      ...settings,
      trusted: vscode.workspace.isTrusted,
      clientCommands: true,
    },
    initializationFailedHandler: () => false,
    outputChannel: log,
    revealOutputChannelOn: RevealOutputChannelOn.Never,
    diagnosticCollectionName: 'jtr',
    // They repeat the lenses, and would put a light bulb on every line of a test.
    middleware: { provideCodeActions: () => [] },
    errorHandler: {
      error: () => ({ action: ErrorAction.Continue, handled: true }),
      closed() {
        onClosed();
        return { action: CloseAction.DoNotRestart, handled: true, message: 'The server has gone.' };
      },
    },
  });
}
