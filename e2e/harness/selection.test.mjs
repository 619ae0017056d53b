import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { parseRequest, select, shareJobs } from '../../.dev/selection.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';
import { repository } from '../lib/tools.mjs';

const GROUPS = [['a.c', 'b.c', 'c.c'], ['a.mjs'], ['x.yaml', 'y.yaml']];
const pick = (...args) => select(parseRequest(args), GROUPS);

const HEADER = "import { describe, test } from 'node:test';\n";
const runIn = (project, ...args) =>
  project.spawn('node', [`${repository}/.dev/test.mjs`, ...args]).done;

describe('./dev test', sideBySide, () => {
  test('shards share out every file once', () => {
    assert.deepEqual(pick('--shard', '1/2').groups, [['a.c', 'c.c'], [], ['x.yaml']]);
    assert.deepEqual(pick('--shard=2/2').groups, [['b.c'], ['a.mjs'], ['y.yaml']]);
  });

  test('a filter picks paths, or else names', () => {
    assert.deepEqual(pick('editor', 'a.'), { name: undefined, groups: [['a.c'], ['a.mjs'], []] });
    assert.deepEqual(pick('some title'), { name: 'some title', groups: GROUPS });
  });

  test('the editor runs in the full tier, and with a filter only when named', () => {
    const groups = [['a_test.c'], ['e2e/editor/a.test.mjs'], ['e2e/editor/plans/a.yaml']];
    assert.deepEqual(select(parseRequest([]), groups).groups, [groups[0], groups[1], []]);
    assert.deepEqual(select(parseRequest(['full']), groups).groups, [[], groups[1], groups[2]]);
    assert.deepEqual(select(parseRequest(['editor']), groups).groups[2], groups[2]);
    assert.deepEqual(parseRequest(['full']).suites, ['unit', 'e2e', 'editor']);
    assert.deepEqual(parseRequest(['lens']).suites, ['unit', 'e2e']);
    assert.deepEqual(parseRequest(['editor', 'lens']).suites, ['editor']);
  });

  test('a shard that does not exist is refused', () => {
    for (const shard of ['0/2', '3/2', '2', 'a/b']) {
      assert.throws(() => parseRequest(['--shard', shard]), /--shard takes I\/N/);
    }
  });

  test('each test is in one tier, and a filter looks in both', async () => {
    await using project = await createProject({
      'e2e/harness/a.test.mjs': `${HEADER}describe('s', () => { test('new'); test('old @full'); });`,
      'e2e/harness/b.full.test.mjs': `${HEADER}test('slow'); test('old and slow @full');`,
    });
    const ran = async (...args) => {
      const { code, stdout } = await runIn(project, ...args);
      const names = [...stdout.matchAll(/^ok +(.*) \(/gm)].map(([, name]) => name).sort();
      assert.ok(code === 0 && stdout.endsWith(`\n${names.length} passed, 0 failed\n`), stdout);
      return names;
    };
    assert.deepEqual(await ran(), ['s > new']);
    assert.deepEqual(await ran('full'), ['old and slow @full', 's > old @full', 'slow']);
    assert.deepEqual(await ran('a.test'), ['s > new', 's > old @full']);
    assert.deepEqual(await ran('slow'), ['old and slow @full', 'slow']);
    assert.deepEqual(await ran('full', 'unit', 's old'), ['s > old @full']);
  });

  test('files and their tests share one limit', () => {
    for (const jobs of [1, 2, 3, 4, 32]) {
      const { files, testsInEach } = shareJobs(jobs, 50);
      assert.ok(files * testsInEach <= jobs && files * testsInEach > jobs / 2, `${jobs}`);
      assert.deepEqual(shareJobs(jobs, 1), { files: 1, testsInEach: jobs });
    }
    assert.throws(() => parseRequest(['--jobs', '0']), /--jobs takes a number/);
  });

  test('a stray only, a skipped test and a file without tests fail the run', async () => {
    await using project = await createProject({
      'e2e/harness/a.test.mjs': `${HEADER}test.only('a', () => {});`,
      'e2e/harness/b.test.mjs': `${HEADER}describe.only('b', () => test('c', () => {}));`,
      'e2e/harness/c.test.mjs': `${HEADER}test.skip('skipped');`,
      'e2e/harness/d.test.mjs': '',
    });
    const { code, stdout } = await runIn(project);
    assert.match(stdout, /FAIL .*a\.test\.mjs:2\n +Remove `only`/);
    assert.match(stdout, /FAIL .*b\.test\.mjs:2\n +Remove `only`/);
    assert.match(stdout, /FAIL +skipped\n +Tests may not be skipped/);
    assert.match(stdout, /FAIL .*d\.test\.mjs\n +The file has no test/);
    assert.equal(code, 1);
  });
});
