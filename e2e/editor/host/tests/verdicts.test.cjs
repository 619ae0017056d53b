const assert = require('node:assert/strict');
const { execFile } = require('node:child_process');
const fs = require('node:fs');
const { dirname, join } = require('node:path');
const vscode = require('vscode');
const { command, extension, item, messages } = require('../support/extension.cjs');
const { overhearRuns, runCommand, verdictsOf } = require('../support/runs.cjs');
const { jestFile, nodeFile, vitestFile, waitingFor } = require('../support/sources.cjs');
const { appears, becomes } = require('../support/wait.cjs');
const { open, pathOf, uriOf, write } = require('../support/workspace.cjs');

const FILE = 'second/a.test.js';

const runOutside = (...args) =>
  new Promise((resolve) => {
    execFile(join(extension.extensionPath, 'bin/jtr'), args, { cwd: pathOf('second') }, resolve);
  });

const problemLines = (path) =>
  vscode.languages
    .getDiagnostics(uriOf(path))
    .filter(({ source }) => source === 'jtr')
    .map(({ range }) => range.start.line + 1);

/** Gives a folder a copy of Vitest that finds every package but its coverage providers. */
function installVitestAlone(folder) {
  const vitest = fs.realpathSync(pathOf('node_modules/vitest'));
  const link = (from, to) => {
    fs.mkdirSync(to, { recursive: true });
    for (const name of fs.readdirSync(from)) {
      if (name === '@vitest') link(join(from, name), join(to, name));
      else if (!/^(\.|vitest$|coverage-)/.test(name))
        fs.symlinkSync(join(from, name), join(to, name));
    }
  };
  link(dirname(vitest), join(folder, 'node_modules'));
  fs.cpSync(vitest, join(folder, 'node_modules/vitest'), { recursive: true });
}

describe('the latest verdicts', () => {
  it('come from a run in another terminal quietly, and share entries of the history', async () => {
    const many = Array.from({ length: 20 }, (_, index) => `test('test ${index}', () => {});`);
    write({
      [FILE]: nodeFile(...many, "test('good', () => {});"),
      'second/b.test.js': nodeFile("test('bad', () => assert.ok(false));"),
    });
    await item('second/b.test.js', 'bad');
    const editor = await open('second/b.test.js');
    const heard = overhearRuns({ recorded: true });
    await runOutside('run');
    await appears(() => heard.has('passed', 'good') && heard.has('failed', 'bad'));
    await becomes(() => problemLines('second/b.test.js'), [2]);
    await appears(() => heard.has('end'));
    assert.ok(heard.requests.every(({ preserveFocus, continuous }) => preserveFocus && continuous));
    assert.equal(vscode.window.activeTextEditor, editor);
    const entries = heard.requests.length;
    assert.ok(entries < 5, `${entries} entries for 22 verdicts`);

    // A run of this window shows its own verdicts, and is not repeated from the record.
    await runCommand('jtr.runFile', uriOf(FILE));
    await runCommand('jtr.runFile', uriOf('second/b.test.js'));
    assert.equal(heard.requests.length, entries);
  });

  it('never show a file as passed when a cancel came between its tests', async () => {
    write({
      [FILE]: nodeFile(
        "test('early', () => {});",
        "describe('late', () => {",
        `  require('node:test').before(${waitingFor('second/never')});`,
        "  test('inner', () => {});",
        '});',
      ),
    });
    const heard = overhearRuns();
    const ended = verdictsOf('jtr.runFile', uriOf(FILE));
    await appears(() => heard.has('passed', 'early'));
    await command('testing.cancelRun');
    assert.deepEqual(await ended, {
      'a.test.js': 'errored',
      'a.test.js early': 'passed',
      'a.test.js inner': 'skipped',
    });
  });

  it('keep a failure that an `.only` passes over', async () => {
    const file = 'first/jest/a.test.js';
    const bad = "test('bad', () => expect(1).toBe(2));";
    write({ [file]: jestFile(bad) });
    await runCommand('jtr.runFile', uriOf(file));
    write({ [file]: jestFile(bad, "test.only('good', () => {});") });
    await item(file, 'good');
    assert.deepEqual(await verdictsOf('jtr.runFile', uriOf(file)), {
      'a.test.js bad': 'failed',
      'a.test.js good': 'passed',
    });
  });

  it('keep a failure that a later run finds while a slow one is passing', async () => {
    const waits = waitingFor('second/go');
    write({
      [FILE]: nodeFile(
        "test('raced', () => {",
        "  fs.mkdirSync('entered');",
        `  return (${waits})();`,
        '});',
      ),
    });
    const ended = verdictsOf('jtr.runFile', uriOf(FILE));
    await appears(() => fs.existsSync(pathOf('second/entered')));
    await runOutside('run');
    write({ 'second/go': '' });
    assert.deepEqual(await ended, { 'a.test.js raced': 'failed' });
  });

  it('of a source file are those of the tests that it affects', async () => {
    write({
      'second/lib.js': 'exports.one = 1;\n',
      [FILE]: nodeFile("test('uses it', () => { require('./lib.js'); });"),
      'second/b.test.js': "require('node:test')('does not', () => {});\n",
    });
    await open('second/lib.js');
    assert.deepEqual(await verdictsOf('jtr.runFile'), { 'a.test.js uses it': 'passed' });
    assert.deepEqual(await verdictsOf('jtr.runAtCursor'), { 'a.test.js uses it': 'passed' });

    write({ 'second/unused.js': 'exports.two = 2;\n' });
    assert.deepEqual(await verdictsOf('jtr.runFile', uriOf('second/unused.js')), {});
    await appears(() => messages().some((text) => text.includes('unused.js')));
  });

  it('mark a syntax error at its place, in a Vitest file or in a module that it imports', async () => {
    const own = 'first/vitest/own.test.ts';
    const module = 'first/vitest/module.ts';
    write({
      [own]: vitestFile("test('one', () => {});", '', '', '', 'const broken = ;'),
      [module]: '\n\n\n\n\nexport const broken = ;\n',
      'first/vitest/user.test.ts': vitestFile("import './module';", "test('one', () => {});"),
    });
    const run = await runCommand('jtr.runPath', uriOf('first/vitest'));
    const places = ['own.test.ts', 'user.test.ts'].map((file) => {
      const [{ location }] = run.messages[file];
      return [location.uri.fsPath, location.range.start.line + 1];
    });
    assert.deepEqual(places, [
      [pathOf(own), 6],
      [pathOf(module), 6],
    ]);
    await becomes(() => [own, module].map(problemLines), [[6], [6]]);
    assert.match(vscode.languages.getDiagnostics(uriOf(own)).at(-1).message, /Unexpected/);
  });

  it('come with the install command when coverage has no provider', async () => {
    // Outside the workspace, whose own packages hold the provider.
    const folder = '../bare';
    write({
      [`${folder}/package.json`]: { scripts: { test: 'vitest' } },
      [`${folder}/a.test.js`]: vitestFile("test('one', () => {});"),
    });
    installVitestAlone(pathOf(folder));
    assert.deepEqual(await verdictsOf('jtr.coverageFile', uriOf(`${folder}/a.test.js`)), {
      'a.test.js one': 'passed',
    });
    await becomes(() => messages().length, 1);
    assert.match(messages()[0], /npm install -D @vitest\/coverage-v8@/);
  });
});
