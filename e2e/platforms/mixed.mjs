// A project with two frameworks, which every binary that can run here must get right.
import assert from 'node:assert/strict';
import { resultOf, statusesOf } from '../lib/output.mjs';
import { createProject } from '../lib/project.mjs';

export const createMixedProject = (options) =>
  createProject(
    {
      'package.json': { name: 'mixed', private: true },
      'app/package.json': { scripts: { test: 'vitest' } },
      'app/a.test.ts': [
        "import { expect, test } from 'vitest';",
        "test.each([1, 2])('is odd: %i', (n: number) => expect(n % 2).toBe(1));",
      ].join('\n'),
      'lib/package.json': { scripts: { test: 'node --test' } },
      'lib/b.test.js': "require('node:test').test('b', () => {});",
    },
    options,
  ).then(async (project) => {
    await project.install('current', 'app');
    return project;
  });

/** `command` is the start of a command line that runs jtr. */
export async function assertRuns(project, [program, ...args]) {
  const run = await project.spawn(program, [...args, 'run', '--json', 'app', 'lib']).done;
  const expected = { 'is odd: 1': 'passed', 'is odd: 2': 'failed', b: 'passed' };
  assert.deepEqual([statusesOf(run), run.code], [expected, 1], run.stdout + run.stderr);
  assert.equal(resultOf(run, 'is odd: 2').failures[0].line, 2);
}
