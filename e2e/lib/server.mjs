// A client of `jtr serve`, on the vscode-jsonrpc package:
//
//   await using server = await startServer(project);
//   server.open('a.test.js');
//   const lenses = await server.lenses('a.test.js');
//
// Leaving the scope shuts the server down, and fails if it then crashes, leaks or complains.
import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { Writable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import {
  createMessageConnection,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-jsonrpc/node';
import { jtrPath } from './tools.mjs';

const DEADLINE_MS = 90_000;

const MODERN_CLIENT = {
  window: { workDoneProgress: true },
  workspace: {
    configuration: true,
    codeLens: { refreshSupport: true },
    didChangeWatchedFiles: { dynamicRegistration: true },
  },
  textDocument: {
    codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: [] } } },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true },
    publishDiagnostics: { relatedInformation: true },
  },
};

export const at = (line, character = 0) => ({ line, character });
export const span = (start, end = start) => ({ start, end });

/** The titles of a tree's tests, each with those of its suites. */
export const titlesOf = (nodes, above = '') =>
  nodes.flatMap(({ title, children }) =>
    children ? titlesOf(children, `${above}${title} > `) : above + title,
  );

/** The verdicts among a run's events, as sorted `status title` lines. */
export const verdictsOf = (events) =>
  events
    .filter(({ event }) => event === 'result')
    .map(({ status, titles }) => `${status} ${titles.join(' > ')}`)
    .sort();

/** Resolves once the process has ended. An orphan stays a zombie until the system collects it. */
export async function processEnd(pid) {
  const signal = AbortSignal.timeout(DEADLINE_MS);
  const state = () =>
    spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout;
  while (/^\s*[^Z\s]/.test(state())) await setTimeout(50, undefined, { signal });
}

class Server {
  /** What the server has said so far: `{ method, params }` for each notification and request. */
  messages = [];
  /** By URI, as `jtr/treeChanged` and `textDocument/publishDiagnostics` have left them. */
  tree = new Map();
  diagnostics = new Map();
  /** The client's answers to the server's requests, by method. */
  answers = {};
  answerOthers = () => null;
  stderr = '';
  #changes = new EventEmitter();
  #runs = 0;

  constructor(project) {
    this.project = project;
    const [program, ...args] = project.serverCommand ?? [jtrPath];
    this.child = spawn(program, [...args, 'serve', '--stdio'], {
      cwd: project.home,
      env: project.env,
    });
    this.child.stderr.on('data', (text) => {
      this.stderr += text;
    });
    this.exited = once(this.child, 'close').then(([code, signal]) => signal ?? code);
    const reader = new StreamMessageReader(this.child.stdout);
    // Its timer for a message that was cut short would keep the test's process alive.
    reader.partialMessageTimeout = 0;
    // A write counts as done at once, or `together` would wait for ever.
    const input = new Writable({
      write: (bytes, _, done) => {
        this.child.stdin.write(bytes);
        done();
      },
    });
    this.child.stdin.on('error', () => {});
    this.connection = createMessageConnection(reader, new StreamMessageWriter(input));
    this.connection.onNotification((method, params) => this.#take(method, params));
    this.connection.onUnhandledProgress((params) => this.#take('$/progress', params));
    this.connection.onRequest((method, params) => {
      this.#take(method, params);
      return this.answers[method] ?? this.answerOthers();
    });
    this.connection.listen();
    this.exited.then(() => this.connection.dispose());
  }

  #take(method, params) {
    this.messages.push({ method, params });
    if (method === 'jtr/treeChanged') {
      for (const uri of params.removed) this.tree.delete(uri);
      for (const file of params.changed) this.tree.set(file.uri, file);
    }
    if (method === 'textDocument/publishDiagnostics') {
      this.diagnostics.set(params.uri, params.diagnostics);
    }
    this.#changes.emit('message');
  }

  uri = (path = '.') => pathToFileURL(this.project.path(path)).href;
  request = (...args) => this.connection.sendRequest(...args);
  notify = (...args) => this.connection.sendNotification(...args);
  said = (method) => this.messages.filter((one) => one.method === method).map((one) => one.params);
  shown = () => this.said('window/showMessage').map(({ message }) => message);

  /** Has all that `send` sends arrive at once, so that the server does nothing in between. */
  async together(send) {
    this.child.stdin.cork();
    const sent = send();
    await this.notify('$/written');
    this.child.stdin.uncork();
    return sent;
  }

  changeFolders({ added = [], removed = [] }) {
    const folder = (name) => ({ name, uri: this.uri(name) });
    const event = { added: added.map(folder), removed: removed.map(folder) };
    return this.notify('workspace/didChangeWorkspaceFolders', { event });
  }

  /** Resolves to the first truthy value of `check`, which is tried after each message. */
  async until(check) {
    const signal = AbortSignal.timeout(DEADLINE_MS);
    while (!check()) {
      await once(this.#changes, 'message', { signal }).catch(() => {
        const last = JSON.stringify(this.messages.slice(-5)).slice(0, 4000);
        throw new Error(`never true: ${check}\nthe last messages: ${last}\n${this.stderr}`);
      });
    }
    return check();
  }

