// What is particular to Jest: projects, retries, thresholds and Babel's errors.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { eventsOf, outputsOf, resultOf, statusesOf } from '../lib/output.mjs';
import { sideBySide } from '../lib/project.mjs';
import { RETRIED, RETRIED_VERDICTS, SETUPS, verdictsOf } from '../lib/retried.mjs';
import { createRunProject, errorsOf, variantsOf } from '../lib/running.mjs';

describe('Jest', sideBySide, () => {
  for (const variant of variantsOf('jest')) {
    test(`projects, retries, setup files and reporters (${variant.name})`, async () => {
      const projects = ['left', 'right'].map((side) => ({
        displayName: side,
        setupFilesAfterEnv: [`<rootDir>/${side}.cjs`],
      }));
      await using project = await createRunProject(variant, {
        ...SETUPS,
        'jest.config.json': JSON.stringify({
          projects,
          reporters: ['default', '<rootDir>/mine.cjs'],
        }),
        'mine.cjs':
          "module.exports = class { onRunComplete(_, all) { require('fs').writeFileSync('report', `${all.numTotalTests}`); } };",
        'a.test.js': `\njest.retryTimes(1); ${RETRIED}`,
      });
      const run = await project.jtr('run', '--json', '--', '--maxWorkers=2');
      assert.deepEqual(verdictsOf(run), RETRIED_VERDICTS);
      assert.equal(outputsOf(run, 'slow'), 'from slow\nfrom slow\n');
      const { expected, actual } = resultOf(
        { lines: run.lines.filter((line) => line.project === 'right') },
        'is set up',
      ).failures[0];
      assert.deepEqual([expected, actual, project.read('report')], ['left', 'right', '8']);
    });
  }

  test('a coverage threshold and a broken config are errors with their cause', async () => {
    await using project = await createRunProject(variantsOf('jest').at(-1), {
      'jest.config.js':
        'module.exports = { collectCoverage: true, coverageThreshold: { global: { functions: 100 } } };',
      'unused.js': 'exports.never = () => {};',
      'a.test.js': "\nit('t', () => { require('./unused'); });",
    });
    const short = await project.jtr('run', '--json');
    assert.deepEqual([statusesOf(short), short.code], [{ t: 'passed' }, 1]);
    assert.match(errorsOf(short), /threshold/);
    project.write({ 'jest.config.js': "throw new Error('bad config');" });
    const broken = await project.jtr('run', '--json');
    assert.deepEqual([statusesOf(broken), broken.code], [{ t: 'errored' }, 2]);
    assert.match(errorsOf(broken), /bad config/);
  });

  for (const variant of variantsOf('jest')) {
    test(`a syntax error is placed where Babel found it (${variant.name})`, async () => {
      await using project = await createRunProject(variant, {
        'a.test.js': "\nit('t', () => {});\n\nconst x = = 1;",
      });
      const [{ failures }] = eventsOf(await project.jtr('run', '--json'), 'error');
      const [{ file, line, column }] = failures;
      assert.deepEqual([file, line, column], ['a.test.js', 4, 11]);
    });
  }
});
