// Clients that offer little, refuse what the server asks, or never answer.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { createNodeProject, named, testFile } from '../lib/node-project.mjs';
import { sideBySide } from '../lib/project.mjs';
import { at, span, startServer } from '../lib/server.mjs';

describe("jtr serve's clients", sideBySide, () => {
  for (const key of ['rootUri', 'rootPath']) {
    test(`one that gives only ${key} gets the tree`, async () => {
      await using project = await createNodeProject({ 'é #/a.test.js': named('a') });
      const root =
        key === 'rootUri' ? pathToFileURL(project.path('é #')).href : project.path('é #');
      // Lua writes an empty object as an array.
      const params = { workspaceFolders: null, capabilities: [], [key]: root };
      await using server = await startServer(project, { params });
      await server.request('jtr/tree');
      assert.deepEqual([...server.tree.keys()], [server.uri('é #/a.test.js')]);
    });
  }

  test('one that refuses every request gets no progress, and need not watch', async () => {
    await using project = await createNodeProject({ 'a.test.js': named('a') });
    const answer = () => Promise.reject(new Error('no'));
    await using server = await startServer(project, { answer, options: { watcher: 'client' } });
    await server.request('jtr/tree');
    assert.match(await server.execute({ command: 'jtr.run' }), /^1 passed/);
    project.write({ 'b.test.js': named('b') });
    await server.untilListing({ 'a.test.js': ['a'], 'b.test.js': ['b'] });
    assert.deepEqual(server.said('$/progress'), []);
  });

  test('one that does not answer holds nothing up, and gets its progress once it does', async () => {
    await using project = await createNodeProject({ 'a.test.js': named('a') });
    const late = Promise.withResolvers();
    await using server = await startServer(project, { answer: () => late.promise });
    await server.request('jtr/tree');
    assert.match(await server.execute({ command: 'jtr.run' }), /^1 passed/);
    const kinds = () => server.said('$/progress').map(({ value }) => value.kind);
    assert.deepEqual(kinds(), []);
    late.resolve(null);
    await server.until(() => kinds().join() === 'begin,end,begin,end');
  });

  test("one that cancels a scan's progress ends that, and the scan goes on", async () => {
    await using project = await createNodeProject({ 'a.test.js': named('a') });
    await using server = await startServer(project);
    await server.request('jtr/tree');
    const refresh = () => server.request('jtr/tree', { refresh: true });
    const cancel = () => server.notify('window/workDoneProgress/cancel', { token: 'jtr:2' });
    const answers = await server.together(() => Promise.all([refresh(), cancel(), refresh()]));
    assert.deepEqual(answers.at(-1), { files: 1 });
    // Had the first refresh's progress gone on, the second would have shared it.
    const tokens = server.said('window/workDoneProgress/create').map(({ token }) => token);
    assert.deepEqual(tokens, ['jtr:1', 'jtr:2', 'jtr:3']);
  });

  test('diagnostics have the version, and related information, only for one that takes them', async () => {
    await using project = await createNodeProject({
      'check.js': "module.exports = () => { throw new Error('no'); };",
      'a.test.js': testFile("test('a', () => { require('./check.js')(); });"),
    });
    const capabilities = { textDocument: { publishDiagnostics: { versionSupport: true } } };
    await using server = await startServer(project, { capabilities });
    const latest = () => server.said('textDocument/publishDiagnostics').at(-1);
    await server.open('a.test.js');
    await server.run({});
    assert.equal(latest().version, 1);
    assert.equal(latest().diagnostics[0].relatedInformation, undefined);
    await server.edit('a.test.js', `${project.read('a.test.js')}\n`);
    await server.until(() => latest().version === 2);
  });

  test('one that renders links finds none in a message', async () => {
    await using project = await createNodeProject({});
    const options = { codeLens: ['[Fix it]\x1b[0m(command:run)'] };
    await using server = await startServer(project, { options });
    assert.match(server.shown()[0], /"\[Fix it\] \(command:run\)"/);
  });

  test('one that gave no settings is asked for them, and to tell of changes', async () => {
    await using project = await createNodeProject({ 'a.test.js': named('a') });
    const workspace = {
      configuration: true,
      didChangeConfiguration: { dynamicRegistration: true },
    };
    const late = Promise.withResolvers();
    const answer = () => [{ codeLens: ['watch'] }];
    await using server = await startServer(project, { capabilities: { workspace }, answer });
    const titles = async () => {
      // The first shows that the question has come, the second that its answer has arrived.
      await server.request('jtr/tree');
      await server.request('jtr/tree');
      return (await server.lenses('a.test.js')).map(({ command }) => command.title);
    };
    assert.deepEqual(await titles(), ['Watch']);
    const [{ registrations }] = server.said('client/registerCapability');
    assert.equal(registrations[0].method, 'workspace/didChangeConfiguration');

    server.answers['workspace/configuration'] = late.promise;
    await server.notify('workspace/didChangeConfiguration', { settings: null });
    await server.notify('workspace/didChangeConfiguration', { settings: { codeLens: ['run'] } });
    late.resolve([{ codeLens: [] }]);
    assert.deepEqual(await titles(), ['Run'], 'an overtaken answer does not count');
  });

  test('one that asks for some kinds of action gets these only with the empty kind', async () => {
    await using project = await createNodeProject({ 'a.test.js': named('a') });
    await using server = await startServer(project);
    const actions = (only) =>
      server.ask('textDocument/codeAction', 'a.test.js', { range: span(at(1)), context: { only } });
    assert.deepEqual(await actions(['quickfix', 'source']), []);
    assert.equal((await actions(['quickfix', '']))[0].title, 'Run');
  });

  test('a change of configuration that holds nothing for jtr keeps its settings', async () => {
    await using project = await createNodeProject({ 'a.test.js': named('a') });
    await using server = await startServer(project, { options: { codeLens: ['run'] } });
    server.answers['workspace/configuration'] = [null];
    const lensesAfter = async (settings) => {
      await server.notify('workspace/didChangeConfiguration', { settings });
      // By the end of this, any question of the server has had its answer.
      await server.request('jtr/tree');
      return (await server.lenses('a.test.js')).length;
    };
    for (const settings of [{}, null, { eslint: { jobs: 2 } }]) {
      assert.equal(await lensesAfter(settings), 1);
    }
    assert.equal(await lensesAfter({ jtr: {} }), 2);
  });
});
