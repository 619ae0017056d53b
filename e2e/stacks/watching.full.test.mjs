// A watch of the frameworks that have no warm runner and no recording.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { createFrameworkProject, everyFramework } from '../lib/every-framework.mjs';
import { sideBySide } from '../lib/project.mjs';
import { startWatch } from '../lib/watch.mjs';

describe('a watch', sideBySide, () => {
  for (const framework of everyFramework.filter(({ toolkit }) => toolkit === 'jasmine-ava')) {
    test(`follows a source through a failure and a syntax error under ${framework.name}`, async () => {
      await using project = await createFrameworkProject(framework, {
        'a.test.js': ["import { n } from './n.js';", "test('a', () => { if (n > 1) fail(); });"],
      });
      project.write({
        'n.js': 'export const n = 1;',
        'b.test.js': `${framework.head} test('b', () => {});`,
      });
      await using watch = startWatch(project);
      assert.deepEqual((await watch.nextRun()).statuses, { a: 'passed', b: 'passed' });
      for (const [value, a] of Object.entries({
        '2.0': 'failed',
        ')': 'errored',
        '0.0': 'passed',
      })) {
        project.write({ 'n.js': `export const n = ${value};` });
        assert.deepEqual((await watch.nextRun()).statuses, { a });
      }
    });
  }
});
