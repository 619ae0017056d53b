// The tree stays true while files, configs, settings and workspace folders change.
import assert from 'node:assert/strict';
import { renameSync, rmSync, symlinkSync } from 'node:fs';
import { describe, test } from 'node:test';
import { CancellationTokenSource } from 'vscode-jsonrpc/node';
import { createNodeProject, named, testFile } from '../lib/node-project.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';
import { startServer } from '../lib/server.mjs';

/** The files that were sent or removed since the last call. */
function takeChanges(server) {
  const changes = server.said('jtr/treeChanged');
  server.messages.length = 0;
  const uris = changes.flatMap(({ changed, removed }) => [
    ...changed.map(({ uri }) => uri),
    ...removed,
  ]);
  return [...new Set(uris)].map((uri) => uri.replace(`${server.uri()}/`, '')).sort();
}

describe("jtr serve's tree", sideBySide, () => {
  for (const watcher of ['server', 'client']) {
    test(`follows the disk through the ${watcher}'s watcher`, async () => {
      await using project = await createNodeProject({ 'a.test.js': named('a') });
      await using server = await startServer(project, { options: { watcher } });
      assert.deepEqual(await server.request('jtr/tree'), { files: 1 });
      assert.equal(server.said('client/registerCapability').length, watcher === 'client' ? 1 : 0);
      const expectAfter = async (paths, listing) => {
        const changes = paths.map((path) => ({ uri: server.uri(path), type: 2 }));
        if (watcher === 'client')
          await server.notify('workspace/didChangeWatchedFiles', { changes });
        await server.untilListing(listing);
      };

      project.write({ 'a.test.js': named('changed'), 'x/y/b.test.js': named('b') });
      await expectAfter(['a.test.js', 'x/y/b.test.js'], {
        'a.test.js': ['changed'],
        'x/y/b.test.js': ['b'],
      });
      rmSync(project.path('a.test.js'));
      renameSync(project.path('x'), project.path('z'));
      await expectAfter(['a.test.js', 'x', 'z'], { 'z/y/b.test.js': ['b'] });
      project.write({ 'z/y/.saving': named('atomic') });
      renameSync(project.path('z/y/.saving'), project.path('z/y/b.test.js'));
      await expectAfter(['z/y/b.test.js'], { 'z/y/b.test.js': ['atomic'] });
      project.write({ 'fresh/y/b.test.js': named('replaced') });
      renameSync(project.path('z'), project.path('.git/z'));
      renameSync(project.path('fresh'), project.path('z'));
      await expectAfter(['z'], { 'z/y/b.test.js': ['replaced'] });
      project.write({ 'z/y/b.test.js': named('again') });
      await expectAfter(['z/y/b.test.js'], { 'z/y/b.test.js': ['again'] });
      await server.open('z/y/b.test.js');
      rmSync(project.path('z'), { recursive: true });
      await expectAfter(['z'], {});
    });
  }

  test('an answer has all the changes that the client told of before asking', async () => {
    await using project = await createNodeProject({
      'a.test.js': testFile("test(require('./names').first);"),
      'old/index.js': "exports.first = 'old';",
      'new/index.js': "exports.first = 'new';",
    });
    symlinkSync('old', project.path('names'));
    await using server = await startServer(project, { options: { watcher: 'client' } });
    const namesAfter = async (...paths) => {
      const changes = paths.map((path) => ({ uri: server.uri(path), type: 1 }));
      server.notify('workspace/didChangeWatchedFiles', { changes });
      return (await server.request('workspace/symbol', { query: '' })).map(({ name }) => name);
    };
    assert.deepEqual(await namesAfter(), ['old']);
    project.write({ 'b.test.js': named('b') });
    assert.deepEqual(await namesAfter('b.test.js'), ['old', 'b']);
    rmSync(project.path('names'));
    symlinkSync('new', project.path('names'));
    assert.deepEqual(await namesAfter('names'), ['new', 'b']);
  });

  test('a module that was never saved gives titles, from its latest open text', async () => {
    await using project = await createNodeProject({
      'a.test.js': testFile("test(require('./names').first);"),
    });
    await using server = await startServer(project);
    const first = async () =>
      (await server.request('jtr/file', { uri: server.uri('a.test.js') })).tests[0];
    await server.open('a.test.js');
    assert.equal((await first()).dynamic, true);
    await server.open('names.js', "exports.first = 'typed';");
    assert.equal((await first()).title, 'typed');
    symlinkSync('.', project.path('link'));
    await server.open('link/names.js', "exports.first = 'latest';");
    await server.lenses('names.js');
    assert.equal((await first()).title, 'latest');
  });

  test('a module that titles come from updates only its dependents, saved or not', async () => {
    await using project = await createNodeProject({
      'app/a.test.js': testFile("test(require('../shared/names').first);"),
      'app/b.test.js': named('b'),
      'shared/other.js': '',
    });
    await using server = await startServer(project, { folders: ['app'] });
    await server.request('jtr/tree');
    takeChanges(server);
    const untilTitle = (title) =>
      server.untilListing({ 'app/a.test.js': [title], 'app/b.test.js': ['b'] });
    project.write({ 'shared/names.js': "exports.first = 'created';" });
    await untilTitle('created');
    project.write({ 'shared/names.js': "exports.first = 'saved';" });
    await untilTitle('saved');
    await server.open('app/a.test.js');
    await server.open('shared/names.js');
    await server.edit('shared/names.js', "exports.first = 'typed';");
    const file = await server.request('jtr/file', { uri: server.uri('app/a.test.js') });
    assert.equal(file.tests[0].title, 'typed');
    await server.close('shared/names.js');
    await server.until(() => server.said('workspace/codeLens/refresh').length > 0);
    await untilTitle('saved');
    assert.deepEqual(takeChanges(server), ['app/a.test.js']);
  });

  test('a config or a setting changes only the files that it concerns', async () => {
    const files = {
      'package.json': { scripts: { test: 'jest' } },
      'jest.config.js': "module.exports = require('./base');",
      'base.js': "module.exports = { testMatch: ['**/*.test.js'] };",
      'a.test.js': "test('a', () => {});",
      'b.check.js': "test('b', () => {});",
    };
    await using project = await createProject(files, { toolkit: 'current' });
    await using server = await startServer(project);
    await server.request('jtr/tree');
    assert.equal(server.tree.get(server.uri('a.test.js')).frameworkLabel, 'Jest');
    takeChanges(server);
    project.write({ 'base.js': "module.exports = { testMatch: ['**/*.{test,check}.js'] };" });
    await server.untilListing({ 'a.test.js': ['a'], 'b.check.js': ['b'] });
    assert.deepEqual(takeChanges(server), ['b.check.js']);

    const config = { exclude: ['a.test.js'], exclud: [] };
    await server.notify('workspace/didChangeConfiguration', { settings: { config } });
    await server.untilListing({ 'b.check.js': ['b'] });
    assert.match(await server.until(() => server.shown()[0]), /settings.*did you mean "exclude"/);
    assert.deepEqual(takeChanges(server), ['a.test.js']);
    const { text } = await server.request('jtr/explain', { uri: server.uri('a.test.js') });
    assert.match(text, /a\.test\.js is not a test\n.*editor's settings/);
  });

  test('workspace folders come and go, nest, and keep their spelling', async () => {
    await using project = await createNodeProject({
      'one/a.test.js': named('a'),
      'one/inner/b.test.js': named('b'),
      'two/c.test.js': named('c'),
    });
    symlinkSync('two', project.path('link'));
    await using server = await startServer(project, { folders: ['one', 'one/inner'] });
    await server.request('jtr/tree');
    assert.equal(
      server.tree.get(server.uri('one/inner/b.test.js')).folder,
      server.uri('one/inner'),
    );
    assert.deepEqual((await server.run({})).verdicts, ['passed a', 'passed b']);
    await server.changeFolders({ added: ['link'], removed: ['one'] });
    await server.untilListing({ 'one/inner/b.test.js': ['b'], 'link/c.test.js': ['c'] });
    const { events } = await server.run({
      pattern: '^c$',
      exclude: [{ uri: server.uri('one/inner') }],
    });
    const { id, uri } = events.find(({ event }) => event === 'result');
    assert.equal(uri, server.uri('link/c.test.js'));

    project.write({ 'two/c.test.js': named('d') });
    const { end } = await server.run({
      include: [{ uri, ids: [id] }, { uri: server.uri('one/inner') }],
    });
    assert.deepEqual([end.passed, end.errors], [1, 1], 'a test that is gone is never passed over');

    await server.changeFolders({ added: ['two'] });
    rmSync(project.path('link'));
    await server.changeFolders({ removed: ['link', 'one/inner'] });
    await server.untilListing({ 'two/c.test.js': ['d'] });
  });

  test('a big workspace comes in pieces, and an open file does not wait for it', async () => {
    const many = testFile('for (let i = 0; i < 20; i++) test(`case ${i}`);');
    const paths = Array.from({ length: 1500 }, (_, i) => `p${i % 100}/t${i}.test.js`);
    await using project = await createNodeProject(
      Object.fromEntries(paths.map((path) => [path, many])),
    );
    await using server = await startServer(project, { folders: [] });
    const { refused, whole, lenses } = await server.together(() => {
      server.changeFolders({ added: ['.'] });
      const cancellation = new CancellationTokenSource();
      const symbols = server.request('workspace/symbol', { query: '' }, cancellation.token);
      cancellation.cancel();
      server.open(paths.at(-1));
      return {
        refused: assert.rejects(symbols, { code: -32800 }),
        whole: server.request('jtr/tree'),
        lenses: server.lenses(paths.at(-1)),
      };
    });
    assert.equal((await lenses).length, 2);
    assert.ok(server.tree.size < paths.length);
    await refused;
    assert.deepEqual(await whole, { files: paths.length });
    assert.equal(server.tree.size, paths.length);
    assert.ok(
      server.said('jtr/treeChanged').every((piece) => JSON.stringify(piece).length < 200_000),
    );
    await server.until(() => server.said('$/progress').length > 1);
    assert.deepEqual(
      server.said('$/progress').map(({ value }) => value.kind),
      ['begin', 'end'],
    );

    server.tree.clear();
    await server.request('jtr/tree', { refresh: true });
    assert.equal(server.tree.size, paths.length);
  });
});
