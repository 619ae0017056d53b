const assert = require('node:assert/strict');
const { existsSync } = require('node:fs');
const vscode = require('vscode');
const { command, item } = require('../support/extension.cjs');
const { clickLens, overhearRuns, runCommand, startItems } = require('../support/runs.cjs');
const { jestFile, nodeFile, notes, noting, vitestFile } = require('../support/sources.cjs');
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

// `activeDebugSession` can go on naming a session that has been stopped.
const openSessions = new Set();
vscode.debug.onDidStartDebugSession(({ id }) => openSessions.add(id));
vscode.debug.onDidTerminateDebugSession(({ id }) => openSessions.delete(id));
const sessionsEnd = () => becomes(() => openSessions.size, 0);

/** Notes where the debugger stops, and what its console shows. */
function overhearDebugger() {
  const heard = { stops: [], console: '' };
  const tracker = vscode.debug.registerDebugAdapterTrackerFactory('*', {
    createDebugAdapterTracker: (session) => ({
      onDidSendMessage({ event, body }) {
        if (event === 'stopped') heard.stops.push({ session, threadId: body.threadId });
        if (event === 'output' && body.category !== 'telemetry') heard.console += body.output;
      },
    }),
  });
  defer(async () => {
    tracker.dispose();
    vscode.debug.removeBreakpoints(vscode.debug.breakpoints);
    await vscode.debug.stopDebugging();
    await sessionsEnd();
  });
  /** Waits for a stop, which must be at `place`. */
  heard.stopsAt = async (place) => {
    const { session, threadId } = await appears(() => heard.stops.shift());
    const [top] = (await session.customRequest('stackTrace', { threadId })).stackFrames;
    assert.equal(`${top.source.path.split('/').at(-1)}:${top.line - 1}`, place);
    return () => session.customRequest('continue', { threadId });
  };
  return heard;
}

function breakAt(path, line) {
  const place = new vscode.Location(uriOf(path), new vscode.Position(line, 0));
  vscode.debug.addBreakpoints([new vscode.SourceBreakpoint(place)]);
}

const problemLines = (path) =>
  vscode.languages
    .getDiagnostics(uriOf(path))
    .filter(({ source }) => source === 'jtr')
    .map(({ range }) => range.start.line);

const FRAMEWORKS = [
  [
    'Jest',
    'first/jest',
    jestFile,
    'exports.price =',
    "require('./price.js')",
    'expect(price).toBe(5)',
  ],
  [
    'Vitest',
    'first/vitest',
    vitestFile,
    'export const price =',
    "await import('./price.js')",
    'expect(price).toBe(5)',
  ],
  [
    'node:test',
    'first/node',
    nodeFile,
    'exports.price =',
    "require('./price.js')",
    'assert.equal(price, 5)',
  ],
];

