// Brings the server's changes into the tree, a slice at a time: files first, then their tests.
import * as vscode from 'vscode';
import { uriKey } from './convert';
import type { FileItems } from './file-items';
import { log, messageOf } from './log';
import { Pacer } from './pacer';
import type { TestFile, TreeChange } from './protocol';
import type { Server } from './server';
import { setting } from './settings';
import type { Tree } from './tree';

export class TreeFeed {
  /** Null for a file that has gone. */
  private readonly waiting = new Map<string, TestFile | null>();
  private readonly unfilled = new Set<FileItems>();
  /** For each scan under way, the files that it has not sent yet. */
  private readonly scans = new Set<Set<string>>();
  private readonly listeners: vscode.Disposable[];
  private isWorking = false;
  private fillsAll = false;

  constructor(
    private readonly server: Server,
    private readonly tree: Tree,
  ) {
    this.listeners = [
      server.onTreeChange((change) => this.receive(change)),
      // A scan that is under way has been waiting for this very server.
      server.onDidStart(() => this.scans.size === 0 && this.scan()),
    ];
  }

  async scan(refresh = false): Promise<void> {
    const unsent = new Set([...this.tree.files.keys(), ...this.waiting.keys()]);
    this.scans.add(unsent);
    try {
      const { files } = await this.server.request('jtr/tree', { refresh });
      log.info(`Found ${files} test files`);
      this.receive({ changed: [], removed: [...unsent] });
    } catch (error) {
      log.warn(`The scan did not finish: ${messageOf(error)}`);
    } finally {
      this.scans.delete(unsent);
    }
  }

  /** From now on all tests get items, so that the Test Explorer's filter finds them. */
  fillAll(): void {
    this.fillsAll = true;
    void this.work();
  }

  /** A file's items, up to date, if the server has sent it. */
  known(key: string): FileItems | undefined {
    if (this.waiting.has(key)) this.apply(key);
    return this.tree.files.get(key);
  }

  /** A file's items, up to date, also if the scan has not come to it. */
  async file(uri: string): Promise<FileItems | undefined> {
    const key = uriKey(uri);
    const known = this.known(key);
    if (known) return known;
    const file = await this.server.request('jtr/file', { uri }).catch(() => null);
    return this.tree.files.get(key) ?? (file ? this.tree.set(file) : undefined);
  }

  /** A run reads the disk afresh, so it can have verdicts for a file that the tree lacks. */
  placeholder(uri: string): FileItems {
    const folder = vscode.workspace.getWorkspaceFolder(vscode.Uri.parse(uri))?.uri.toString();
    return this.tree.set({ uri, folder, framework: '', frameworkLabel: '', tests: [] });
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners).dispose();
    this.waiting.clear();
    this.unfilled.clear();
  }

  private receive({ changed, removed }: TreeChange): void {
    const isVerbose = setting('verboseLog');
    for (const uri of removed) this.waiting.set(uriKey(uri), null);
    for (const file of changed) {
      const key = uriKey(file.uri);
      this.waiting.set(key, file);
      for (const unsent of this.scans) unsent.delete(key);
      if (isVerbose) log.info(`${file.uri} belongs to ${file.frameworkLabel}`);
    }
    void this.work();
  }

  private apply(key: string): void {
    const file = this.waiting.get(key);
    this.waiting.delete(key);
    if (file) this.unfilled.add(this.tree.set(file));
    else this.tree.delete(key);
  }

  /** Does one small piece of work, if there is any. */
  private step(): boolean {
    const [key] = this.waiting.keys();
    if (key !== undefined) {
      this.apply(key);
      return true;
    }
    const [file] = this.unfilled;
    if (!file || !this.fillsAll) return false;
    this.unfilled.delete(file);
    file.fill();
    return true;
  }

  private async work(): Promise<void> {
    if (this.isWorking) return;
    this.isWorking = true;
    try {
      for (const pacer = new Pacer(); this.step(); ) await pacer.step();
    } finally {
      this.isWorking = false;
    }
  }
}
