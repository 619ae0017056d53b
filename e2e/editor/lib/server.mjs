// A real VS Code, served by code-server on loopback, with everything it writes in one new folder.
import { existsSync, mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { writeFiles } from '../../lib/files.mjs';
import { outputOf, start } from '../../lib/process.mjs';
import { createEnvironment } from '../../lib/project.mjs';
import { runtimePath } from '../../lib/tools.mjs';
import { descendantsOf, endTree } from './process-tree.mjs';

const LIFETIME_MS = 3_600_000;
const LISTENING = /listening on (http:\/\/127\.0\.0\.1:\d+)\//;

const OFFLINE_SETTINGS = {
  'extensions.autoCheckUpdates': false,
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
  'remote.autoForwardPorts': false,
  'telemetry.telemetryLevel': 'off',
  'typescript.disableAutomaticTypeAcquisition': true,
};

const QUIET_SETTINGS = {
  'chat.disableAIFeatures': true,
  'editor.autoClosingBrackets': 'never',
  'editor.autoClosingQuotes': 'never',
  'editor.autoSurround': 'never',
  'editor.cursorBlinking': 'solid',
  'editor.minimap.enabled': false,
  'editor.parameterHints.enabled': false,
  'editor.quickSuggestions': false,
  'editor.suggestOnTriggerCharacters': false,
  'files.autoSave': 'off',
  'files.hotExit': 'off',
  'git.enabled': false,
  'javascript.validate.enable': false,
  'terminal.integrated.enablePersistentSessions': false,
  // Without the GPU, a terminal's text is in the page.
  'terminal.integrated.gpuAcceleration': 'off',
  'testing.automaticallyOpenPeekView': 'never',
  'typescript.tsserver.useSyntaxServer': 'always',
  'typescript.validate.enable': false,
  'workbench.reduceMotion': 'on',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
};

/** conda's launcher takes any Node from PATH and splits its arguments, so it is passed over. */
async function serverCommand() {
  const launcher = await runtimePath('code-server');
  const entry = join(dirname(launcher), '../share/code-server/out/node/entry.js');
  return existsSync(entry) ? [join(dirname(launcher), 'node'), entry] : [launcher];
}

/** A handle on a running server. Its fields are plain data, which another process can pass in. */
export class Server {
  constructor({ home, origin, pid }) {
    Object.assign(this, { home, origin, pid });
  }

  /** VS Code keeps a folder of logs here for each extension host. */
  get logFolder() {
    return join(this.home, 'user/logs');
  }

  /** The cache folder of every jtr that the editor starts. */
  get cacheFolder() {
    return join(this.home, 'cache');
  }

  /** Replaces the user's settings. */
  writeSettings(settings) {
    const all = { ...QUIET_SETTINGS, ...settings, ...OFFLINE_SETTINGS };
    writeFiles(this.home, { 'user/User/settings.json': all });
  }

  /** The address of a window on a folder or a .code-workspace file. */
  addressOf(workspace, payload = {}) {
    const query = new URLSearchParams({
      [workspace.endsWith('.code-workspace') ? 'workspace' : 'folder']: workspace,
      payload: JSON.stringify(Object.entries(payload)),
    });
    return `${this.origin}/?${query}`;
  }

  /** How the browser names a path of this machine, as in a payload's `extensionTestsPath`. */
  uriOf(path) {
    return `vscode-remote://${new URL(this.origin).host}${encodeURI(path)}`;
  }

  extensionHosts() {
    return descendantsOf(this.pid).filter(({ command }) =>
      command.includes('--type=extensionHost'),
    );
  }

  /** A closed window leaves its extension host waiting for it to come back. */
  endExtensionHosts() {
    for (const { pid } of this.extensionHosts()) endTree(pid);
  }
}

/**
 * Starts a server, and returns it with `stop`, which ends its processes and removes its folder.
 * - `vsix`: the extension to install. `settings`: the user's settings.
 * - `env` and `args` are added to the server's. `runtimes`: `bun` and `deno`, to put them on PATH.
 * - `workspaceTrust`: opens folders as untrusted.
 */
export async function startServer(options = {}) {
  const { vsix, settings, args = [], runtimes, workspaceTrust = false } = options;
  const [program, ...entry] = await serverCommand();
  const home = mkdtempSync(join(realpathSync(tmpdir()), 'jtr-editor-'));
  const server = new Server({ home });
  let running;
  const endProcesses = () => {
    const { pid, exitCode, signalCode } = running?.child ?? {};
    if (pid && exitCode === null && signalCode === null) endTree(pid);
  };
  const stop = async () => {
    process.off('exit', endProcesses);
    endProcesses();
    running?.child.stdout.destroy();
    running?.child.stderr.destroy();
    await running?.done;
    if (process.env.JTR_KEEP) console.log(`kept ${home}`);
    else await rm(home, { recursive: true, force: true, maxRetries: 3 });
  };
  process.on('exit', endProcesses);

  try {
    const env = {
      ...(await createEnvironment(home, 24, runtimes)),
      // The developer's shell profile stays out of the terminal.
      HOME: home,
      SHELL: '/bin/bash',
      EXTENSIONS_GALLERY: '{}',
      // Without this, the extension host takes PATH from a login shell.
      VSCODE_CLI: '1',
      ...options.env,
    };
    const common = [
      ...entry,
      ...['--user-data-dir', join(home, 'user'), '--extensions-dir', join(home, 'extensions')],
    ];
    server.writeSettings(settings);
    if (vsix) await outputOf(program, [...common, '--install-extension', vsix], { env });
    const serving = [
      ...['--bind-addr', '127.0.0.1:0', '--auth', 'none'],
      ...['--disable-telemetry', '--disable-update-check', '--disable-proxy'],
      ...(workspaceTrust ? [] : ['--disable-workspace-trust']),
    ];
    running = start(program, [...common, ...serving, ...args], { env, timeout: LIFETIME_MS });
    server.pid = running.child.pid;
    [, server.origin] = (await running.waitFor(LISTENING)).match(LISTENING);
    return { server, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