  /** The tree as `{ path: titles }`. */
  listing() {
    const prefix = `${this.uri()}/`;
    const entries = [...this.tree].map(([uri, file]) => [
      uri.replace(prefix, ''),
      titlesOf(file.tests),
    ]);
    return Object.fromEntries(entries.sort());
  }

  untilListing(expected) {
    const text = JSON.stringify(Object.fromEntries(Object.entries(expected).sort()));
    return this.until(() => JSON.stringify(this.listing()) === text);
  }

  open(path, text = this.project.read(path)) {
    const textDocument = { uri: this.uri(path), languageId: 'javascript', version: 1, text };
    return this.notify('textDocument/didOpen', { textDocument });
  }

  /** Without a range, the text replaces the whole document. */
  edit(path, text, range) {
    const textDocument = { uri: this.uri(path), version: 2 };
    return this.notify('textDocument/didChange', {
      textDocument,
      contentChanges: [{ range, text }],
    });
  }

  close(path) {
    return this.notify('textDocument/didClose', { textDocument: { uri: this.uri(path) } });
  }

  ask(method, path, params) {
    return this.request(method, { textDocument: { uri: this.uri(path) }, ...params });
  }

  lenses(path) {
    return this.ask('textDocument/codeLens', path);
  }

  eventsOf(runId) {
    const batches = this.said('jtr/runEvents').filter((batch) => batch.runId === runId);
    return batches.flatMap((batch) => batch.events);
  }

  /** Runs a selection to its end: `{ end, events, verdicts }`. */
  async run(selection) {
    const runId = ++this.#runs;
    const end = await this.request('jtr/run', { runId, ...selection });
    const events = this.eventsOf(runId);
    assert.deepEqual(
      events.filter(({ event }) => event === 'end'),
      [end],
    );
    assert.deepEqual(events.at(-1), end);
    return { end, events, verdicts: verdictsOf(events) };
  }

  /** Executes the command of a lens or action, and resolves to the message that ends its run. */
  async execute({ command, arguments: args }) {
    const before = this.shown().length;
    await this.request('workspace/executeCommand', { command, arguments: args });
    return this.until(() => this.shown()[before]);
  }

  residentMegabytes() {
    return Number(execFileSync('ps', ['-o', 'rss=', '-p', String(this.child.pid)])) / 1024;
  }

  async [Symbol.asyncDispose]() {
    if (this.child.exitCode === null && this.child.signalCode === null) {
      await this.request('shutdown');
      await this.notify('exit');
      assert.equal(await this.exited, 0, this.stderr);
    }
    assert.equal(this.stderr, '');
  }
}

/** Starts and initializes a server. `folders` are paths in the project; `params` override. */
export async function startServer(project, settings = {}) {
  const {
    folders = ['.'],
    capabilities = MODERN_CLIENT,
    options,
    processId = process.pid,
    params,
    answer,
  } = settings;
  const server = new Server(project);
  if (answer) server.answerOthers = answer;
  const { capabilities: offered } = await server.request('initialize', {
    processId,
    rootUri: null,
    workspaceFolders: folders.map((name) => ({ name, uri: server.uri(name) })),
    capabilities,
    initializationOptions: options,
    ...params,
  });
  server.capabilities = offered;
  await server.notify('initialized', {});
  return server;
}
