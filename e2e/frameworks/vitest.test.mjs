// What is particular to Vitest: projects, retries, environments and stray errors.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { statusesOf } from '../lib/output.mjs';
import { sideBySide } from '../lib/project.mjs';
import { pause, RETRIED, RETRIED_VERDICTS, SETUPS, verdictsOf } from '../lib/retried.mjs';
import { createRunProject, errorsOf, variantsOf } from '../lib/running.mjs';

describe('Vitest', sideBySide, () => {
  for (const variant of variantsOf('vitest')) {
    test(`projects, retries, setup files and reporters (${variant.name})`, async () => {
      const projects = ['left', 'right'].map((name) => ({
        test: { name, retry: 1, isolate: false, setupFiles: [`./${name}.cjs`] },
      }));
      const reporters = ['default', ['junit', { outputFile: 'report' }], './mine.js'];
      await using project = await createRunProject(variant, {
        ...SETUPS,
        'vitest.config.js': `export default ${JSON.stringify({ test: { projects, reporters } })};`,
        'mine.js':
          "import fs from 'node:fs'; export default class { onTestRunEnd(all) { fs.writeFileSync('count', `${all.length}`); } }",
        'a.test.js': `\n${RETRIED}`,
        'b.test.js': "\nit('fast', () => ran('picked'));\nit('slow', () => ran('left out'));",
      });
      const run = await project.jtr('run', '--json', '-j', '1', 'a.test.js', 'b.test.js:2');
      const ofB = ['left fast passed', 'right fast passed'];
      assert.deepEqual(verdictsOf(run), [...RETRIED_VERDICTS, ...ofB].sort());
      assert.deepEqual([project.takeRan(), project.read('count')], [['picked', 'picked'], '4']);
      assert.match(project.read('report'), /name="wobbles"/);
    });

    test(`one test runs alone in a browser-like environment (${variant.name})`, async () => {
      const kind =
        variant.toolkit === 'previous' ? "transformMode: 'web'" : "viteEnvironment: 'client'";
      await using project = await createRunProject(variant, {
        'vitest.config.js': "export default { test: { environment: './page.js' } };",
        'page.js': `export default { name: 'page', ${kind}, setup: () => ({ teardown() {} }) };`,
        'a.test.js': "\nit('twin', () => ran('first'));\nit('twin', () => ran('second'));",
      });
      const run = await project.jtr('run', '--json', 'a.test.js:3');
      assert.deepEqual([statusesOf(run), project.takeRan()], [{ twin: 'passed' }, ['second']]);
    });

    test(`an unhandled rejection fails the run (${variant.name})`, async () => {
      await using project = await createRunProject(variant, {
        'a.test.js': `\nit('leaks', async () => { Promise.reject(new Error('stray')); ${pause(20)} });`,
      });
      const run = await project.jtr('run', '--json');
      assert.deepEqual([statusesOf(run), run.code], [{ leaks: 'passed' }, 1]);
      assert.match(errorsOf(run, 'a.test.js'), /stray/);
    });
  }
});
