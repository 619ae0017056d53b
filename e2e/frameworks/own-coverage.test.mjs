// Coverage that a project turns on by itself must not count jtr's injected code.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { createProject, sideBySide } from '../lib/project.mjs';

const sources = (prelude, declare) => ({
  'sum.mjs': 'export const sum = (a, b) => a + b;\n',
  'a.test.mjs': `${prelude} import { sum } from './sum.mjs'; ${declare}('t', () => { sum(1, 2); });`,
});
const measuredIn = (lcov) => lcov.match(/^SF:.*/gm).map((line) => line.split(/[:/]/).at(-1));

describe("a project's own coverage", sideBySide, () => {
  test("meets Bun's threshold as it does without jtr", async () => {
    const settings = '[test]\ncoverageThreshold = 1.0\ncoverageReporter = ["text", "lcov"]\n';
    await using project = await createProject(
      { 'package.json': { scripts: { test: 'bun test' } }, ...sources('', 'test') },
      { runtimes: ['bun'] },
    );
    for (const [setting, ...args] of [['coverage = true'], ['', '-u', '--', '--coverage']]) {
      project.write({ 'bunfig.toml': settings + setting, 'coverage/lcov.info': '' });
      assert.equal((await project.jtr('run', ...args)).code, 0);
      assert.deepEqual(measuredIn(project.read('coverage/lcov.info')), ['sum.mjs']);
    }
    project.write({ 'sum.mjs': 'export const sum = () => 3;\nexport const idle = () => 0;\n' });
    assert.equal((await project.jtr('run', '--', '--coverage')).code, 1);
  });

  test("meets node:test's threshold, also with a glob that fits everything", async () => {
    await using project = await createProject({
      'package.json': { scripts: { test: 'node --test' } },
      ...sources("import { test } from 'node:test';", 'test'),
    });
    const flags = ['--experimental-test-coverage', '--test-coverage-lines=100'];
    flags.push('--test-reporter=lcov', '--test-reporter-destination=out.info');
    for (const more of [[], ['--test-coverage-include=**']]) {
      assert.equal((await project.jtr('run', '--', ...flags, ...more)).code, 0);
      assert.deepEqual(measuredIn(project.read('out.info')), ['sum.mjs']);
    }
  });

  test('has only its own files under Deno', async () => {
    await using project = await createProject(
      { 'deno.json': {}, ...sources('', 'Deno.test') },
      { runtimes: ['deno'] },
    );
    assert.equal((await project.jtr('run', '--', '--coverage')).code, 0);
    assert.deepEqual(measuredIn(project.read('coverage/lcov.info')), ['sum.mjs']);
  });
});