describe('debugging', () => {
  for (const [framework, folder, fileOf, exporting, importing, checking] of FRAMEWORKS) {
    it(`turns a passed test of ${framework} red, with its problem`, async () => {
      const file = `${folder}/price.test.js`;
      write({
        [`${folder}/price.js`]: `${exporting} 5;\n`,
        [file]: fileOf(
          "test('costs five', async () => {",
          `  const { price } = ${importing};`,
          "  console.log('the price is', price);",
          `  ${checking};`,
          '});',
        ),
      });
      const heard = overhearRuns();
      await command('jtr.runFile', uriOf(file));
      await appears(() => heard.has('passed', 'costs five'));
      write({ [`${folder}/price.js`]: `${exporting} 6;\n` });
      heard.calls.length = 0;

      const repeated = overhearRuns({ recorded: true });
      const debug = overhearDebugger();
      breakAt(file, 4);
      const clicked = clickLens(file, 1, 'Debug');
      const resume = await debug.stopsAt('price.test.js:4');
      await appears(() => heard.has('enqueued', 'costs five'));
      await resume();
      await clicked;
      assert.ok(heard.has('started', 'costs five') && heard.has('failed', 'costs five'));
      assert.match(debug.console, /the price is.*6/);
      await becomes(() => problemLines(file), [4]);
      // A second mark, from the record, would hide the message beside the line.
      assert.ok(!repeated.has('failed', 'costs five'));

      write({ [`${folder}/price.js`]: `${exporting} 5;\n` });
      await command('jtr.runFailed');
      await becomes(() => problemLines(file), []);
    });
  }

  it('stops in a global set-up and a set-up file, and in one package after another', async () => {
    write({
      'first/vitest/vitest.config.mjs':
        "export default { test: { globalSetup: './global.ts', setupFiles: './setup.ts' } };",
      'first/vitest/global.ts': 'export default (): void => {\n  process.env.READY = "yes";\n};\n',
      'first/vitest/setup.ts':
        'const count: number = 1;\nReflect.set(globalThis, "count", count);\n',
      'first/vitest/a.test.js': vitestFile("test('early', () => {});"),
      'first/vitest/more/package.json': { scripts: { test: 'NODE_OPTIONS=--no-warnings vitest' } },
      'first/vitest/more/vitest.config.mjs': 'export default {};',
      'first/vitest/more/b.test.js': vitestFile(
        "test('late', () => {",
        '  expect(1).toBe(1);',
        '});',
      ),
    });
    const heard = overhearRuns();
    const debug = overhearDebugger();
    breakAt('first/vitest/global.ts', 1);
    breakAt('first/vitest/setup.ts', 1);
    breakAt('first/vitest/more/b.test.js', 2);
    const files = ['first/vitest/a.test.js', 'first/vitest/more/b.test.js'].map(uriOf);
    const done = command('jtr.debugPath', files[0], files);
    for (const place of ['global.ts:1', 'setup.ts:1', 'b.test.js:2'])
      await (await debug.stopsAt(place))();
    await done;
    assert.ok(heard.has('passed', 'early') && heard.has('passed', 'late'));
  });

  it('stops on the first line of a file, and attaches to Deno', async () => {
    write({
      'first/node/a.test.js':
        "globalThis.loaded = true;\nrequire('node:test').test('node', () => {});\n",
      'second/deno/deno.json': {},
      'second/deno/b.test.ts':
        "Deno.test('deno', () => {\n  const count: number = 1;\n  if (count) throw new Error('no');\n});\n",
    });
    const heard = overhearRuns();
    const debug = overhearDebugger();
    breakAt('first/node/a.test.js', 0);
    breakAt('second/deno/b.test.ts', 2);
    const files = ['first/node/a.test.js', 'second/deno/b.test.ts'].map(uriOf);
    const done = command('jtr.debugPath', files[0], files);
    for (const place of ['a.test.js:0', 'b.test.ts:2']) await (await debug.stopsAt(place))();
    await done;
    assert.ok(heard.has('passed', 'node') && heard.has('failed', 'deno'));
  });

  it('stops as the test file starts with `stopOnEntry`', async () => {
    const file = 'second/entry.test.js';
    write({ [file]: "globalThis.loaded = true;\nrequire('node:test').test('one', () => {});\n" });
    await configure({ 'jtr.debugOptions': { stopOnEntry: true } }, 'second');
    const debug = overhearDebugger();
    const done = command('jtr.debugFile', uriOf(file));
    await (await debug.stopsAt('entry.test.js:0'))();
    await done;
  });

  it('can be restarted, and when it is stopped ends all and keeps the earlier verdict', async () => {
    const file = 'second/stopped.test.js';
    write({
      [file]: nodeFile(
        `test('first', ${noting('process.pid')});`,
        "test('broken', () => {",
        '  assert.ok(false);',
        '});',
      ),
    });
    await runCommand('jtr.runFile', uriOf(file));
    await becomes(() => problemLines(file), [3]);
    const heard = overhearRuns();
    const debug = overhearDebugger();
    breakAt(file, 3);
    const done = command('jtr.debugFile', uriOf(file));
    await debug.stopsAt('stopped.test.js:3');
    await command('workbench.action.debug.restart');
    await debug.stopsAt('stopped.test.js:3');
    await appears(
      () =>
        heard.calls.filter((call) => call.method === 'enqueued' && call.label === 'broken')
          .length === 2,
    );
    await command('workbench.action.debug.stop');
    await done;
    assert.equal(notes().length, 3);
    await becomes(() => notes().filter((pid) => existsSync(`/proc/${pid}/cwd`)), []);
    await command('jtr.restart');
    await becomes(() => problemLines(file), [3]);
    const [{ message }] = vscode.languages
      .getDiagnostics(uriOf(file))
      .filter(({ source }) => source === 'jtr');
    assert.match(message, /falsy/);
  });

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
    await sessionsEnd();
  });

  it('has a lens, and a command for the cursor, the file, a folder, the previous run and the failed tests', async () => {
    const file = 'second/debugged.test.js';
    write({
      [file]: nodeFile("test('alpha', () => {});", "test('omega', () => assert.ok(false));"),
    });
    const launchOf = catchLaunches();
    const picks = async (start) =>
      JSON.parse((await launchOf(start)).env.JTR_DEBUGGEE).arguments.join(' ');
    await runCommand('jtr.runFile', uriOf(file));
    assert.equal(await picks(() => command('jtr.debugLast')), 'debugged.test.js');
    assert.equal(await picks(() => command('jtr.debugFailed')), '. --failed');
    assert.match(await picks(() => clickLens(file, 1, 'Debug')), /^--id=\S*debugged\S*alpha$/);
    await open(file, 2);
    assert.match(await picks(() => command('jtr.debugAtCursor')), /^--id=\S*debugged\S*omega$/);
    assert.equal(await picks(() => command('jtr.debugFile')), 'debugged.test.js');
    assert.equal(await picks(() => command('jtr.debugPath', uriOf('second'))), '.');
  });

  it("gives the framework the user's options, and keeps the project's", async () => {
    const file = 'second/options.test.js';
    const seen =
      '[typeof gc, process.env.WHO, /--no-warnings .*--no-deprecation/.test(process.env.NODE_OPTIONS)].join()';
    write({ [file]: nodeFile(`test('alpha', ${noting(seen)});`) });
    await configure(
      {
        'jtr.config': { env: { NODE_OPTIONS: '--no-warnings', WHO: 'project' } },
        'jtr.debugOptions': {
          runtimeArgs: ['--expose-gc'],
          env: { NODE_OPTIONS: '--no-deprecation', WHO: 'user' },
        },
      },
      'second',
    );
    await command('jtr.debugFile', uriOf(file));
    assert.deepEqual(notes(), ['function,user,true']);
  });
});
