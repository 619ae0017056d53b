// The installed extension: its tree and its log.
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const vscode = require('vscode');
const { appears } = require('./wait.cjs');

const extension = vscode.extensions.getExtension('jtr.jtr');
const command = vscode.commands.executeCommand;
const controller = () => extension.exports.testController;
const listOf = (collection) => Array.from(collection, ([, item]) => item);

/** The item at a path of labels, in which folders and files can be joined with `/`. */
function findItem(path, ...titles) {
  let item = { children: controller().items };
  for (const label of [...path.split('/'), ...titles]) {
    item = item && listOf(item.children).find((child) => child.label === label);
  }
  return item;
}

const item = (...labels) => appears(() => findItem(...labels));

/** The labels of all that has no children, each with its path. */
function leaves(collection = controller().items) {
  return listOf(collection)
    .flatMap(({ label, children }) =>
      children.size > 0 ? leaves(children).map((rest) => `${label} > ${rest}`) : label,
    )
    .sort();
}

let logStart = 0;
const wholeLog = () => readFileSync(join(extension.exports.logUri.fsPath, 'jtr.log'), 'utf8');

/** What the extension and the server have logged during this test. */
const log = () => wholeLog().slice(logStart);

function takeLog() {
  const text = log();
  logStart += text.length;
  return text;
}

/** The notifications of this test. The API cannot read them, but each is logged. */
const messages = () => Array.from(log().matchAll(/\] Shown: (.*)/g), ([, text]) => text);

const serverPid = () =>
  Number(
    wholeLog()
      .match(/(?<=as process )\d+/g)
      .at(-1),
  );

module.exports = {
  command,
  controller,
  extension,
  findItem,
  item,
  leaves,
  listOf,
  log,
  messages,
  serverPid,
  takeLog,
};
