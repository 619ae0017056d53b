import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { parseRequest, select } from '../../.dev/selection.mjs';
import { createProject } from '../lib/project.mjs';
import { repository } from '../lib/tools.mjs';

const GROUPS = [['a.c', 'b.c', 'c.c'], ['a.mjs'], ['x.yaml', 'y.yaml']];
const pick = (...args) => select(parseRequest(args), GROUPS);

describe('./dev test', () => {
  test('shards share out every file once', () => {
    assert.deepEqual(pick('--shard', '1/2').groups, [['a.c', 'c.c'], [], ['x.yaml']]);
    assert.deepEqual(pick('--shard=2/2').groups, [['b.c'], ['a.mjs'], ['y.yaml']]);
  });

  test('a filter picks paths, or else names', () => {
    assert.deepEqual(pick('editor', 'a.'), { name: undefined, groups: [['a.c'], ['a.mjs'], []] });
    assert.deepEqual(pick('some title'), { name: 'some title', groups: GROUPS });
  });

  test('the editor runs by default, and with a filter only when named', () => {
    assert.deepEqual(parseRequest([]).suites, ['unit', 'e2e', 'editor']);
    assert.deepEqual(parseRequest(['lens']).suites, ['unit', 'e2e']);
    assert.deepEqual(parseRequest(['editor', 'lens']).suites, ['editor']);
  });

  test('a shard that does not exist is refused', () => {
    for (const shard of ['0/2', '3/2', '2', 'a/b']) {
      assert.throws(() => parseRequest(['--shard', shard]), /--shard takes I\/N/);
    }
  });

  test('a stray only fails the run', async () => {
    const header = "import { describe, test } from 'node:test';\n";
    await using project = await createProject({
      'reporters/a.test.mjs': `${header}test.only('a', () => {});`,
      'reporters/b.test.mjs': `${header}describe.only('b', () => test('c', () => {}));`,
    });
    const { code, stdout } = await project.spawn('node', [`${repository}/.dev/test.mjs`]).done;
    assert.match(stdout, /FAIL .*a\.test\.mjs:2\n +Remove `only`/);
    assert.match(stdout, /FAIL .*b\.test\.mjs:2\n +Remove `only`/);
    assert.equal(code, 1);
  });
});
