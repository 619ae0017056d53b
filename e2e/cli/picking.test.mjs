import assert from 'node:assert/strict';
import { globSync, readFileSync, statSync } from 'node:fs';
import { describe, test } from 'node:test';
import { createNodeProject, named, testFile } from '../lib/node-project.mjs';
import { sideBySide } from '../lib/project.mjs';

const idsWith = ({ lines }, status) =>
  lines.filter((line) => line.status === status && line.id).map(({ id }) => id);

describe('picking tests', sideBySide, () => {
  test('a glob that matches a folder excludes all that is in it', async () => {
    await using project = await createNodeProject({
      'a.test.js': named('a'),
      'pack/deep/b.test.js': named('b'),
    });
    for (const glob of ['**/deep', 'p*']) {
      const run = await project.jtr('run', '--json', '--exclude', glob);
      assert.deepEqual(idsWith(run, 'passed'), ['a.test.js::a'], glob);
    }
  });

  test('an accent matches whether it is typed or saved composed or decomposed', async () => {
    const forms = ['caf\u00e9', 'cafe\u0301'];
    for (const [saved, typed] of [forms, forms.toReversed()]) {
      await using project = await createNodeProject({
        [`${saved}.test.js`]: testFile(`test('${saved}', () => {});`, "test('tea', () => {});"),
      });
      const run = await project.jtr('run', '--json', `${typed}.test.js`, '-t', typed);
      assert.deepEqual(idsWith(run, 'passed'), [`${saved}.test.js::${saved}`]);
      const { stdout, stderr } = await project.jtr('run', '-t', `${typed}s`);
      assert.ok((stdout + stderr).includes(`${typed}s`), stdout + stderr);
    }
  });

  test('a failure whose title holds a value from an env file is remembered by its file', async () => {
    await using project = await createNodeProject({
      'package.json': { scripts: { test: 'set -a; . ./.env; node --test' } },
      '.env': 'TOKEN=hush-hush\n',
      'a.test.js': testFile("test('connects to ' + process.env.TOKEN, () => assert.fail());"),
    });
    for (const args of [['--save-timings', 'timings.json'], ['--failed']]) {
      const run = await project.jtr('run', '--json', ...args);
      assert.deepEqual(idsWith(run, 'failed'), ['a.test.js::connects to hush-hush']);
      const stored = globSync(`${project.env.JTR_CACHE_DIR}/**`);
      assert.ok(stored.some((path) => /verdicts.\w{16}.\w{16}$/.test(path)));
      for (const path of [...stored, project.path('timings.json')])
        if (statSync(path).isFile()) assert.ok(!readFileSync(path).includes('hush-hush'), path);
    }
  });
});
