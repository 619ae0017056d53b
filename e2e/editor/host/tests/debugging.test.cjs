const assert = require('node:assert/strict');
const vscode = require('vscode');
const { command, item } = require('../support/extension.cjs');
const { clickLens, runCommand, startItems } = require('../support/runs.cjs');
const { nodeFile, notes, noting } = require('../support/sources.cjs');
const { appears, becomes } = require('../support/wait.cjs');
const { configure, defer, open, uriOf, write } = require('../support/workspace.cjs');

/** Stops each launch just before the debugger would start, and gives its configuration. */
function catchLaunches() {
  const caught = [];
  const provider = vscode.debug.registerDebugConfigurationProvider('pwa-node', {
    resolveDebugConfigurationWithSubstitutedVariables: (_folder, configuration) =>
      void caught.push(configuration),
  });
  defer(() => provider.dispose());
  return async (start) => {
    await start();
    return appears(() => caught.pop());
  };
}

describe('debugging', () => {
  it('takes a selection across packages one session after another, with the options of each folder', async () => {
    const file = nodeFile(
      `test('picked', ${noting('process.env.WHERE')});`,
      `test('other', ${noting("'other'")});`,
    );
    write({ 'first/node/a.test.js': file, 'second/b.test.js': file });
    await configure({ 'jestrunner.nodeTestDebugOptions': { env: { WHERE: 'first' } } }, 'first');
    await configure({ 'jtr.debugOptions': { env: { WHERE: 'second' } } }, 'second');
    defer(() => vscode.debug.stopDebugging());
    const picked = [
      await item('first/node/a.test.js', 'picked'),
      await item('second/b.test.js', 'picked'),
    ];
    await startItems('debug', picked);
    await becomes(() => notes().sort(), ['first', 'second']);
    await becomes(() => vscode.debug.activeDebugSession, undefined);
  });

  it("puts the user's Node options before the file, and keeps the project's", async () => {
    const file = 'second/options.test.js';
    write({ [file]: nodeFile("test('alpha', () => {});") });
    const launchOf = catchLaunches();
    await configure(
      {
        'jtr.config': { env: { NODE_OPTIONS: '--no-warnings' } },
        'jtr.debugOptions': { runtimeArgs: ['--expose-gc'], env: { NODE_OPTIONS: '--trace-exit' } },
      },
      'second',
    );
    const { runtimeArgs, env } = await launchOf(() => command('jtr.debugFile', uriOf(file)));
    assert.equal(runtimeArgs[0], '--expose-gc');
    assert.equal(env.NODE_OPTIONS, '--no-warnings --trace-exit');
  });

  it('has a lens, and a command for the cursor, the file, a folder, the previous run and the failed tests', async () => {
    const file = 'second/debugged.test.js';
    write({
      [file]: nodeFile("test('alpha', () => {});", "test('omega', () => assert.ok(false));"),
    });
    const launchOf = catchLaunches();
    const picks = async (start) => {
      const { runtimeArgs = [], args = [] } = await launchOf(start);
      return [...runtimeArgs, ...args].join(' ').match(/alpha|omega|debugged/g);
    };
    await runCommand('jtr.runFile', uriOf(file));
    assert.deepEqual(await picks(() => command('jtr.debugLast')), ['debugged']);
    assert.deepEqual(await picks(() => command('jtr.debugFailed')), ['omega', 'debugged']);
    assert.deepEqual(await picks(() => clickLens(file, 1, 'Debug')), ['alpha', 'debugged']);
    await open(file, 2);
    assert.deepEqual(await picks(() => command('jtr.debugAtCursor')), ['omega', 'debugged']);
    assert.deepEqual(await picks(() => command('jtr.debugFile')), ['debugged']);
    assert.deepEqual(await picks(() => command('jtr.debugPath', uriOf('second'))), ['debugged']);
  });
});
