// Continuous runs in the server.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { createNodeProject, testFile } from '../lib/node-project.mjs';
import { sideBySide } from '../lib/project.mjs';
import { startServer, verdictsOf } from '../lib/server.mjs';

const source = (value) => `exports.value = ${value};\n`;
const testOf = (name, before = '') =>
  testFile(`test('${name}', async () => { ${before} assert.ok(require('./${name}.js').value); });`);
const FILES = {
  'a.js': source(1),
  'b.js': source(1),
  'a.test.js': testOf('a'),
  'b.test.js': testOf('b'),
};

/** A function that resolves to the events of the next automatic run that ends. */
function automaticRuns(server) {
  let count = 0;
  const ended = () =>
    server
      .said('jtr/runEvents')
      .filter(({ runId, events }) => /^jtr:watch:/.test(runId) && events.at(-1).event === 'end');
  return async () => {
    const { runId } = await server.until(() => ended()[count]);
    count++;
    return server.eventsOf(runId);
  };
}

const untilState = (server, state, due = 0) =>
  server.until(() => {
    const last = server.said('jtr/watchChanged').at(-1);
    return last?.state === state && last.due === due;
  });

describe("jtr serve's continuous runs", sideBySide, () => {
  test('run what a save affects, pause, resume, and follow the settings', async () => {
    await using project = await createNodeProject(FILES);
    await using server = await startServer(project);
    const nextRun = automaticRuns(server);
    await server.request('jtr/startWatch', {});
    assert.deepEqual(verdictsOf(await nextRun()), ['passed a', 'passed b']);

    project.write({ 'b.js': source(0) });
    const events = await nextRun();
    assert.deepEqual(verdictsOf(events), ['failed b']);
    assert.deepEqual([events[0].event, events[0].uri], ['picked', server.uri('b.test.js')]);
    assert.match(events[0].reason, /b\.js/);
    assert.equal(server.diagnostics.get(server.uri('b.test.js')).length, 1);

    assert.equal((await server.request('jtr/pauseWatch')).state, 'paused');
    project.write({ 'a.js': source(2) });
    await untilState(server, 'paused', 1);
    project.write({ 'b.js': source(2) });
    await untilState(server, 'paused', 2);
    await server.request('jtr/resumeWatch');
    const results = (await nextRun()).filter(({ event }) => event === 'result');
    assert.deepEqual(
      results.map(({ titles, status }) => `${status} ${titles}`),
      ['passed b', 'passed a'],
    );

    const settings = { jtr: { runAllOnSave: true } };
    await server.notify('workspace/didChangeConfiguration', { settings });
    await server.request('jtr/file', { uri: server.uri('a.test.js') });
    project.write({ 'a.js': source(3) });
    assert.deepEqual(verdictsOf(await nextRun()), ['passed a', 'passed b']);
    assert.deepEqual(await server.request('jtr/stopWatch'), { state: 'off', due: 0 });
  });

  test("wait for the user's run, and keep to their selection", async () => {
    const slow = testOf('b', "await until('go');");
    await using project = await createNodeProject({ ...FILES, 'b.test.js': slow });
    await using server = await startServer(project);
    const nextRun = automaticRuns(server);
    const include = [{ uri: server.uri('a.test.js') }];
    await server.request('jtr/startWatch', { include, runNow: false });
    await untilState(server, 'idle');

    const users = server.run({ include: [{ uri: server.uri('b.test.js') }] });
    await server.until(() => server.eventsOf(1).some(({ event }) => event === 'started'));
    project.write({ 'a.js': source(0), 'b.js': source(2) });
    await untilState(server, 'idle', 1);
    project.write({ go: '' });
    assert.deepEqual((await users).verdicts, ['passed b']);
    assert.deepEqual(verdictsOf(await nextRun()), ['failed a']);
  });

  test('cover several roots, with imports between them, as roots come and go', async () => {
    const manifest = { scripts: { test: 'node --test' } };
    await using project = await createNodeProject({
      ...Object.fromEntries(
        ['a', 'b', 'c'].flatMap((name) => [
          [`${name}/.git/HEAD`, ''],
          [`${name}/package.json`, manifest],
          [`${name}/${name}.js`, source(1)],
          [`${name}/${name}.test.js`, testOf(name)],
        ]),
      ),
      'b/b.js': "module.exports = require('../a/a.js');",
    });
    await using server = await startServer(project, { folders: ['a', 'b'] });
    const nextRun = automaticRuns(server);
    const saving = async (files) => {
      project.write(files);
      return verdictsOf(await nextRun());
    };
    await server.request('jtr/startWatch', {});
    assert.deepEqual(await saving({}), ['passed a', 'passed b']);
    assert.deepEqual(await saving({ 'a/a.js': source(0) }), ['failed a', 'failed b']);
    assert.deepEqual(await saving({ 'b/b.test.js': testOf('b', ';') }), ['failed b']);

    await server.changeFolders({ added: ['c'], removed: ['a'] });
    assert.deepEqual(await saving({}), ['failed b', 'passed c']);
    assert.deepEqual(await saving({ 'c/c.js': source(0) }), ['failed c']);
    assert.deepEqual(await saving({ 'a/a.js': source(1) }), ['passed b']);
    await server.changeFolders({ removed: ['b', 'c'] });
    await untilState(server, 'off');
  });

  test('work through commands, and end with the server in the middle of a run', async () => {
    await using project = await createNodeProject(FILES);
    await using server = await startServer(project, { options: { codeLens: ['watch'] } });
    const [{ command }] = await server.lenses('a.test.js');
    assert.equal(command.title, 'Watch');
    assert.match(await server.execute(command), /^1 passed/);
    project.write({ 'a.js': source(0) });
    assert.match(await server.until(() => server.shown()[1]), /^1 failed/);
    project.write({ 'a.test.js': testOf('a', "console.log('waits'); await until('go');") });
    await server.until(() => server.said('window/logMessage').some((m) => /waits/.test(m.message)));
  });

  test('spend no watches on ignored folders, but for those that hold tests', async () => {
    const built = Array.from({ length: 50 }, (_, i) => [`out/${i}/x.js`, '']);
    await using project = await createNodeProject({
      '.gitignore': 'out/',
      'out/tests/c.test.js': testFile("test('old', () => {});"),
      ...Object.fromEntries(built),
    });
    await using server = await startServer(project);
    const nextRun = automaticRuns(server);
    await server.request('jtr/tree', {});
    await server.request('jtr/startWatch', {});
    await nextRun();
    project.write({ 'out/tests/c.test.js': testFile("test('new', () => {});") });
    await server.untilListing({ 'out/tests/c.test.js': ['new'] });
    assert.deepEqual(verdictsOf(await nextRun()), ['passed new']);
    await untilState(server, 'idle');
    const descriptors = `/proc/${server.child.pid}/fdinfo`;
    const infos = readdirSync(descriptors).map((fd) => readFileSync(`${descriptors}/${fd}`));
    assert.equal(infos.join('').match(/^inotify wd:/gm).length, 3);
  });

  test('are refused where they make no sense', async () => {
    await using project = await createNodeProject(FILES);
    await using server = await startServer(project);
    await assert.rejects(server.request('jtr/startWatch', { failed: true }), { code: -32602 });
    const include = [{ uri: server.uri('absent.js') }];
    await assert.rejects(server.request('jtr/startWatch', { include }), /Nothing is saved at/);
    assert.equal((await server.request('jtr/pauseWatch')).state, 'off');
    await using untrusting = await startServer(project, { options: { trusted: false } });
    await assert.rejects(untrusting.request('jtr/startWatch', {}), /not trusted/);
  });
});
