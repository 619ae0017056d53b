// Runs inside the extension host, beside jtr's extension, and times the filling of the Test Explorer.
const { readFileSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { monitorEventLoopDelay } = require('node:perf_hooks');
const { setTimeout: pause } = require('node:timers/promises');
const vscode = require('vscode');

const POLL_MS = 50;
const DEADLINE_MS = 120_000;
const { executeCommand } = vscode.commands;

async function until(condition, what) {
  const deadline = performance.now() + DEADLINE_MS;
  while (!(await condition())) {
    if (performance.now() > deadline) throw new Error(`Gave up waiting until ${what}.`);
    await pause(POLL_MS);
  }
}

/** The window goes on starting other extensions for a while, which is not jtr's doing. */
async function isHostIdle() {
  const before = performance.eventLoopUtilization();
  await pause(2000);
  return performance.eventLoopUtilization(before).utilization < 0.02;
}

const itemsOf = (collection) => Array.from(collection, ([, item]) => item);
const sizeOf = (item) => itemsOf(item.children).reduce((sum, child) => sum + 1 + sizeOf(child), 0);

/** `expected` has the number of suites and tests in each file, by its path. */
function fileItems(collection, expected) {
  return itemsOf(collection).flatMap((item) =>
    item.uri.fsPath in expected ? item : fileItems(item.children, expected),
  );
}

/** Returns the file that was filled last. */
async function untilFilled(extension, expected) {
  const missing = new Set(Object.keys(expected));
  let last;
  await until(() => {
    for (const item of fileItems(extension.testController?.items ?? [], expected)) {
      const path = item.uri.fsPath;
      if (!missing.has(path) || sizeOf(item) !== expected[path]) continue;
      missing.delete(path);
      if (expected[path] > 0) last = item;
    }
    return missing.size === 0;
  }, 'every test has an item');
  return last;
}

exports.run = async () => {
  const folder = process.env.JTR_PROBE_FOLDER;
  const expected = JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8'));
  const extension = await vscode.extensions.getExtension('jtr.jtr').activate();
  await until(isHostIdle, 'the extension host is idle');

  const delay = monitorEventLoopDelay({ resolution: 5 });
  delay.enable();
  const restart = performance.now();
  // The explorer has been off and the server is new, so the tree is not ready beforehand.
  await executeCommand('jtr.restart');
  await vscode.workspace.getConfiguration('jtr').update('testExplorer', true, true);
  await until(() => extension.testController, 'the Test Explorer is on');
  const start = performance.now();
  const cpuBefore = process.threadCpuUsage();
  await executeCommand('workbench.view.testing.focus');
  const last = await untilFilled(extension, expected);
  const hostMs = performance.now() - start;
  // Items reach the window in order, so it has them all once it has the last.
  const testsInWindow = () => executeCommand('vscode.testing.getTestsInFile', last.uri);
  await until(async () => (await testsInWindow()).length > sizeOf(last), 'the window has them');
  const ms = performance.now() - start;
  delay.disable();
  const { user, system } = process.threadCpuUsage(cpuBefore);
  const cpuMs = (user + system) / 1000;
  const figures = { ms, hostMs, cpuMs, restartMs: start - restart, blockedMs: delay.max / 1e6 };
  writeFileSync(join(folder, 'figures.json'), JSON.stringify(figures));
};
