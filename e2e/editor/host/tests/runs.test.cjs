const assert = require('node:assert/strict');
const vscode = require('vscode');
const { command, item, log, messages, serverPid } = require('../support/extension.cjs');
const { overhearRuns, recordRun, runCommand, verdictsOf } = require('../support/runs.cjs');
const {
  jestFile,
  nodeFile,
  notes,
  noting,
  vitestFile,
  waitingFor,
} = require('../support/sources.cjs');
const { appears, becomes } = require('../support/wait.cjs');
const { open, pathOf, uriOf, write } = require('../support/workspace.cjs');

const FILE = 'second/a.test.js';
const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==';
const QUICK_AND_SLOW = nodeFile(
  "test('quick', () => {});",
  `test('slow', ${waitingFor('second/go')});`,
);

/** Starts the file, and waits until its second test is all that is left. */
async function startSlowRun() {
  write({ [FILE]: QUICK_AND_SLOW });
  const heard = overhearRuns();
  const ended = runCommand('jtr.runFile', uriOf(FILE));
  await appears(() => heard.has('passed', 'quick') && heard.has('started', 'slow'));
  return { heard, ended };
}

describe('a run across packages and frameworks', () => {
  const same = (verdict) => `test('same', () => expect(1).toBe(${verdict === 'passes' ? 1 : 2}));`;
  const skipped = "test.skip('skipped', () => {});";
  const talks = (word) => `test('talks in ${word}', () => console.log('hello from ${word}'));`;
  const where = (word) => `test('where', ${noting(`'${word} ' + process.cwd()`)});`;
  let run;
  let calls;
  let folders;

  // Frameworks are slow to start, so these tests share one run.
  before(async () => {
    write({
      'first/jest/j1.test.js': jestFile(same('passes'), skipped, talks('jest'), where('jest')),
      'first/jest/j2.test.js': jestFile(same('fails')),
      'first/jest/j3.test.js': jestFile(
        "test.only('focused', () => {});",
        "test('passed over', () => {});",
      ),
      'first/jest/j4.test.js': jestFile("require('./missing');", "test('never loaded', () => {});"),
      'first/vitest/v1.test.js': vitestFile(
        same('fails'),
        skipped,
        talks('vitest'),
        where('vitest'),
      ),
      'first/vitest/v2.test.js': vitestFile(same('passes')),
      'first/vitest/v3.test.js': vitestFile(
        "import './missing.js';",
        "test('never loaded', () => {});",
      ),
      'second/n1.test.js': nodeFile("test('same', () => {});", where('node')),
    });
    await open('first/vitest/v2.test.js');
    const heard = overhearRuns();
    run = await runCommand('jtr.run');
    calls = heard.calls;
    folders = notes().sort();
  });

  const verdictsNamed = (title) =>
    Object.fromEntries(
      Object.entries(run.verdicts)
        .filter(([key]) => key.endsWith(` ${title}`))
        .map(([key, verdict]) => [key.slice(0, 2), verdict]),
    );

  it('gives each file its own framework', () => {
    assert.deepEqual(verdictsNamed('where'), { j1: 'passed', v1: 'passed', n1: 'passed' });
  });

  it('never swaps verdicts between files', () => {
    assert.deepEqual(verdictsNamed('same'), {
      j1: 'passed',
      j2: 'failed',
      v1: 'failed',
      v2: 'passed',
      n1: 'passed',
    });
  });

  it('shows no skipped or never-run test as passed', () => {
    assert.deepEqual(verdictsNamed('skipped'), { j1: 'skipped', v1: 'skipped' });
    assert.deepEqual(verdictsNamed('passed over'), { j3: 'skipped' });
  });

  it('shows an import error as an error', () => {
    assert.deepEqual(verdictsNamed('never loaded'), { j4: 'errored', v3: 'errored' });
    for (const file of ['j4.test.js', 'v3.test.js'])
      assert.match(run.messages[file][0].message, /missing/);
  });

  it("starts in each package's folder, whichever editor is active", () => {
    assert.deepEqual(folders, [
      `jest ${pathOf('first/jest')}`,
      `node ${pathOf('second')}`,
      `vitest ${pathOf('first/vitest')}`,
    ]);
  });

  it('keeps console output with its test', () => {
    for (const word of ['jest', 'vitest']) {
      const printed = calls.filter(({ label, text }) => label === `talks in ${word}` && text);
      assert.match(printed.map(({ text }) => text).join(''), new RegExp(`hello from ${word}\r\n`));
    }
  });

  it('puts a diff on the failing line', () => {
    for (const file of ['j2.test.js', 'v1.test.js']) {
      const [{ expectedOutput, actualOutput, location }] = run.messages[`${file} same`];
      assert.deepEqual([expectedOutput, actualOutput, location.range.start.line], ['2', '1', 1]);
      assert.ok(location.uri.path.endsWith(file));
    }
  });
});

