// Changes to files, documents and settings, and the way back from them.
const fs = require('node:fs');
const { dirname, join } = require('node:path');
const vscode = require('vscode');
const { command } = require('./extension.cjs');
const { job } = require('./job.cjs');
const { becomes } = require('./wait.cjs');

const folders = vscode.workspace.workspaceFolders.map(({ uri }) => uri.fsPath);
const pathOf = (path) => join(job.root, path);
const uriOf = (path) => vscode.Uri.file(pathOf(path));
const read = (path) => fs.readFileSync(pathOf(path), 'utf8');
const asText = (content) =>
  typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content);
const entries = () =>
  folders.flatMap((folder) =>
    fs.readdirSync(folder, { recursive: true }).map((name) => join(folder, name)),
  );
const original = new Map(
  entries().map((path) => [path, fs.statSync(path).isFile() && fs.readFileSync(path)]),
);
const undoSteps = [];

/** Runs `undo` when the test has ended. */
const defer = (undo) => undoSteps.push(undo);

function write(files) {
  for (const [path, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(pathOf(path)), { recursive: true });
    fs.writeFileSync(pathOf(path), asText(content));
  }
}

/** Opens a file with the cursor on a line, counted from 0. */
async function open(path, line = 0) {
  // After showTextDocument, the document would outlive its editor by minutes.
  await command('vscode.open', uriOf(path), { selection: new vscode.Range(line, 0, line, 0) });
  const place = () => {
    const editor = vscode.window.activeTextEditor;
    return [editor?.document.uri.fsPath, editor?.selection.active.line];
  };
  await becomes(place, [pathOf(path), line]);
  return vscode.window.activeTextEditor;
}

/** Replaces text in the file's editor, without saving. */
async function edit(path, old, text) {
  const { document } = await open(path);
  const start = document.getText().indexOf(old);
  const range = new vscode.Range(
    document.positionAt(start),
    document.positionAt(start + old.length),
  );
  const change = new vscode.WorkspaceEdit();
  change.replace(document.uri, range, text);
  await vscode.workspace.applyEdit(change);
}

// Through the file, as the API refuses the settings of an extension that is not installed.
async function storeSettings(settings, keys, folder) {
  const file = folder ? uriOf(`${folder}/.vscode/settings.json`) : vscode.workspace.workspaceFile;
  const content = folder
    ? settings
    : { ...JSON.parse(fs.readFileSync(file.fsPath, 'utf8')), settings };
  await vscode.workspace.fs.writeFile(file, Buffer.from(asText(content)));
  const stored = (key) => {
    const values = vscode.workspace
      .getConfiguration(undefined, folder && uriOf(folder))
      .inspect(key);
    return JSON.stringify(folder ? values.workspaceFolderValue : values.workspaceValue);
  };
  await becomes(
    () => keys.map(stored),
    keys.map((key) => JSON.stringify(settings[key])),
  );
}

/** Replaces the settings of the workspace, or of one of its folders. */
async function configure(settings, folder) {
  defer(() => storeSettings({}, Object.keys(settings), folder));
  await storeSettings(settings, Object.keys(settings), folder);
}

async function closeEditors() {
  // The editor can be in the middle of rewriting the user's settings.
  const isEdited = ({ isDirty, uri }) => isDirty && uri.fsPath.startsWith(job.root);
  for (const document of vscode.workspace.textDocuments.filter(isEdited)) {
    await vscode.window.showTextDocument(document);
    await command('workbench.action.revertAndCloseActiveEditor');
  }
  await command('workbench.action.closeAllEditors');
  const isScript = ({ uri }) => uri.scheme === 'file' && uri.path.endsWith('.js');
  await becomes(
    () => vscode.workspace.textDocuments.filter(isScript).map(({ fileName }) => fileName),
    [],
  );
}

async function restore() {
  while (undoSteps.length > 0) await undoSteps.pop()();
  for (const terminal of vscode.window.terminals) terminal.dispose();
  await becomes(() => vscode.window.terminals.length, 0);
  await closeEditors();
  for (const path of entries().filter((path) => !original.has(path))) {
    fs.rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  }
  for (const [path, content] of original) {
    if (content && !(fs.existsSync(path) && content.equals(fs.readFileSync(path))))
      fs.writeFileSync(path, content);
  }
}

module.exports = { configure, defer, edit, open, pathOf, read, restore, uriOf, write };
