const { existsSync } = require('node:fs');
const vscode = require('vscode');
const { clickLens, overhearRuns } = require('../support/runs.cjs');
const { nodeFile, notes, noting, waitingFor } = require('../support/sources.cjs');
const { appears, becomes } = require('../support/wait.cjs');
const { configure, uriOf, write } = require('../support/workspace.cjs');

const FILE = 'second/typed.test.js';

describe('a run in the terminal', () => {
  beforeEach(() => configure({ 'jtr.runIn': 'terminal' }));

  it("gives its verdicts to the editor, and has the editor's settings", async () => {
    write({ [FILE]: nodeFile("test('broken', () => {", '  assert.ok(!process.env.WHY);', '});') });
    await configure({ 'jtr.config': { env: { WHY: 'as configured' } } }, 'second');
    const heard = overhearRuns({ recorded: true });
    await clickLens(FILE, 1, 'Run');
    await becomes(
      () =>
        vscode.languages
          .getDiagnostics(uriOf(FILE))
          .filter(({ source }) => source === 'jtr')
          .map(({ range }) => range.start.line),
      [2],
    );
    await appears(() => heard.has('failed', 'broken'));
  });

  it('starts although an earlier one hangs, and ends that', async () => {
    write({
      [FILE]: nodeFile(
        `test('hangs', async () => { (${noting('process.pid')})(); await (${waitingFor('never')})(); });`,
        `test('plain', ${noting("'plain'")});`,
      ),
    });
    await clickLens(FILE, 1, 'Run');
    const pid = await appears(() => notes()[0]);
    await clickLens(FILE, 2, 'Run');
    await becomes(notes, [pid, 'plain']);
    await becomes(() => existsSync(`/proc/${pid}/cwd`), false);
    await becomes(() => vscode.window.terminals.length, 1);
  });
});
