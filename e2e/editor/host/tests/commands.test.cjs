const assert = require('node:assert/strict');
const vscode = require('vscode');
const { command, extension } = require('../support/extension.cjs');
const { runCommand, verdictsOf } = require('../support/runs.cjs');
const { nodeFile, vitestFile } = require('../support/sources.cjs');
const { appears } = require('../support/wait.cjs');
const { edit, open, read, uriOf, write } = require('../support/workspace.cjs');

const FILE = 'second/a.test.js';
const TWO_TESTS = nodeFile("test('one', () => {});", "test('two', () => {});");

describe('commands', () => {
  it('run the test at the cursor, the file, a folder and the previous run', async () => {
    write({ [FILE]: TWO_TESTS, 'second/deep/b.test.js': nodeFile("test('three', () => {});") });
    await open(FILE, 2);
    assert.deepEqual(await verdictsOf('jtr.runAtCursor'), { 'a.test.js two': 'passed' });
    assert.deepEqual(await verdictsOf('jtr.runFile'), {
      'a.test.js one': 'passed',
      'a.test.js two': 'passed',
    });
    const folder = uriOf('second/deep');
    assert.deepEqual(await verdictsOf('jtr.runPath', folder, [folder]), {
      'b.test.js three': 'passed',
    });
    assert.deepEqual(await verdictsOf('jtr.runLast'), { 'b.test.js three': 'passed' });
  });

  it('save documents first, and run what failed', async () => {
    const file = 'second/mended.test.js';
    write({ [file]: nodeFile("test('good', () => {});", "test('bad', () => assert.ok(false));") });
    await runCommand('jtr.runFile', uriOf(file));
    await edit(file, 'false', 'true');
    assert.deepEqual(await verdictsOf('jtr.runFailed'), { 'mended.test.js bad': 'passed' });
    assert.match(read(file), /ok\(true\)/);
  });

  it('update the snapshots of the test at the cursor, or of the file', async () => {
    const file = 'second/snap.test.js';
    write({
      [file]: nodeFile(
        "test('a', (t) => t.assert.snapshot('first'));",
        "test('b', (t) => t.assert.snapshot('second'));",
      ),
    });
    await open(file, 2);
    await runCommand('jtr.updateSnapshotsAtCursor');
    assert.deepEqual(read(`${file}.snapshot`).match(/first|second/g), ['second']);
    await runCommand('jtr.updateSnapshotsInFile');
    assert.deepEqual(
      read(`${file}.snapshot`)
        .match(/first|second/g)
        .sort(),
      ['first', 'second'],
    );
  });

  it('explain the current file', async () => {
    write({ 'first/vitest/a.test.js': vitestFile("test('one', () => {});") });
    await open('first/vitest/a.test.js');
    await command('jtr.explain');
    const shown = await appears(() =>
      vscode.window.visibleTextEditors.find(
        ({ document }) => document.uri.scheme === 'jtr-explain',
      ),
    );
    assert.match(shown.document.getText(), /Vitest/);
  });

  it('are all there, as the manifest declares them', async () => {
    const known = await vscode.commands.getCommands();
    const declared = extension.packageJSON.contributes.commands.map(({ command }) => command);
    assert.deepEqual(
      declared.filter((name) => !known.includes(name)),
      [],
    );
  });
});
