// A plain run drops the coverage of "test", and says so if that script has thresholds.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { createProject, sideBySide } from '../lib/project.mjs';

const NOTE = /The coverage thresholds of "test" were not checked\. `--coverage` checks them\./g;
const NODE = "const { it } = require('node:test');";
const JEST = { coverageThreshold: { global: { functions: 100 } } };
const THRESHOLDS = 'thresholds: { functions: 100 }';
const vitest = (coverage) => ({
  'vitest.config.mjs': `export default { test: { globals: true, coverage: { ${coverage} } } };`,
});

function projectWith(script, { head = '', toolkit = 'current', manifest, ...files } = {}) {
  const load = /^(vitest|rstest)/.test(script) ? 'await import' : 'require';
  return createProject(
    {
      'package.json': { scripts: { test: script }, ...manifest },
      'lib.js': 'exports.unused = function () {\n  return 1;\n};\n',
      'test/a.test.js': `${head} it('a', async () => { ${load}('../lib.js'); });`,
      ...files,
    },
    { toolkit, runtimes: script.startsWith('bun') ? ['bun'] : [] },
  );
}

async function outcomeOf(project, ...args) {
  const { code, stdout, stderr } = await project.jtr('run', ...args);
  return { code, notes: `${stdout}${stderr}`.match(NOTE)?.length ?? 0 };
}

describe('the note on thresholds', sideBySide, () => {
  for (const [script, setup] of [
    ['jest --coverage', { manifest: { jest: JEST } }],
    ['vitest run --coverage', vitest(THRESHOLDS)],
    ['vitest run --coverage --coverage.thresholds.functions=100', vitest('')],
    [
      'rstest run --coverage',
      { 'rstest.config.mjs': `export default { globals: true, coverage: { ${THRESHOLDS} } };` },
    ],
    ['bun test --coverage', { 'bunfig.toml': '[test]\ncoverageThreshold = 1.0\n' }],
    ['node --test --experimental-test-coverage --test-coverage-functions=100', { head: NODE }],
    ['c8 --check-coverage --lines 100 mocha'],
    ['c8 --100 node --test', { head: NODE }],
    ['c8 mocha', { '.c8rc.json': { 'check-coverage': true, lines: 100 } }],
    ['nyc mocha', { toolkit: 'nyc', manifest: { nyc: { checkCoverage: true } } }],
  ]) {
    test(`is in a whole run of \`${script}\``, async () => {
      await using project = await projectWith(script, setup);
      assert.equal((await project.shell('npm test')).code, 1);
      assert.deepEqual(await outcomeOf(project), { code: 0, notes: 1 });
      assert.deepEqual(await outcomeOf(project, '--coverage'), { code: 1, notes: 0 });
    });
  }

  for (const [script, setup, code = 0] of [
    ['jest --coverage'],
    ['jest', { manifest: { jest: JEST } }],
    ['jest --coverage', { manifest: { jest: { ...JEST, collectCoverage: true } } }, 1],
    ['c8 --lines 100 mocha'],
    ['c8 --no-check-coverage mocha', { '.c8rc.json': { 'check-coverage': true } }],
    ['timeout 600 c8 --100 mocha', {}, 1],
  ]) {
    test(`is absent for \`${script}\`, which ends with ${code}`, async () => {
      await using project = await projectWith(script, setup);
      assert.equal((await project.shell('npm test')).code, code);
      assert.deepEqual(await outcomeOf(project), { code, notes: 0 });
    });
  }

  test('is absent from a run of a part, and of the script by its name', async () => {
    await using project = await projectWith('c8 --100 mocha');
    for (const part of ['test', 'test/a.test.js', '-t a', '--shard 1/2', '--related lib.js'])
      assert.deepEqual(await outcomeOf(project, ...part.split(' ')), { code: 0, notes: 0 }, part);
    assert.deepEqual(await outcomeOf(project, '--script', 'test'), { code: 1, notes: 0 });
  });
});
