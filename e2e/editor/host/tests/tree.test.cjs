const assert = require('node:assert/strict');
const vscode = require('vscode');
const { controller, findItem, item, leaves, listOf } = require('../support/extension.cjs');
const { runCommand, runItems } = require('../support/runs.cjs');
const { jestFile, nodeFile } = require('../support/sources.cjs');
const { becomes, eventually } = require('../support/wait.cjs');
const { defer, edit, uriOf, write } = require('../support/workspace.cjs');

const FILE = 'second/a.test.js';
// `./dev bench editor` holds the extension to a far lower figure.
const FREEZE_MS = 2000;

const countLeaves = (collection) =>
  listOf(collection).reduce(
    (sum, { children }) => sum + (children.size > 0 ? countLeaves(children) : 1),
    0,
  );

describe('the tree', () => {
  it('has the folders, files, suites and tests of each root, and follows the disk', async () => {
    write({
      'first/jest/src/a.test.js': jestFile(
        "describe('suite', () => {",
        "  test('inner', () => {});",
        '});',
      ),
      [FILE]: nodeFile("test('$(bug) is text', () => {});"),
    });
    const second = 'second > a.test.js > \\$(bug) is text';
    await becomes(leaves, ['first > jest > src > a.test.js > suite > inner', second]);
    await vscode.workspace.fs.delete(uriOf('first/jest/src'), { recursive: true });
    await becomes(leaves, [second]);
  });

  it('follows unsaved edits', async () => {
    const file = 'second/edited.test.js';
    write({ [file]: nodeFile("test('old', () => {});", "test('kept', () => {});") });
    const kept = await item(file, 'kept');
    await edit(file, "test('old'", "\ntest('new'");
    await becomes(() => leaves(findItem(file).children), ['kept', 'new']);
    assert.equal(findItem(file, 'kept'), kept);
    assert.equal(kept.range.start.line, 3);
  });

  it('gains the tests that a run or a refresh finds, runs them alone, and loses those that have gone', async () => {
    write({
      'second/words.txt': 'ant bee',
      [FILE]: nodeFile(
        "for (const word of fs.readFileSync('words.txt', 'utf8').split(' ')) test(`knows ${word}`, () => {});",
      ),
    });
    const found = () => leaves(findItem(FILE).children).filter((title) => !title.includes('{'));
    await runCommand('jtr.runFile', uriOf(FILE));
    assert.deepEqual(found(), ['knows ant', 'knows bee']);

    const { verdicts } = await runItems(findItem(FILE, 'knows bee'));
    assert.equal(verdicts['a.test.js knows bee'], 'passed');
    assert.equal(verdicts['a.test.js knows ant'], undefined);

    write({ 'second/words.txt': 'bee cow' });
    await runCommand('jtr.runFile', uriOf(FILE));
    await becomes(found, ['knows bee', 'knows cow']);

    write({ 'second/words.txt': 'dog' });
    await vscode.commands.executeCommand('testing.refreshTests');
    await becomes(found, ['knows dog']);
  });

  it('takes in a new root of 2,000 files piece by piece, so that nothing freezes', async () => {
    const text = nodeFile(
      ...Array.from({ length: 5 }, (_, index) => `test('test ${index}', () => {});`),
    );
    const paths = Array.from(
      { length: 2000 },
      (_, index) => `large/p${index % 40}/f${index}.test.js`,
    );
    write({ 'large/package.json': {}, ...Object.fromEntries(paths.map((path) => [path, text])) });
    const turns = [];
    // Unlike the clock, CPU time hardly depends on what else the machine is doing.
    const sample = () =>
      turns.push({
        leaves: countLeaves(controller().items),
        cpuMs: process.cpuUsage().user / 1000,
      });
    const sampler = setInterval(sample, 10);
    defer(async () => {
      clearInterval(sampler);
      await eventually(() => assert.ok(vscode.workspace.updateWorkspaceFolders(2, 1)));
      await becomes(() => controller().items.size, 0);
    });
    vscode.workspace.updateWorkspaceFolders(2, 0, { uri: uriOf('large') });
    await becomes(() => turns.at(-1)?.leaves, 10_000);
    clearInterval(sampler);
    assert.ok(turns.some(({ leaves }) => leaves > 0 && leaves < 10_000));
    const longestMs = Math.max(
      ...turns.slice(1).map(({ cpuMs }, index) => cpuMs - turns[index].cpuMs),
    );
    assert.ok(longestMs < FREEZE_MS, `the extension host was busy for ${longestMs} ms on end`);
  });
});
