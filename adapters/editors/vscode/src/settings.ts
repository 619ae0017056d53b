// The user's settings. A `jtr.*` value wins over a translated one, and that over the default.
import * as vscode from 'vscode';
import {
  type DebugOptions,
  type Rule,
  type Source,
  translateDebugOptions,
  translateFolder,
  translateWindow,
} from './jest-runner';

interface WindowSettings {
  runIn: 'testExplorer' | 'terminal';
  codeLens: string[];
  testExplorer: boolean;
  preserveFocus: boolean;
  diagnostics: boolean;
  runAllOnSave: boolean;
  jobs: number;
  warm: boolean;
  path: string;
  verboseLog: boolean;
}

type Folder = vscode.WorkspaceFolder | undefined;

const INHERITED = 'jestrunner';
const FOLDER_VARIABLE = /\$\{workspace(Folder|Root)\}/g;

/** What the user wrote, as opposed to a default. */
function given(section: string, name: string, folder?: Folder): unknown {
  const values = vscode.workspace.getConfiguration(section, folder).inspect(name);
  return values?.workspaceFolderValue ?? values?.workspaceValue ?? values?.globalValue;
}

export function expandFolder<T>(value: T, folder: Folder): T {
  if (value === undefined || !folder) return value;
  return JSON.parse(JSON.stringify(value), (_key, part) =>
    typeof part === 'string' ? part.replace(FOLDER_VARIABLE, () => folder.uri.fsPath) : part,
  );
}

const inherited = (folder?: Folder): Source => ({
  get(name) {
    if (given(INHERITED, name, folder) === undefined) return undefined;
    // Unlike `given`, this merges the user's and the workspace's objects.
    return expandFolder(vscode.workspace.getConfiguration(INHERITED, folder).get(name), folder);
  },
  async find(ending) {
    if (!folder) return [];
    const pattern = new vscode.RelativePattern(folder, `**/${ending}`);
    const uris = await vscode.workspace.findFiles(pattern, '**/node_modules/**');
    return uris.map((uri) => uri.path.slice(folder.uri.path.length + 1));
  },
});

export function setting<Name extends keyof WindowSettings>(name: Name): WindowSettings[Name] {
  const value = given('jtr', name) ?? translateWindow(inherited())[name];
  return (value ?? vscode.workspace.getConfiguration('jtr').get(name)) as WindowSettings[Name];
}

const ownObject = (name: string, folder: Folder): Rule =>
  expandFolder(vscode.workspace.getConfiguration('jtr', folder).get(name, {}), folder);

export const debugOptions = (framework: string, folder: Folder): DebugOptions => ({
  ...translateDebugOptions(inherited(folder), framework),
  ...ownObject('debugOptions', folder),
});

async function folderConfig(folder: vscode.WorkspaceFolder): Promise<Rule> {
  const own = ownObject('config', folder);
  // jtr adds up `env` and `disable`, so only the same variable overrides an inherited one.
  const isOverridden = (key: string) =>
    key === 'env' ? 'NODE_OPTIONS' in Object(own.env) : key !== 'disable' && key in own;
  const translated = (await translateFolder(inherited(folder)))
    .map((rule) =>
      Object.entries(rule).filter(([key, value]) => value !== undefined && !isOverridden(key)),
    )
    .filter((entries) => entries.some(([key]) => key !== 'files' && key !== 'frameworks'))
    .map((entries) => Object.fromEntries(entries));
  if (translated.length === 0) return own;
  return { ...own, overrides: [translated, own.overrides ?? []].flat() };
}

/** The protocol's `Settings`. */
export async function serverSettings() {
  const folders = (vscode.workspace.workspaceFolders ?? []).map(async (folder) => ({
    uri: folder.uri.toString(),
    config: await folderConfig(folder),
  }));
  return {
    codeLens: setting('codeLens'),
    diagnostics: setting('diagnostics'),
    runAllOnSave: setting('runAllOnSave'),
    jobs: setting('jobs') || undefined,
    warm: setting('warm'),
    folders: await Promise.all(folders),
  };
}

export const onDidChangeSettings = (listener: () => void) =>
  vscode.workspace.onDidChangeConfiguration((change) => {
    if (change.affectsConfiguration('jtr') || change.affectsConfiguration(INHERITED)) listener();
  });
