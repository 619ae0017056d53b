// Versions of a framework that jtr cannot drive.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { statusesOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';

const COMMAND = `#!/usr/bin/env node
process.exitCode = require('node:fs').existsSync('mended') ? 0 : 1;
`;

/** A stand-in that fails until a file exists. */
async function withOld(name, version, scripts) {
  const project = await createProject({
    'package.json': { scripts, devDependencies: { [name]: version }, [name]: {} },
    [`node_modules/${name}/package.json`]: { name, version, bin: `bin/${name}.js` },
    [`node_modules/${name}/bin/${name}.js`]: COMMAND,
    'test/a.test.js': "it('adds', () => {});",
    'run.js': `require('node:child_process').execSync('${name}');`,
  });
  await project.shell(
    `cd node_modules && chmod +x ${name}/bin/* && mkdir .bin && ln -s ../${name}/bin/${name}.js .bin/${name}`,
  );
  return project;
}

describe('a framework that is too old', sideBySide, () => {
  for (const [name, version, script] of [
    ['jest', '22.4.4', 'jest a.test && jest'],
    ['jest', '23.6.0', 'node run.js'],
    ['ava', '0.25.0', 'ava'],
    ['jasmine', '2.99.0', 'jasmine test/a.test.js'],
  ]) {
    test(`${name} ${version} in \`${script}\` gets the verdict of its script`, async () => {
      await using project = await withOld(name, version, { test: script });
      const failed = await project.jtr('run', '--json');
      assert.deepEqual([failed.code, statusesOf(failed)], [1, { test: 'failed' }]);
      project.write({ mended: '' });
      const passed = await project.jtr('run', '--json');
      assert.deepEqual([passed.code, statusesOf(passed)], [0, { test: 'passed' }]);
      assert.match(passed.stderr, /is too old for jtr.*judged by its exit code/);
    });
  }

  test('a named file, or a package without a script, is refused with the reason', async () => {
    await using project = await withOld('jest', '22.4.4', { test: 'jest' });
    const named = await project.jtr('run', 'test/a.test.js');
    project.write({ 'package.json': { jest: {} } });
    for (const run of [named, await project.jtr('run')]) {
      assert.equal(run.code, 2);
      assert.match(
        run.stderr + run.stdout,
        /Jest 22.4 is too old for jtr, which needs 24 or later/,
      );
    }
  });
});

test('a line that a script has several times is said once to be left out', async () => {
  const line = 'node -e 0 && node --test a.test.js';
  await using project = await createProject({
    'package.json': {
      scripts: { test: `${line} && A=1 npm run b && A=2 npm run b`, b: line.replace('0', '1') },
    },
    'a.test.js': "require('node:test')('breaks', () => { throw new Error('broken'); });",
  });
  const run = await project.jtr('run');
  assert.equal((run.stdout + run.stderr).match(/because tests before them failed/g)?.length, 1);
});
