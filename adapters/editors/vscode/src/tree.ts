// The folders and files of the Test Explorer, and what each item means to the server.
import { posix } from 'node:path';
import * as vscode from 'vscode';
import { toLabel, uriKey } from './convert';
import { FileItems } from './file-items';
import type { Target, TestFile } from './protocol';

export class Tree {
  /** By URI, which is also the id of a file's or a folder's item. */
  readonly files = new Map<string, FileItems>();
  private readonly folders = new Map<string, vscode.TestItem>();

  constructor(private readonly controller: vscode.TestController) {}

  set(file: TestFile): FileItems {
    const uri = vscode.Uri.parse(file.uri);
    const old = this.files.get(uri.toString());
    const items = old ?? new FileItems(this.controller, this.createItem(uri, 'file'));
    items.update(file);
    if (!old) {
      this.files.set(items.item.id, items);
      const root = file.folder === undefined ? undefined : vscode.Uri.parse(file.folder);
      (root ? this.collectionAround(uri, root) : this.controller.items).add(items.item);
    }
    return items;
  }

  delete(key: string): void {
    let item = this.files.get(key)?.item;
    this.files.delete(key);
    while (item) {
      const { id, parent } = item;
      this.folders.delete(id);
      (parent?.children ?? this.controller.items).delete(id);
      item = parent?.children.size === 0 ? parent : undefined;
    }
  }

  targetOf(item: vscode.TestItem): Target {
    const uri = item.uri?.toString() ?? item.id;
    return uri === item.id ? { uri } : { uri, ids: [item.id] };
  }

  itemsOf({ uri, ids }: Target): vscode.TestItem[] {
    const key = uriKey(uri);
    const file = this.files.get(key);
    if (file) return ids ? ids.flatMap((id) => file.get(id) ?? []) : [file.item];
    const folder = this.folders.get(key);
    if (folder) return [folder];
    const top = Array.from(this.controller.items, ([, item]) => item);
    return top.filter(({ id }) => id.startsWith(`${key}/`));
  }

  private createItem(uri: vscode.Uri, kind: 'folder' | 'file', name = posix.basename(uri.path)) {
    const item = this.controller.createTestItem(uri.toString(), toLabel(name), uri);
    item.sortText = `${kind === 'folder' ? 0 : 1}${name}`;
    return item;
  }

  /** Workspace folders get items of their own only where there can be several. */
  private collectionAround(child: vscode.Uri, root: vscode.Uri): vscode.TestItemCollection {
    const uri = vscode.Uri.joinPath(child, '..');
    const isRoot = uri.path.length <= root.path.length;
    if (isRoot && !vscode.workspace.workspaceFile) return this.controller.items;
    let folder = this.folders.get(uri.toString());
    if (!folder) {
      const name = isRoot ? vscode.workspace.getWorkspaceFolder(uri)?.name : undefined;
      folder = this.createItem(uri, 'folder', name);
      this.folders.set(folder.id, folder);
      (isRoot ? this.controller.items : this.collectionAround(uri, root)).add(folder);
    }
    return folder.children;
  }
}
