// The items of one test file: those that its source lists, and those that runs have found.
import type * as vscode from 'vscode';
import { toLabel, toRange } from './convert';
import type { Test, TestFile, TestNode } from './protocol';

const describe = (node: TestNode) => node.mode ?? (node.dynamic ? 'named at run time' : undefined);

const childrenOf = (item: vscode.TestItem) => Array.from(item.children, ([, child]) => child);

export class FileItems {
  private readonly listed = new Map<string, vscode.TestItem>();
  /** The id that the server knows each by; a suite has none. */
  private readonly found = new Map<vscode.TestItem, string | undefined>();
  private readonly foundById = new Map<string, vscode.TestItem>();
  private unapplied?: TestNode[];
  private serial = 0;

  constructor(
    private readonly controller: vscode.TestController,
    readonly item: vscode.TestItem,
  ) {}

  /** The items below the file wait for `fill`, as a large workspace has too many to make at once. */
  update(file: TestFile): void {
    this.item.description = file.frameworkLabel;
    this.item.error = file.problems?.map(({ message }) => message).join('\n');
    this.unapplied = file.tests;
    if (this.listed.size > 0) this.fill();
    else this.item.canResolveChildren = file.tests.length > 0;
  }

  fill(): void {
    const nodes = this.unapplied;
    this.unapplied = undefined;
    if (!nodes) return;
    this.apply(this.item, nodes);
    // VS Code does not draw an only child that is added while its parent stays resolvable.
    this.item.canResolveChildren = false;
    this.prune((item) => this.listed.has(this.found.get(item) ?? ''));
  }

  get(id: string): vscode.TestItem | undefined {
    this.fill();
    return this.listed.get(id) ?? this.foundById.get(id);
  }

  /** The ids that pick an item below the file. */
  idsOf(item: vscode.TestItem): string[] {
    const id = this.found.has(item) ? this.found.get(item) : item.id;
    return id === undefined ? childrenOf(item).flatMap((child) => this.idsOf(child)) : [id];
  }

  /** The item of a test that a run reports, which is made if the source does not list it. */
  itemFor(test: Test): vscode.TestItem {
    const known = this.get(test.id);
    if (known) return known;
    const { templateId, parentId, titles = test.titles } = test.unlisted ?? {};
    let parent = this.listed.get(templateId ?? parentId ?? '') ?? this.item;
    for (const title of titles.slice(0, -1)) {
      parent = this.foundChild(parent, title) ?? this.addFound(parent, title);
    }
    const title = titles.at(-1) ?? '';
    // A test's subtests can be reported before it.
    const twin = this.foundChild(parent, title);
    const item = twin && this.found.get(twin) === undefined ? twin : this.addFound(parent, title);
    if (test.range && !templateId) item.range = toRange(test.range);
    this.found.set(item, test.id);
    this.foundById.set(test.id, item);
    return item;
  }

  /** Removes the found tests that are stale, and the found suites that this leaves empty. */
  prune(isStale: (item: vscode.TestItem) => boolean): void {
    for (const [item, id] of [...this.found].reverse()) {
      if (item.children.size === 0 && (id === undefined || isStale(item))) this.remove(item);
    }
  }

  private foundChild(parent: vscode.TestItem, title: string): vscode.TestItem | undefined {
    return parent.children.get(`found ${toLabel(title).replaceAll('\0', '')}`);
  }

  private addFound(parent: vscode.TestItem, title: string): vscode.TestItem {
    const label = toLabel(title);
    const prefix = this.foundChild(parent, title) ? `found-${++this.serial}` : 'found';
    const item = this.controller.createTestItem(
      `${prefix} ${label.replaceAll('\0', '')}`,
      label,
      this.item.uri,
    );
    item.range = parent.range;
    parent.children.add(item);
    this.found.set(item, undefined);
    return item;
  }

  private apply(parent: vscode.TestItem, nodes: TestNode[]): void {
    const ids = new Set(nodes.map(({ id }) => id));
    for (const child of childrenOf(parent)) {
      if (!this.found.has(child) && !ids.has(child.id)) this.remove(child);
    }
    for (const node of nodes) {
      const old = parent.children.get(node.id);
      const item =
        old ?? this.controller.createTestItem(node.id, toLabel(node.title), this.item.uri);
      item.range = toRange(node.rowRange ?? node.range);
      item.description = describe(node);
      this.listed.set(node.id, item);
      if (!old) parent.children.add(item);
      if (old && node.dynamic) this.moveFound(item);
      if (old || node.children) this.apply(item, node.children ?? []);
    }
  }

  private moveFound(parent: vscode.TestItem): void {
    for (const child of childrenOf(parent).filter((child) => this.found.has(child))) {
      child.range = parent.range;
      this.moveFound(child);
    }
  }

  private remove(item: vscode.TestItem): void {
    this.forget(item);
    item.parent?.children.delete(item.id);
  }

  private forget(item: vscode.TestItem): void {
    for (const child of childrenOf(item)) this.forget(child);
    if (this.listed.get(item.id) === item) this.listed.delete(item.id);
    this.foundById.delete(this.found.get(item) ?? '');
    this.found.delete(item);
  }
}
