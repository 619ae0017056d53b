// What an editor with no plugin gets: lenses, actions, symbols, commands and diagnostics.
import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { describe, test } from 'node:test';
import { createNodeProject, testFile } from '../lib/node-project.mjs';
import { sideBySide } from '../lib/project.mjs';
import { createRunProject, newest } from '../lib/running.mjs';
import { at, span, startServer, titlesOf } from '../lib/server.mjs';

const jest = newest.find(({ framework }) => framework === 'jest');
const places = (lenses) =>
  lenses.map(({ range, command }) => `${range.start.line} ${command.title}`);
const runLines = (lenses) =>
  lenses.filter(({ command }) => command.title === 'Run').map(({ range }) => range.start.line);

describe('jtr serve for a plain editor', sideBySide, () => {
  for (const variant of newest) {
    test(`a lens runs its test alone, and a failure is marked: ${variant.name}`, async () => {
      await using project = await createRunProject(variant, {
        'a.test.js': [
          "\ndescribe('cart', () => {",
          "  it('adds', () => ran('adds'));",
          "  it('sums', () => {",
          "    ran('sums'); console.log('summing');",
          '    assert.strictEqual(41, 42);',
          '  });',
          '});',
        ].join('\n'),
      });
      await using server = await startServer(project);
      await server.open('a.test.js');
      const lenses = await server.lenses('a.test.js');
      assert.deepEqual(places(lenses), [
        '1 Run',
        '1 Debug',
        '2 Run',
        '2 Debug',
        '3 Run',
        '3 Debug',
      ]);

      assert.match(await server.execute(lenses[4].command), /^1 failed \(\d+\.\d s\)$/);
      assert.deepEqual(project.takeRan(), ['sums']);
      const [diagnostic, ...others] = server.diagnostics.get(server.uri('a.test.js'));
      assert.deepEqual(others, []);
      assert.equal(diagnostic.range.start.line, 5);
      assert.match(diagnostic.message, /Expected: 42\s+Actual: 41/);
      assert.match(JSON.stringify(server.said('window/logMessage')), /summing/);
      const progress = () => server.said('$/progress').map(({ value }) => value);
      await server.until(() =>
        progress().some(({ kind, message }) => kind === 'end' && message === '1 failed'),
      );
      assert.ok(
        progress().some(({ title, cancellable }) => title === 'Running tests' && cancellable),
      );
    });
  }

  test('a diagnostic moves with edits, and goes when its test passes', async () => {
    const text = testFile(
      "test('a', () => {",
      '  assert.equal(1, 2);',
      '});',
      "test('b', () => {});",
    );
    await using project = await createNodeProject({ 'a.test.js': text });
    await using server = await startServer(project);
    const start = () => server.diagnostics.get(server.uri('a.test.js'))[0]?.range.start;
    const untilAt = (line, character) =>
      server.until(() => start()?.line === line && start().character === character);
    await server.open('a.test.js');
    await server.edit('a.test.js', '// unsaved\n', span(at(1)));
    const { events } = await server.run({});
    assert.match(events.find(({ event }) => event === 'notice').message, /unsaved changes/);
    await untilAt(3, 9);

    await server.edit('a.test.js', '  assert.equal(0, 0);\n', span(at(3)));
    await untilAt(4, 9);
    await server.edit('a.test.js', '/*😀*/', span(at(4, 2)));
    await untilAt(4, 15);
    await server.edit('a.test.js', 'x', span(at(2, 6)));
    await server.until(() => !start());
    await server.close('a.test.js');
    await untilAt(2, 9);

    await server.run({ include: [{ uri: server.uri('a.test.js'), line: 4 }] });
    assert.ok(start(), "another test's run leaves it");
    project.write({ 'a.test.js': text.replace('1, 2', '2, 2') });
    assert.match(await server.execute({ command: 'jtr.runFailed' }), /^1 passed/);
    assert.equal(start(), undefined);
    assert.match(await server.execute({ command: 'jtr.runLast' }), /Nothing to run again/);
  });

  test('a diagnostic goes with the last test of its file, and with its folder', async () => {
    const failing = (title) => testFile(`test('${title}', () => assert.ok(0));`);
    await using project = await createNodeProject({
      'x/a.js': failing('a'),
      'x/b.test.js': failing('old'),
      'package.json': { scripts: { test: 'node --test x/*.js' } },
    });
    await using server = await startServer(project, { options: { watcher: 'client' } });
    const counts = () =>
      ['x/a.js', 'x/b.test.js']
        .map((path) => server.diagnostics.get(server.uri(path))?.length)
        .join();
    await server.request('jtr/tree');
    await server.run({});
    assert.equal(counts(), '1,1');
    await server.open('x/a.js', '');
    await server.until(() => counts() === '0,1');
    await server.changeFolders({ removed: ['.'] });
    await server.until(() => counts() === '0,0');
  });

  test("a run's summary says that unsaved changes did not run", async () => {
    await using project = await createNodeProject({
      'a.test.js': testFile("test('a', () => {});"),
    });
    await using server = await startServer(project, { options: { codeLens: ['run'] } });
    await server.open('a.test.js', testFile("test('a', () => assert.ok(0));", "test('new');"));
    const [changed, added] = await server.lenses('a.test.js');
    assert.match(await server.execute(changed.command), /^1 passed.*save first/);
    assert.match(await server.execute(added.command), /^No test.*save first/);
  });

  test('the last run is repeated by its tests, not by their lines', async () => {
    const tests = ["test('a', () => {});", "test('b', () => assert.ok(0));"];
    await using project = await createNodeProject({ 'a.test.js': testFile(...tests) });
    await using server = await startServer(project);
    await server.run({ include: [{ uri: server.uri('a.test.js'), line: 1 }] });
    project.write({ 'a.test.js': testFile(...tests.reverse()) });
    await server.open('a.test.js');
    assert.match(await server.execute({ command: 'jtr.runLast' }), /^1 passed/);
  });

  test('a failure in a helper, and a file that cannot load, are marked once', async () => {
    await using project = await createRunProject(jest, {
      'check.js': 'module.exports = () => {\n  expect(1).toBe(2);\n};',
      'a.test.js': "\nit('a', () => {\n  require('./check')();\n});",
      'b.test.js': "\nrequire('./missing');\nit('b', () => {});\nit('c', () => {});",
    });
    await using server = await startServer(project);
    await server.run({});
    const [inHelper] = server.diagnostics.get(server.uri('a.test.js'));
    assert.equal(inHelper.range.start.line, 2);
    assert.equal(inHelper.relatedInformation[0].location.uri, server.uri('check.js'));
    const broken = server.diagnostics.get(server.uri('b.test.js'));
    assert.equal(broken.length, 1);
    assert.match(broken[0].message, /Cannot find module/);

    await server.notify('workspace/didChangeConfiguration', {
      settings: { jtr: { diagnostics: false } },
    });
    await server.until(() => [...server.diagnostics.values()].flat().length === 0);
  });

  test('a table has a lens for all its rows, and an action for each', async () => {
    await using project = await createRunProject(jest, {
      'a.test.js': "\nit.each([\n  'x',\n  'y',\n])('row %s', (word) => ran(word));",
    });
    await using server = await startServer(project, { options: { codeLens: ['run'] } });
    await server.open('a.test.js');
    const lenses = await server.lenses('a.test.js');
    assert.deepEqual(places(lenses), ['1 Run all', '2 Run', '3 Run']);
    assert.deepEqual(lenses[0].command.arguments[0].titles, ['row x', 'row y']);
    const actionsAt = (line, context = { diagnostics: [] }) =>
      server.ask('textDocument/codeAction', 'a.test.js', { range: span(at(line)), context });
    const actions = await actionsAt(4);
    const titles = actions.map(({ title }) => title);
    assert.deepEqual(titles, ['Run all', 'Run: row x', 'Run: row y', 'Run file']);
    assert.deepEqual(await actionsAt(4, { only: ['source.fixAll'] }), []);
    await server.execute(actions[2].command);
    assert.deepEqual(project.takeRan(), ['y']);
    const uri = server.uri('a.test.js');
    const found = await server.request('jtr/testsAt', { uri, position: at(2) });
    assert.deepEqual(titlesOf(found), ['row x']);

    server.answers['workspace/configuration'] = [{ codeLens: ['updateSnapshots'] }];
    const refreshes = () => server.said('workspace/codeLens/refresh').length;
    let seen = refreshes();
    await server.notify('workspace/didChangeConfiguration', { settings: null });
    // An earlier change may still have its refresh to send.
    do {
      await server.until(() => refreshes() > seen);
      seen = refreshes();
    } while (places(await server.lenses('a.test.js'))[0] !== '1 Update snapshots');
  });

  test('lenses follow unsaved edits and survive half-typed code', async () => {
    const text = testFile("test('a', () => {});", "test('b', () => {});").replaceAll('\n', '\r\n');
    await using project = await createNodeProject({ 'a.test.js': text });
    await using server = await startServer(project);
    await server.open('a.test.js');
    await server.edit('a.test.js', '\r\n', span(at(2)));
    let column = 0;
    for (const key of "test('new', () => { if (x) { y(`") {
      await server.edit('a.test.js', key, span(at(2, column++)));
      const lines = runLines(await server.lenses('a.test.js'));
      assert.ok(lines.includes(1) && lines.includes(3), `after ${column} keys: ${lines}`);
    }
    await server.open('unsaved.test.js', text);
    assert.deepEqual(runLines(await server.lenses('unsaved.test.js')), [1, 2]);
    await server.open('notes.md', text);
    assert.deepEqual(await server.lenses('notes.md'), []);
  });

  for (const [encoding, width] of [
    ['utf-16', 3],
    ['utf-8', 6],
  ]) {
    test(`positions count ${encoding}`, async () => {
      const line = "/*😀é*/test('😀é', () => assert.ok(0));";
      await using project = await createNodeProject({ 'a.test.js': testFile(line) });
      const capabilities = { general: { positionEncodings: [encoding] } };
      await using server = await startServer(project, { capabilities });
      assert.equal(server.capabilities.positionEncoding, encoding);
      const columnOf = (word) => line.replaceAll('😀é', '.'.repeat(width)).indexOf(word);
      const { events } = await server.run({});
      const [failure] = events.find(({ event }) => event === 'result').failures;
      assert.deepEqual(failure.range.start, at(1, columnOf('ok(')));
      assert.deepEqual(
        server.diagnostics.get(server.uri('a.test.js'))[0].range.start,
        failure.range.start,
      );

      await server.open('a.test.js');
      await server.edit('a.test.js', '!', span(at(1, columnOf("', ("))));
      const [symbol] = await server.ask('textDocument/documentSymbol', 'a.test.js');
      assert.equal(symbol.name, '😀é!');
      assert.deepEqual(
        symbol.location.range,
        span(at(1, columnOf('test')), at(1, columnOf(';') + 1)),
      );
    });
  }

  test('suites and tests are symbols', async () => {
    await using project = await createNodeProject({
      'a.test.js': testFile("describe('Cart', () => {", "  test('adds (1)'); test(' ');", '});'),
      'b.test.js': testFile("test('adds up');"),
    });
    await using server = await startServer(project);
    const [suite] = await server.ask('textDocument/documentSymbol', 'a.test.js');
    assert.deepEqual(
      suite.children.map(({ name }) => name),
      ['adds (1)', '(no title)'],
    );
    const find = async (query) =>
      (await server.request('workspace/symbol', { query })).map(({ name }) => name);
    assert.deepEqual(await find('ADDS'), ['adds (1)', 'adds up']);
    assert.deepEqual(await find('(1 cart'), ['adds (1)']);
  });

  test("a symbol's selection is inside its range, and a lone CR ends a line", async () => {
    await using project = await createRunProject(jest, {
      'a.test.js': "const each = it.each([\n1,\r2]);\r\neach('n%d', () => {});",
    });
    await using server = await startServer(project);
    const symbols = await server.ask('textDocument/documentSymbol', 'a.test.js');
    assert.deepEqual(
      symbols.map(({ name, range, selectionRange }) => [name, range.start, selectionRange]),
      ['n1', 'n2'].map((name) => [name, at(3), span(at(3))]),
    );
  });

  test('a file opened through a link is one file, under the name that the editor used', async () => {
    await using project = await createNodeProject({
      'real é#/a.test.js': testFile("test('a', () => assert.ok(0));"),
    });
    symlinkSync('real é#', project.path('link'));
    await using server = await startServer(project, { options: { runEvents: true } });
    await server.request('jtr/tree');
    await server.open('link/a.test.js');
    await server.edit('link/a.test.js', "test('b');\n", span(at(2)));
    await server.untilListing({ 'real%20%C3%A9%23/a.test.js': ['a', 'b'] });
    await server.execute((await server.lenses('link/a.test.js'))[0].command);
    const uri = server.uri('link/a.test.js');
    const result = server.eventsOf('jtr:1').find(({ event }) => event === 'result');
    assert.deepEqual([result.uri, result.failures[0].uri], [uri, uri]);
    assert.deepEqual([...server.diagnostics.keys()], [uri]);
    const { events } = await server.run({ include: [{ uri: server.uri('link') }] });
    assert.equal(events.find(({ event }) => event === 'result').uri, uri);
  });

  test('a file outside every workspace folder still runs', async () => {
    await using project = await createNodeProject({
      'a.test.js': testFile("test('a', () => {});"),
    });
    await using server = await startServer(project, { folders: [], capabilities: {} });
    await server.open('a.test.js');
    const context = { diagnostics: [] };
    const [action] = await server.ask('textDocument/codeAction', 'a.test.js', {
      range: span(at(1)),
      context,
    });
    assert.match(await server.execute(action), /^1 passed/);
    await server.request('jtr/tree');
    assert.deepEqual(server.listing(), { 'a.test.js': ['a'] });
    await server.close('a.test.js');
    await server.untilListing({});
    assert.deepEqual(server.said('window/workDoneProgress/create'), []);
  });
});