describe('a run', () => {
  it("links to a failure's screenshot, which opens in the editor", async () => {
    const image = Buffer.from(PIXEL, 'base64');
    const attach = "annotate('the page', { path: 'page.png' })";
    write({
      'first/vitest/page.png': image,
      'first/vitest/a.test.js': vitestFile(
        `test('shot', async ({ annotate }) => { await ${attach}; expect(1).toBe(2); });`,
      ),
    });
    const run = await runCommand('jtr.runFile', uriOf('first/vitest/a.test.js'));
    const page = run.messages['a.test.js shot'][1].message.value;
    const [, name, args] = /\(command:([\w.]+)\?(.*?)\)/.exec(page);
    await command(name, ...JSON.parse(decodeURIComponent(args)));
    const tab = await appears(
      () =>
        vscode.window.tabGroups.activeTabGroup.activeTab?.input?.viewType &&
        vscode.window.tabGroups.activeTabGroup.activeTab,
    );
    assert.match(tab.input.viewType, /imagePreview/);
    assert.deepEqual(Buffer.from(await vscode.workspace.fs.readFile(tab.input.uri)), image);
  });

  it('shows results before it ends', async () => {
    const { heard, ended } = await startSlowRun();
    assert.ok(heard.has('enqueued', 'slow'));
    assert.ok(!heard.has('end'));
    write({ 'second/go': '' });
    assert.deepEqual((await ended).verdicts, {
      'a.test.js quick': 'passed',
      'a.test.js slow': 'passed',
    });
  });

  it('can be cancelled, and its verdicts so far stand', async () => {
    const { ended } = await startSlowRun();
    await command('testing.cancelRun');
    const { verdicts } = await ended;
    assert.equal(verdicts['a.test.js quick'], 'passed');
    assert.notEqual(verdicts['a.test.js slow'], 'passed');
    await appears(() => /The run ended: .*"cancelled":1/.test(log()));
  });

  it('ends as errored when the server crashes, and the next one works', async () => {
    const { ended } = await startSlowRun();
    process.kill(serverPid(), 'SIGKILL');
    assert.deepEqual((await ended).verdicts, {
      'a.test.js quick': 'passed',
      'a.test.js slow': 'errored',
    });
    write({ 'second/go': '' });
    assert.deepEqual(await verdictsOf('jtr.runLast'), {
      'a.test.js quick': 'passed',
      'a.test.js slow': 'passed',
    });
  });

  it('leaves out what is excluded', async () => {
    const file = (...titles) =>
      nodeFile(...titles.map((title) => `test('${title}', ${noting(`'${title}'`)});`));
    write({
      [FILE]: file('one', 'two'),
      'second/b.test.js': file('three'),
      'first/node/c.test.js': file('four'),
    });
    const heard = overhearRuns();
    await runCommand('jtr.runFile', uriOf('first/node/c.test.js'));
    // No command of the editor takes exclusions, so this calls the profile as the editor would.
    const [{ profile }] = heard.requests;
    const excluded = [await item(FILE, 'two'), await item('second/b.test.js')];
    const request = new vscode.TestRunRequest([await item('second')], excluded, profile);
    const { verdicts } = await recordRun(() =>
      profile.runHandler(request, new vscode.CancellationTokenSource().token),
    );
    assert.deepEqual(verdicts, { 'a.test.js one': 'passed' });
    assert.deepEqual(notes(), ['four', 'one']);
  });

  it('shows a failure in a helper where the test calls it, with the stack and as a problem', async () => {
    write({
      'second/check.js': "exports.check = function check() {\n  throw new Error('no good');\n};\n",
      [FILE]: nodeFile("test('helped', () => {", "  require('./check.js').check();", '});'),
    });
    const heard = overhearRuns();
    await runCommand('jtr.runFile', uriOf(FILE));
    const [{ location, stackTrace }] = heard.calls.find(
      ({ method }) => method === 'failed',
    ).messages;
    assert.deepEqual([location.uri.fsPath, location.range.start.line], [pathOf(FILE), 2]);
    assert.deepEqual(
      stackTrace.slice(0, 2).map(({ uri, position }) => [uri.fsPath, position.line]),
      [
        [pathOf('second/check.js'), 1],
        [pathOf(FILE), 2],
      ],
    );
    await becomes(
      () => vscode.languages.getDiagnostics(uriOf(FILE)).map(({ range }) => range.start.line),
      [2],
    );
  });

  it('tells of a set-up problem once, with a next step', async () => {
    const file = jestFile("test('one', () => {});");
    write({
      'second/app/package.json': { scripts: { test: 'react-scripts test' } },
      'second/app/src/a.test.js': file,
      'second/app/src/b.test.js': file,
    });
    const verdicts = await verdictsOf('jtr.runPath', uriOf('second/app'));
    assert.deepEqual(verdicts, { 'a.test.js one': 'errored', 'b.test.js one': 'errored' });
    await becomes(() => messages().length, 1);
    assert.match(messages()[0], /install/i);
  });
});
