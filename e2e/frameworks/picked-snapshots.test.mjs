// The snapshots of a test that runs without the rest of its file.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { eventsOf, resultOf, statusesOf } from '../lib/output.mjs';
import { sideBySide } from '../lib/project.mjs';
import { createRunProject, newest, variantsOf } from '../lib/running.mjs';

describe('snapshots of picked tests', sideBySide, () => {
  for (const variant of [variantsOf('jest').at(-1), variantsOf('vitest').at(-1)]) {
    test(`-u updates only the picked snapshot; .only shuts out (${variant.name})`, async () => {
      const snapshot = (name) =>
        `it.only('${name}', () => { expect(process.env.WORD).toMatchSnapshot(); });`;
      await using project = await createRunProject(variant, {
        'a.test.js': `\n${snapshot('a')}\n${snapshot('b')}\nit('c', () => {});`,
      });
      await project.jtr('run', { env: { WORD: 'old' } });
      await project.jtr('run', '-u', 'a.test.js:2', { env: { WORD: 'new' } });
      const run = await project.jtr('run', '--json', { env: { WORD: 'new' } });
      assert.deepEqual(statusesOf(run), { a: 'passed', b: 'failed', c: 'skipped' });
      const { expected, actual } = resultOf(run, 'b').failures[0];
      assert.deepEqual([expected, actual], ['"old"', '"new"']);
    });
  }

  for (const variant of newest) {
    test(`a twin is compared with its own snapshot (${variant.name})`, async () => {
      const check =
        variant.framework === 'node'
          ? 'it(`\\`t`, (t) => t.assert.snapshot(n))'
          : 'it(`\\`t`, () => { expect(n).toMatchSnapshot(); })';
      await using project = await createRunProject(variant, {
        'a.test.js': `\n{ const n = 1; ${check}; }\n{ const n = 2; ${check}; }\nit('u', () => ran('u'));`,
      });
      await project.jtr('run', '-u', '-t', 't$');
      const run = await project.jtr('run', '--json', 'a.test.js:3');
      assert.deepEqual([run.lines.at(-1).passed, run.code, project.takeRan()], [1, 0, []]);
      assert.match(eventsOf(run, 'notice')[0].message, /1 more test ran/);
    });
  }

  test('-u keeps the node:test snapshots of tests that did not run', async () => {
    const snapshot = (name) => `it('${name}', (t) => t.assert.snapshot(process.env.WORD));`;
    await using project = await createRunProject(variantsOf('node').at(-1), {
      'a.test.js': `\n${snapshot('a')}\n${snapshot('`b`')}`,
    });
    await project.jtr('run', '-u', { env: { WORD: 'old' } });
    await project.jtr('run', '-u', 'a.test.js:2', { env: { WORD: 'new' } });
    const run = await project.jtr('run', '--json', { env: { WORD: 'old' } });
    assert.deepEqual(statusesOf(run), { a: 'failed', '`b`': 'passed' });
  });
});
