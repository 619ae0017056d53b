const assert = require('node:assert/strict');
const vscode = require('vscode');
const { command, extension, item, leaves, log, messages } = require('../support/extension.cjs');
const { lensTitles } = require('../support/runs.cjs');
const { nodeFile, notes, noting } = require('../support/sources.cjs');
const { appears, becomes } = require('../support/wait.cjs');
const { read, write } = require('../support/workspace.cjs');

const FILE = 'untrusted/a.test.js';

describe('an untrusted workspace', () => {
  beforeEach(() => {
    assert.equal(vscode.workspace.isTrusted, false);
    write({ [FILE]: nodeFile(`test('one', ${noting("'ran'")});`) });
  });

  it('lists tests with the bundled binary, whichever it asks for', async () => {
    assert.match(read('untrusted/.vscode/settings.json'), /jtr\.path/);
    await becomes(leaves, ['a.test.js > one']);
    await command('jtr.restart');
    await appears(() => log().includes(`Started ${extension.extensionPath}/bin/jtr`));
  });

  it('runs nothing, and says why', async () => {
    await item('a.test.js');
    assert.deepEqual(await lensTitles(FILE), []);
    await command('jtr.runFile');
    await command('jtr.debugFile');
    await becomes(() => messages().map((text) => /Trust it/.test(text)), [true, true]);
    assert.deepEqual(notes(), []);
  });
});
