import assert from 'node:assert/strict';
import { existsSync, symlinkSync } from 'node:fs';
import { describe, test } from 'node:test';
import { createNodeProject, named } from '../lib/node-project.mjs';
import { sideBySide } from '../lib/project.mjs';

const FILES = {
  'a.test.js': named('a'),
  'empty.test.ts': '',
  'lib/view.vue': '<template></template>',
  'notes.txt': 'keep me',
  'pom.xml': '<?xml version="1.0"?>\n<project/>',
  'mod.info': 'name = mod',
};

describe('the file of a report', sideBySide, () => {
  test('is never a source, a target or a file of another kind', async () => {
    await using project = await createNodeProject(FILES);
    symlinkSync('a.test.js', project.path('link.info'));
    const names = [...Object.keys(FILES), 'lib', 'a.test.js:2', 'link.info', 'package.json'];
    for (const option of ['run --lcov', 'run --junit', 'run --save-timings', 'watch --lcov']) {
      for (const name of [...names, '--verbose']) {
        const { code, stderr } = await project.jtr(...option.split(' '), name);
        assert.match(stderr, /will not overwrite|not a timings file|needs the name of a file/);
        assert.equal(code, 2, `${option} ${name}`);
      }
    }
    for (const [name, text] of Object.entries(FILES)) assert.equal(project.read(name), text);
    assert.ok(!existsSync(project.path('a.test.js:2')));
  });

  test('is never that of another report', async () => {
    await using project = await createNodeProject(FILES);
    symlinkSync('lib', project.path('alias'));
    const { code, stderr } = await project.jtr('run', '--lcov', 'lib/r', '--junit', 'alias/r');
    assert.match(stderr, /--lcov and --junit name the same file/);
    assert.equal(code, 2);
  });

  test('replaces an earlier report, whatever its name', async () => {
    await using project = await createNodeProject({
      'a.test.js': `${named('a')}require('./f.js');`,
      'f.js': 'exports.f = 1;',
    });
    const args = ['run', '--lcov', 'one', '--junit', 'two', '--save-timings', 'three'];
    assert.equal((await project.jtr(...args)).code, 0);
    assert.match(project.read('one'), /^SF:f\.js$/m);
    assert.equal((await project.jtr(...args)).code, 0);
  });
});
