// The project's own nyc measures the tests, so totals and thresholds are those of its script.
import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { describe, test } from 'node:test';
import { eventsOf, statusesOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';
import { errorsOf } from '../lib/running.mjs';

const SOURCES = {
  // V8 would count the comments as covered lines, and come to more than 80%.
  'lib/price.js': `${'// A comment.\n'.repeat(30)}exports.net = (n) => n;
exports.gross = (n) => (n > 0 ? n * 1.2 : 0);
exports.refund = (n) => {
  const fee = 2;
  return n - fee;
};
`,
  'lib/unloaded.js': 'exports.never = () => 1;\n',
  'lib/generated.js': 'exports.table = () => [];\n',
};
const testsWith = (head) => ({
  'test/a.test.js': `${head} const price = require('../lib/price.js');
it('net', () => { price.net(1); });
it('gross', () => { price.gross(1); });`,
  'test/b.test.js': `${head} it('table', () => { require('../lib/generated.js').table(); });`,
});

function totalsOf(run) {
  const [{ lines, branches, functions }] = eventsOf(run, 'coverage');
  return [lines, branches, functions].map(({ covered, total }) => [covered, total]);
}

for (const [name, command, head, toolkit = 'nyc'] of [
  ['Mocha', 'mocha', ''],
  ['Jasmine', 'jasmine test/*.js', '', 'jasmine-ava'],
  ['node:test', 'node --test', "const { it } = require('node:test');"],
]) {
  describe(`${name} under nyc`, sideBySide, () => {
    test('has the totals, the verdict and the tests of a line', async () => {
      const manifest = (lines) => ({
        scripts: { test: `nyc -a -x lib/generated.js -x test -r json-summary ${command}` },
        nyc: { 'check-coverage': true, lines },
      });
      await using project = await createProject(
        { ...SOURCES, ...testsWith(head), 'package.json': manifest(80) },
        { toolkit },
      );
      const run = await project.jtr('run', '--json', '--coverage');
      assert.equal(run.code, 1, run.stdout);
      assert.ok(!existsSync(project.path('coverage')) && !existsSync(project.path('.nyc_output')));

      const own = await project.shell('npm test');
      const { total } = JSON.parse(project.read('coverage/coverage-summary.json'));
      const expected = ['lines', 'branches', 'functions'].map((key) => total[key]);
      assert.deepEqual(
        totalsOf(run),
        expected.map(({ covered, total }) => [covered, total]),
      );
      assert.ok(errorsOf(run).includes(/ERROR: .*does not meet.*/.exec(own.stderr)[0]));

      const related = await project.jtr('run', '--json', '--related', 'lib/price.js:32');
      assert.deepEqual(statusesOf(related), { gross: 'passed' }, related.stdout);
      assert.equal((await project.jtr('run', '--coverage', 'test/a.test.js')).code, 0);
      project.write({ 'package.json': manifest(40) });
      assert.equal((await project.jtr('run', '--coverage')).code, 0);
    });
  });
}

describe('--script and --lcov measure in one process, as the script does', sideBySide, () => {
  for (const [tool, command, toolkit, head = ''] of [
    ['nyc', 'mocha', 'nyc'],
    ['c8', 'mocha', 'current'],
    ['c8', 'jasmine test/*.js', 'jasmine-ava'],
    ['c8', 'ava', 'jasmine-ava', "const it = (...args) => require('ava').default(...args);"],
  ]) {
    test(`with ${tool} ${command}`, async () => {
      const logsProcess = `require('node:fs').appendFileSync('pids', process.pid + '\\n'); ${head}`;
      const files = { ...SOURCES, ...testsWith(logsProcess) };
      const script = `${tool} --all -x test -r json-summary --check-coverage --lines 99 ${command}`;
      const manifest = { scripts: { test: script }, ava: { failWithoutAssertions: false } };
      await using project = await createProject(
        { ...files, 'package.json': manifest },
        { toolkit },
      );
      const run = await project.jtr('run', '--json', '--script', 'test');
      assert.deepEqual(statusesOf(run), { net: 'passed', gross: 'passed', table: 'passed' });
      assert.equal(new Set(project.read('pids').trim().split('\n')).size, 1);
      assert.match(errorsOf(run), /does not meet/);
      const written = await project.jtr('run', '--json', '--lcov', 'out.info', 'test');
      assert.equal(new Set(project.read('pids').trim().split('\n')).size, 2);
      assert.deepEqual(totalsOf(written), totalsOf(run));

      assert.equal((await project.shell('npm test')).code, run.code);
      const { total } = JSON.parse(project.read('coverage/coverage-summary.json'));
      assert.deepEqual(totalsOf(run)[0], [total.lines.covered, total.lines.total]);
    });
  }
});

test('an installed nyc measures Mocha where the script has no tool, also in TypeScript', async () => {
  await using project = await createProject(
    {
      'package.json': { scripts: { test: 'mocha --require tsx/cjs a.test.ts' } },
      'sum.ts': `type N = number;

export function add(a: N, b: N) {
  return a + b;
}
export function negate(a: N) {
  return -a;
}
`,
      'a.test.ts': `import { add, negate } from './sum';
it('adds', () => { add(1, 2); });
it('negates', () => { negate(1); });`,
    },
    { toolkit: 'nyc' },
  );
  const run = await project.jtr('run', '--json', '--coverage');
  assert.deepEqual([run.code, eventsOf(run, 'notice')], [0, []]);
  assert.deepEqual(
    eventsOf(run, 'coverage')[0].files.map(({ file }) => file),
    ['sum.ts'],
  );
  const related = await project.jtr('run', '--json', '--related', 'sum.ts:7');
  assert.deepEqual(statusesOf(related), { negates: 'passed' });
  assert.match((await project.jtr('run', '--coverage', '--dry-run')).stdout, /nyc\.js .*mocha/);

  rmSync(project.path('node_modules/nyc'));
  project.write({ 'package.json': { scripts: { test: 'nyc mocha --require tsx/cjs a.test.ts' } } });
  const unmeasured = await project.jtr('run', '--json', '--coverage');
  assert.match(eventsOf(unmeasured, 'notice')[0].message, /needs nyc\. Run `npm install -D nyc`/);
});
