// What a run says about the tests that a framework's bail option leaves out.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { eventsOf } from '../lib/output.mjs';
import { sideBySide } from '../lib/project.mjs';
import { createRunProject, newest } from '../lib/running.mjs';

describe('bail', sideBySide, () => {
  for (const variant of newest.filter(({ framework }) => framework !== 'node')) {
    test(`bail is the cause for what it left out (${variant.name})`, async () => {
      const text =
        "\nit('t', () => { expect({ n: 1 }).toEqual({ n: expect.any(String) }); });\nit('u', () => {});";
      await using project = await createRunProject(variant, {
        'a.test.js': text,
        'b.test.js': text,
      });
      const bail = variant.framework === 'jest' ? '--bail' : '--bail=1';
      // Vitest would take the end of this path for a URL's fragment.
      const env = { JTR_CACHE_DIR: `${project.home}/cache#1` };
      const run = await project.jtr('run', '--json', '-j', '1', '--', bail, { env });
      const [failed, ...rest] = eventsOf(run, 'result').filter(({ status }) => status !== 'passed');
      assert.doesNotMatch(JSON.stringify(failed.failures), /asymmetricMatcher/);
      assert.ok(rest.length >= 2);
      for (const { failures } of rest) assert.match(failures[0].message, /bail/);
    });
  }
});
