// What one front end can ask for, the other can.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { createNodeProject, named, testFile } from '../lib/node-project.mjs';
import { nodesOf, statusesOf } from '../lib/output.mjs';
import { sideBySide } from '../lib/project.mjs';
import { startServer } from '../lib/server.mjs';

const FILES = {
  'a.test.js': testFile("test('kept', () => {});", "test('out', () => assert.fail());"),
  'b.test.js': `${named('b')}require('./lib.js');`,
  'lib.js': '',
  'slow/c.test.js': named('c'),
};

describe('a request', sideBySide, () => {
  test('from the terminal can exclude folders, globs, lines and ids', async () => {
    await using project = await createNodeProject(FILES);
    const run = async (...args) => statusesOf(await project.jtr('run', '--json', ...args));
    const others = ['--exclude', 'slow', '--exclude', './**/b.*.js'];
    assert.deepEqual(await run(...others, '--exclude', 'a.test.js:3'), { kept: 'passed' });
    const { id } = nodesOf(await project.jtr('list', '--json', 'a.test.js'))[0];
    assert.deepEqual(await run('a.test.js', '--exclude-id', id), { out: 'failed' });
    for (const [excluded, message] of [
      ['nowhere/a.js', /no such file or folder/],
      ['a.test.js:1', /No test or suite at a\.test\.js:1/],
      ['.', /Every picked test is excluded/],
    ]) {
      const { code, stderr } = await project.jtr('run', '--exclude', excluded);
      assert.match(stderr, message);
      assert.equal(code, 2);
    }
  });

  test('from an editor can name changes, related files, globs and a shard', async () => {
    // These files use no `fs`, so only their imports pick them.
    const plain = (title) => `require('node:test').test('${title}', () => {});`;
    await using project = await createNodeProject({
      ...FILES,
      'a.test.js': plain('a'),
      'b.test.js': `${plain('b')}require('./lib.js');`,
      'slow/c.test.js': plain('c'),
    });
    const git =
      'git init -q && git add -A && git -c user.name=a -c user.email=a@example.com commit';
    assert.equal((await project.shell(`${git} -qm first`)).code, 0);
    await using server = await startServer(project);
    const message = await server.execute({ command: 'jtr.runChanged', arguments: [] });
    assert.match(message, /^No tests are affected: nothing has changed/);

    project.write({ 'lib.js': 'exports.a = 1;' });
    const { events, verdicts } = await server.run({ changed: 'HEAD' });
    assert.deepEqual(verdicts, ['passed b']);
    const uri = server.uri('b.test.js');
    assert.deepEqual(events[0], { event: 'picked', uri, reason: 'imports lib.js' });

    const files = async (selection) => {
      const { commands } = await server.request('jtr/commandLine', selection);
      return commands.flatMap(({ argv }) => argv.filter((word) => word.endsWith('.test.js')));
    };
    assert.deepEqual(await files({ related: [server.uri('lib.js')] }), ['b.test.js']);
    assert.deepEqual(await files({ excludeGlobs: ['*.js'] }), ['slow/c.test.js']);
    const shards = [1, 2].map((number) => files({ shard: { number, count: 2 } }));
    const all = (await Promise.all(shards)).flat().sort();
    assert.deepEqual(all, ['a.test.js', 'b.test.js', 'slow/c.test.js']);
    await assert.rejects(files({ shard: { number: 3, count: 2 } }), /"shard" needs/);
    await assert.rejects(server.request('jtr/startWatch', { changed: true }), /single runs/);
  });
});
