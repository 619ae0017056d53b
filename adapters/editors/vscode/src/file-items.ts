// The items of one test file, which mirror the server's tree.
import type * as vscode from 'vscode';
import { toLabel, toRange } from './convert';
import type { Test, TestFile, TestNode } from './protocol';

const describe = (node: TestNode) => node.mode ?? (node.dynamic ? 'named at run time' : undefined);

const childrenOf = (item: vscode.TestItem) => Array.from(item.children, ([, child]) => child);

export class FileItems {
  private readonly byId = new Map<string, vscode.TestItem>();
  private unapplied?: TestNode[];

  constructor(
    private readonly controller: vscode.TestController,
    readonly item: vscode.TestItem,
  ) {}

  /** The items below the file wait for `fill`, as a large workspace has too many to make at once. */
  update(file: TestFile): void {
    this.item.description = file.frameworkLabel;
    this.item.error = file.problems?.map(({ message }) => message).join('\n');
    this.unapplied = file.tests;
    if (this.byId.size > 0) this.fill();
    else this.item.canResolveChildren = file.tests.length > 0;
  }

  fill(): void {
    const nodes = this.unapplied;
    this.unapplied = undefined;
    if (!nodes) return;
    this.apply(this.item, nodes);
    // VS Code does not draw an only child that is added while its parent stays resolvable.
    this.item.canResolveChildren = false;
  }

  get(id: string): vscode.TestItem | undefined {
    this.fill();
    return this.byId.get(id);
  }

  /**
   * The item of a test that a run reports. A new test gets its item at once, to show its result,
   * and the file's next update keeps or removes it like any other.
   */
  itemFor(test: Test): vscode.TestItem {
    const known = this.get(test.id);
    if (known) return known;
    const { parentId = '', suiteIds = [], titles = test.titles } = test.unlisted ?? {};
    let parent = this.byId.get(parentId) ?? this.item;
    for (const [index, id] of suiteIds.entries()) {
      const title = titles[index] ?? '';
      // The parent of a subtest is a test, whose id is not that of a suite.
      parent =
        this.byId.get(id) ??
        childrenOf(parent).find(({ label }) => label === toLabel(title)) ??
        this.add(parent, id, title, parent.range);
    }
    const range = test.range ? toRange(test.range) : parent.range;
    return this.add(parent, test.id, titles.at(-1) ?? '', range);
  }

  private add(parent: vscode.TestItem, id: string, title: string, range?: vscode.Range) {
    const item = this.controller.createTestItem(id, toLabel(title), this.item.uri);
    item.range = range;
    parent.children.add(item);
    this.byId.set(id, item);
    return item;
  }

  private apply(parent: vscode.TestItem, nodes: TestNode[]): void {
    const ids = new Set(nodes.map(({ id }) => id));
    for (const child of childrenOf(parent).filter(({ id }) => !ids.has(id))) {
      this.forget(child);
      parent.children.delete(child.id);
    }
    for (const node of nodes) {
      const range = toRange(node.rowRange ?? node.range);
      const old = parent.children.get(node.id);
      const item = old ?? this.add(parent, node.id, node.title, range);
      if (old) old.range = range;
      item.description = describe(node);
      if (old || node.children) this.apply(item, node.children ?? []);
    }
  }

  private forget(item: vscode.TestItem): void {
    for (const child of childrenOf(item)) this.forget(child);
    if (this.byId.get(item.id) === item) this.byId.delete(item.id);
  }
}
