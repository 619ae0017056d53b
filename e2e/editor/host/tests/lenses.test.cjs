const assert = require('node:assert/strict');
const vscode = require('vscode');
const { command } = require('../support/extension.cjs');
const { clickLens, lensAction, lensTitles, recordRun } = require('../support/runs.cjs');
const { nodeFile, notes, noting } = require('../support/sources.cjs');
const { becomes } = require('../support/wait.cjs');
const { configure, write } = require('../support/workspace.cjs');

const FILE = 'second/a.test.js';

describe('lenses', () => {
  it('run one test into the Test Explorer', async () => {
    write({ [FILE]: nodeFile("test('one', () => {});", "test('two', () => {});") });
    await becomes(() => lensTitles(FILE), ['1 Run', '1 Debug', '2 Run', '2 Debug']);
    const { verdicts } = await recordRun(() => clickLens(FILE, 2, 'Run'));
    assert.deepEqual(verdicts, { 'a.test.js two': 'passed' });
  });

  it('ask which row of a table to run', async () => {
    write({ [FILE]: nodeFile("for (const row of ['a', 'b']) test(`row ${row}`, () => {});") });
    const click = await lensAction(FILE, 1, 'Run all');
    const { verdicts } = await recordRun(async () => {
      const clicked = click();
      // The window takes requests in order, so the picker is there once it has answered this one.
      await vscode.commands.getCommands();
      await command('quickInput.last');
      await command('workbench.action.acceptSelectedQuickOpenItem');
      await clicked;
    });
    assert.deepEqual(verdicts, { 'a.test.js row b': 'passed' });
  });

  it('run in one terminal if the setting says so, where a title stays text', async () => {
    const title = JSON.stringify('it\'s "$HOME" `x` $(y) !z; &');
    write({
      [FILE]: nodeFile(
        `test(${title}, ${noting("'odd'")});`,
        `test('plain', ${noting("'plain'")});`,
      ),
    });
    await configure({ 'jtr.runIn': 'terminal' });
    await clickLens(FILE, 1, 'Run');
    await becomes(notes, ['odd']);
    await clickLens(FILE, 2, 'Run');
    await becomes(notes, ['odd', 'plain']);
    await becomes(() => vscode.window.terminals.map(({ name }) => name), ['jtr']);
  });
});
