// Coverage, watching, warm runners and CI reports of the Windows binary, under wine.
import assert from 'node:assert/strict';
import { after, describe, test } from 'node:test';
import { eventsOf, statusesOf } from '../lib/output.mjs';
import { startWatch } from '../lib/watch.mjs';
import { createWindowsProject, startWine, windowsPath } from './wine.mjs';

after(await startWine());

const CART = [
  'exports.used = () => {',
  '  return 1;',
  '};',
  'exports.unused = () => {',
  '  return 2;',
  '};',
];
const ESM_CART = CART.map((line) => line.replace('exports.', 'export const '));
const BODY = "test('uses', () => { if (used() !== 1) throw new Error('changed'); });";
const FRAMEWORKS = {
  node: ['node --test', "const { test } = require('node:test');"],
  mocha: ['mocha', 'const test = it;'],
  jest: ['jest', ''],
  vitest: ['vitest', "import { test } from 'vitest';"],
};

function createCart(name) {
  const [script, header] = FRAMEWORKS[name];
  const isModule = header.includes('import');
  const load = isModule
    ? "import { used } from '../src/é cart.js';"
    : "const { used } = require('../src/é cart.js');";
  return createWindowsProject(
    {
      'package.json': { type: isModule ? 'module' : 'commonjs', scripts: { test: script } },
      'src/é cart.js': (isModule ? ESM_CART : CART).join('\r\n'),
      'test/a.test.js': [header, load, BODY].join('\r\n'),
      'test/b.test.js': `${header}\r\ntest('other', () => {});`,
    },
    { toolkit: 'current', folder: 'my project' },
  );
}

const editCart = (project, from, to) =>
  project.write({ 'src/é cart.js': project.read('src/é cart.js').replace(from, to) });

describe('coverage on Windows', () => {
  for (const name of Object.keys(FRAMEWORKS)) {
    test(`${name} gives the lines, and --related the tests`, async () => {
      await using project = await createCart(name);
      const run = await project.jtr('run', '--json', '--lcov', 'out\\lcov.info');
      assert.deepEqual([run.code, eventsOf(run, 'notice')], [0, []], run.stdout);
      assert.match(
        project.read('out/lcov.info'),
        /^SF:src\/é cart\.js$.*^DA:2,1$.*^DA:5,0$/ms,
        run.stdout,
      );
      const related = await project.jtr('run', '--json', '--related', 'SRC\\é cart.js');
      assert.deepEqual(statusesOf(related), { uses: 'passed' }, related.stdout);
    });
  }
});

describe('jtr watch on Windows', () => {
  for (const name of ['jest', 'vitest']) {
    test(`${name} runs what an edit affects, in a warm runner`, async () => {
      await using project = await createCart(name);
      project.env.JTR_WARM_LOG = windowsPath(project.path('../warm.log'));
      project.write({ '../warm.log': '' });
      await using watch = startWatch(project);
      assert.deepEqual((await watch.nextRun()).statuses, { uses: 'passed', other: 'passed' });
      editCart(project, 'return 1', 'return 3');
      assert.deepEqual((await watch.nextRun()).statuses, { uses: 'failed' });
      editCart(project, 'return 3', 'return 1');
      assert.deepEqual((await watch.nextRun()).statuses, { uses: 'passed' });
      assert.match(project.read('../warm.log'), /runs again/);
      project.write({ 'test/new/c.test.js': project.read('test/b.test.js') });
      assert.deepEqual((await watch.nextRun()).files, ['test/new/c.test.js']);
    });
  }
});

describe('--cached on Windows', () => {
  for (const name of Object.keys(FRAMEWORKS)) {
    test(`${name} reuses a pass until a source changes`, async () => {
      await using project = await createCart(name);
      const reused = async () => {
        const run = await project.jtr('run', '--json', '--cached');
        const results = eventsOf(run, 'result').filter(({ cached }) => cached);
        return [results.map(({ titles }) => titles[0]).sort(), run.code];
      };
      assert.deepEqual(await reused(), [[], 0]);
      assert.deepEqual(await reused(), [['other', 'uses'], 0]);
      editCart(project, 'return 1', 'return 3');
      assert.deepEqual(await reused(), [['other'], 1]);
    });
  }
});

test('on Windows, steps run first and jtr attaches to what a program starts', async () => {
  await using project = await createCart('mocha');
  project.write({
    'package.json': { scripts: { pretest: 'node build.js', test: 'node start.js' } },
    'build.js': "require('node:fs').writeFileSync('built', '');",
    'start.js': `require('node:fs').readFileSync('built');
      const mocha = require.resolve('mocha/bin/mocha.js');
      const { spawnSync } = require('node:child_process');
      process.exit(spawnSync(process.execPath, [mocha], { stdio: 'inherit' }).status);`,
  });
  editCart(project, 'return 1', 'return 3');
  const run = await project.jtr('run', '--json');
  assert.deepEqual(
    [statusesOf(run), run.code],
    [{ uses: 'failed', other: 'passed' }, 1],
    run.stdout + run.stderr,
  );
});

test('on Windows, --retries mends, --timeout stops, and jtr report remembers', async () => {
  await using project = await createCart('node');
  const [, header] = FRAMEWORKS.node;
  project.write({
    'test/a.test.js': `${header} test('flaky', () => { require('node:fs').mkdirSync('once', { recursive: true }) && missing(); });`,
    'test/b.test.js': `${header} test('spins', () => { for (;;); });`,
  });
  const run = await project.jtr('run', '--json', '--retries=1', '--timeout=5');
  assert.deepEqual(statusesOf(run), { flaky: 'passed', spins: 'failed' }, run.stdout);
  assert.match((await project.jtr('report')).stdout, /spins[\s\S]*Timed out/);
});

test('shards, timings, JUnit and annotations on Windows name files as on Linux', async () => {
  await using project = await createCart('node');
  editCart(project, 'return 1', 'return 3');
  const env = { GITHUB_ACTIONS: 'true', GITHUB_WORKSPACE: windowsPath(project.root) };
  const folder = 'a-long-name/'.repeat(25);
  const run = await project.jtr(
    'run',
    '--shard',
    '1/2',
    '--junit',
    `${folder}r.xml`,
    '--save-timings',
    'out\\t.json',
    { env },
  );
  assert.match(run.stdout, /^::error file=test\/a\.test\.js,line=3,/m, run.stdout + run.stderr);
  assert.match(
    project.read(`${folder}r.xml`),
    /<testcase name="uses" classname="test\/a\.test\.js"/,
  );
  assert.deepEqual(Object.keys(JSON.parse(project.read('out/t.json')).files), ['test/a.test.js']);
});
