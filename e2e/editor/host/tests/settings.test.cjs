const assert = require('node:assert/strict');
const vscode = require('vscode');
const { controller, item, messages } = require('../support/extension.cjs');
const { clickLens, lensTitles, runCommand } = require('../support/runs.cjs');
const { nodeFile, notes, noting } = require('../support/sources.cjs');
const { becomes } = require('../support/wait.cjs');
const { configure, uriOf, write } = require('../support/workspace.cjs');

const FILE = 'second/a.test.js';

describe('settings', () => {
  it("keep Jest Runner's meaning unless one of jtr overrides them", async () => {
    write({ [FILE]: nodeFile(`test('one', ${noting("'one'")});`) });
    const inherited = {
      'jestrunner.codeLens': ['run', 'watch'],
      'jestrunner.enableTestExplorer': false,
    };
    await configure(inherited);
    await becomes(() => lensTitles(FILE), ['1 Run', '1 Watch']);
    assert.equal(controller(), undefined);
    await clickLens(FILE, 1, 'Run');
    await becomes(notes, ['one']);
    assert.equal(vscode.window.terminals.length, 1);

    await configure({ ...inherited, 'jtr.codeLens': ['debug'], 'jtr.testExplorer': true });
    await becomes(() => lensTitles(FILE), ['1 Debug']);
    await item(FILE);
  });

  it("apply Jest Runner's commands and options to their own framework and folder", async () => {
    const file = nodeFile(
      `test('one', ${noting('process.env.VIA + " " + typeof gc + " " + fs.existsSync("c.test.js")')});`,
    );
    write({ 'second/deep/c.test.js': file, 'first/node/b.test.js': file });
    const inherited = {
      'jestrunner.nodeTestCommand': 'VIA=inherited node --test',
      'jestrunner.nodeTestRunOptions': ['--expose-gc'],
      'jestrunner.projectPath': '${workspaceFolder}/deep',
      'jestrunner.vitestRunOptions': ['--not-for-node'],
    };
    await configure(inherited, 'second');
    await runCommand('jtr.runFile', uriOf('second/deep/c.test.js'));
    await runCommand('jtr.runFile', uriOf('first/node/b.test.js'));
    await configure({ ...inherited, 'jtr.config': { command: 'VIA=own node --test' } }, 'second');
    await runCommand('jtr.runFile', uriOf('second/deep/c.test.js'));
    assert.deepEqual(notes(), [
      'inherited function true',
      'undefined undefined false',
      'own function true',
    ]);
  });

  it('name the way out when jtr.path is wrong', async () => {
    await configure({ 'jtr.path': './no-such-jtr' });
    await becomes(() => messages().length, 1);
    assert.match(messages()[0], /no-such-jtr.*Set jtr\.path/);
  });
});
