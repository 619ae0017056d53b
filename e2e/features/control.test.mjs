// --bail, --retries, --repeat and --timeout.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { createFrameworkProject, everyFramework } from '../lib/every-framework.mjs';
import { eventsOf, resultOf, statusesOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';

const [node, mocha] = everyFramework;

const UNSTEADY = {
  'a.test.js': [
    "test('steady', () => { ran('steady'); });",
    "test('flaky', () => { if (ran('flaky') === 1) fail(); });",
    "test('broken', () => { ran('broken'); fail(); });",
  ],
};

const failedOf = async (project) =>
  eventsOf(await project.jtr('report', '--json'), 'result')
    .filter(({ status }) => status === 'failed')
    .map(({ titles }) => titles[0]);

for (const framework of everyFramework) {
  describe(framework.name, sideBySide, () => {
    test('--bail stops at the first failure', async () => {
      await using project = await createFrameworkProject(framework, UNSTEADY);
      const run = await project.jtr('run', '--json', '--bail');
      assert.deepEqual(
        statusesOf(run),
        { steady: 'passed', flaky: 'failed', broken: 'cancelled' },
        run.stdout,
      );
      assert.deepEqual(
        [project.takeRan(), eventsOf(run, 'error'), run.code],
        [['steady', 'flaky'], [], 1],
      );
    });

    test('--retries runs only the failures again, and --repeat counts them', async () => {
      await using project = await createFrameworkProject(framework, UNSTEADY);
      const run = await project.jtr('run', '--json', '--retries', '1');
      assert.deepEqual(
        statusesOf(run),
        { steady: 'passed', flaky: 'passed', broken: 'failed' },
        run.stdout,
      );
      assert.deepEqual(project.takeRan(), ['steady', 'flaky', 'broken', 'flaky', 'broken']);
      assert.deepEqual([resultOf(run, 'flaky').flaky, eventsOf(run, 'result').length], [true, 3]);

      const repeated = await project.jtr('run', '--json', '--repeat', '2');
      const counts = eventsOf(repeated, 'result').map(
        (r) => `${r.titles} ${r.status} ${r.failedRuns}/${r.runs}`,
      );
      assert.deepEqual(counts, ['steady passed 0/2', 'flaky failed 1/2', 'broken failed 2/2']);
      assert.equal(repeated.code, 1);
    });

    test('--fail-on-flaky fails a later pass, which --quiet and the report show', async () => {
      await using project = await createFrameworkProject(framework, UNSTEADY);
      const flags = ['--retries=1', '--fail-on-flaky', '--quiet', '--exclude', 'a.test.js:3'];
      const run = await project.jtr('run', ...flags);
      assert.match(run.stdout, /it is broken[\s\S]*1 failed · 1 passed · 1 flaky/);
      assert.doesNotMatch(run.stdout, /✓ steady/);
      assert.deepEqual([run.code, await failedOf(project)], [1, ['flaky']]);
    });

    test('--timeout names a test that never yields, and the other files run', async () => {
      await using project = await createFrameworkProject(framework, {
        'a.test.js': [
          "test('first', () => {});",
          "test('spins', () => { for (;;); });",
          "test('last', () => {});",
        ],
        'b.test.js': ["test('other', () => {});"],
      });
      const run = await project.jtr('run', '--json', '-j1', '--timeout', '3');
      assert.deepEqual(
        statusesOf(run),
        { first: 'passed', spins: 'failed', last: 'errored', other: 'passed' },
        run.stdout,
      );
      assert.match(resultOf(run, 'spins').failures[0].message, /^Timed out: .* 3 s/);
      assert.deepEqual(
        [eventsOf(run, 'result').length, eventsOf(run, 'error'), run.code],
        [4, [], 1],
      );
    });
  });
}

describe('control of a run', sideBySide, () => {
  test('a flaky test passes, unless --fail-on-flaky is given', async () => {
    await using project = await createFrameworkProject(mocha, UNSTEADY);
    const run = await project.jtr('run', 'a.test.js:2', '--retries=3', '--junit=out.xml');
    assert.match(project.read('out.xml'), /failures="0"[\s\S]*<flakyFailure type="flaky"/);
    assert.match(run.stdout, /✓ flaky \[flaky\][\s\S]*1 passed · 1 flaky/);
    assert.deepEqual(
      [run.code, project.takeRan(), await failedOf(project)],
      [0, ['flaky', 'flaky'], []],
    );
    const strict = await project.jtr('run', 'a.test.js:2', '--retries=3', '--fail-on-flaky');
    assert.match(strict.stdout, /it is broken[\s\S]*1 failed · 1 flaky/);
    assert.deepEqual([strict.code, await failedOf(project)], [1, ['flaky']]);
  });

  test('a failure among repeats stays on record, and --bail ends them', async () => {
    await using project = await createFrameworkProject(mocha, UNSTEADY);
    const run = await project.jtr('run', 'a.test.js:2', '--repeat=3');
    assert.match(run.stdout, /flaky \[failed in 1 of 3 runs\]/);
    assert.deepEqual(
      [run.code, project.takeRan().length, await failedOf(project)],
      [1, 3, ['flaky']],
    );
    const bailed = await project.jtr('run', 'a.test.js:2', '--repeat=50', '--bail');
    assert.match(bailed.stdout, /Stopped by --bail: 1 failed/);
    assert.deepEqual([bailed.code, project.takeRan()], [1, ['flaky']]);
  });

  test('--bail=N counts failures across files', async () => {
    const failing = (name) => [`${name}.test.js`, [`test('${name}', () => { fail(); });`]];
    await using project = await createFrameworkProject(
      node,
      Object.fromEntries(['a', 'b', 'c'].map(failing)),
    );
    const run = await project.jtr('run', '--json', '-j1', '--bail=2');
    assert.deepEqual(statusesOf(run), { a: 'failed', b: 'failed', c: 'cancelled' });
  });

  test('retries work in a script that needs its shell, and its steps run once', async () => {
    await using project = await createFrameworkProject(mocha, UNSTEADY);
    const scripts = { pretest: 'echo built >> ran.log', test: 'X=$(echo 1) mocha a.test.js' };
    project.write({ 'package.json': { type: 'module', scripts } });
    const run = await project.jtr('run', '--json', '--retries=1');
    assert.deepEqual(
      statusesOf(run),
      { steady: 'passed', flaky: 'passed', broken: 'failed' },
      run.stdout,
    );
    assert.deepEqual(project.takeRan(), ['built', 'steady', 'flaky', 'broken', 'flaky', 'broken']);
  });

  test('a script goes on after a test that a retry has mended', async () => {
    await using project = await createFrameworkProject(mocha, {
      'a.test.js': ["test('flaky', () => { if (ran('flaky') === 1) fail(); });"],
      'b.test.js': ["test('later', () => { ran('later'); fail(); });"],
    });
    project.write({ 'all.sh': 'set -e\nmocha a.test.js\nmocha b.test.js\n' });
    for (const script of [
      'X=$(echo 1) mocha a.test.js && mocha b.test.js',
      'mocha a.test.js && node -e 0 && X=$(echo 1) mocha b.test.js',
      'sh all.sh',
    ]) {
      project.write({ 'package.json': { type: 'module', scripts: { test: script } } });
      const run = await project.jtr('run', '--json', '--retries=1');
      assert.deepEqual(statusesOf(run), { flaky: 'passed', later: 'failed' }, run.stdout);
      assert.deepEqual(project.takeRan().sort(), ['flaky', 'flaky', 'later', 'later'], script);
      assert.deepEqual(
        [resultOf(run, 'flaky').flaky, await failedOf(project), run.code],
        [true, ['later'], 1],
      );
    }
  });

  test('a pass under one command does not mend a failure under another', async () => {
    await using project = await createFrameworkProject(mocha, {
      'a.test.js': ["test('both', () => { if (process.env.BAD || ran('good') === 1) fail(); });"],
    });
    const scripts = { test: 'mocha a.test.js && BAD=1 mocha a.test.js' };
    project.write({ 'package.json': { type: 'module', scripts } });
    const run = await project.jtr('run', '--json', '-j1', '--retries=1');
    assert.deepEqual([statusesOf(run), run.code], [{ both: 'failed' }, 1], run.stdout);
  });

  test('a retry reports the subtests that only it reaches, and timings are saved', async () => {
    await using project = await createFrameworkProject(node, {
      'a.test.js': [
        "test('outer', async (t) => { if (ran('outer') === 1) fail(); await t.test('inner', () => {}); });",
      ],
      'b.test.js': ["test('other', () => {});"],
    });
    const run = await project.jtr('run', '--json', '--retries=1', '--save-timings=times.json');
    assert.deepEqual(
      [eventsOf(run, 'result').map(({ status }) => status), run.code],
      [['passed', 'passed', 'passed'], 0],
      run.stdout,
    );
    assert.deepEqual(Object.keys(JSON.parse(project.read('times.json')).files), [
      'a.test.js',
      'b.test.js',
    ]);
  });

  test("Playwright's serial tests are retried together @full", async () => {
    const playwright = everyFramework.find(({ name }) => name.startsWith('Playwright'));
    await using project = await createFrameworkProject(playwright, {
      'a.test.js': [
        "test.describe.configure({ mode: 'serial' });",
        "test('first', () => { ran('first'); });",
        "test('flaky', () => { if (ran('flaky') === 1) fail(); });",
        "test('last', () => { ran('last'); fail(); });",
      ],
    });
    const run = await project.jtr('run', '--json', '--retries=1');
    assert.deepEqual(statusesOf(run), { first: 'passed', flaky: 'passed', last: 'failed' });
    assert.deepEqual(project.takeRan(), ['first', 'flaky', 'first', 'flaky', 'last']);
  });

  const limits = { lines: 100 };
  const vitestConfig = { test: { coverage: { enabled: true, thresholds: limits } } };
  for (const [name, config] of Object.entries({
    Jest: { 'jest.config.json': { collectCoverage: true, coverageThreshold: { global: limits } } },
    Vitest: { 'vitest.config.js': `export default ${JSON.stringify(vitestConfig)};` },
  })) {
    test(`a retry does not hide ${name}'s threshold for coverage @full`, async () => {
      const framework = everyFramework.find((one) => one.name.startsWith(name));
      await using project = await createFrameworkProject(framework, {
        'a.test.js': [
          framework.isCommonJs ? "require('./half.js');" : "import './half.js';",
          "test('flaky', () => { if (ran('flaky') === 1) fail(); });",
        ],
      });
      project.write({ ...config, 'half.js': 'globalThis.unused = () => {\n  return 0;\n};' });
      const run = await project.jtr('run', '--json', '--retries=1');
      assert.deepEqual([statusesOf(run), run.code], [{ flaky: 'passed' }, 1], run.stdout);
      assert.match(eventsOf(run, 'error')[0].message, /does not meet .*threshold/);
    });
  }

  test('--bail stops the processes of other packages', async () => {
    await using project = await createFrameworkProject(mocha, {
      'a/a.test.js': [
        "test('broken', async function () { this.timeout(0); while (!fs.existsSync('../b/ran.log')) await new Promise((go) => setTimeout(go, 20)); fail(); });",
      ],
      'b/b.test.js': [
        "test('endless', function () { this.timeout(0); ran('endless'); return new Promise(() => setInterval(() => {}, 1000)); });",
      ],
    });
    const inner = { type: 'module', scripts: { test: 'mocha "*.test.js"' } };
    project.write({
      'package.json': { workspaces: ['a', 'b'] },
      'a/package.json': inner,
      'b/package.json': inner,
    });
    const run = await project.jtr('run', '--json', '-j2', '--bail');
    assert.deepEqual([statusesOf(run), run.code], [{ broken: 'failed', endless: 'cancelled' }, 1]);
  });

  test('a file that shared the process of a timeout gets one result for each test', async () => {
    await using project = await createFrameworkProject(node, {
      'a.test.js': ["test('spins', () => { for (;;); });"],
      'b.test.js': [
        "test('early', () => {});",
        "import { after } from 'node:test'; after(() => { if (ran('hook') === 1) for (;;); });",
      ],
    });
    const run = await project.jtr('run', '--json', '-j2', '--timeout=3');
    assert.deepEqual(
      eventsOf(run, 'result')
        .map(({ titles, status }) => `${titles} ${status}`)
        .sort(),
      ['early passed', 'spins failed'],
    );
  });

  test('--timeout bounds a script that is one test', async () => {
    const files = {
      'package.json': { scripts: { test: 'node check.js' } },
      'check.js': 'for (;;);',
    };
    await using project = await createProject(files);
    const run = await project.jtr('run', '--json', '--timeout=1');
    assert.deepEqual([statusesOf(run), run.code], [{ test: 'failed' }, 1], run.stdout);
    assert.match(resultOf(run, 'test').failures[0].message, /timed out/);
  });

  test('JUnit tells the test that hung from those that never started', async () => {
    await using project = await createFrameworkProject(mocha, {
      'a.test.js': ["test('hangs', () => { for (;;); });", "test('waits', () => {});"],
    });
    const running = project.start('run', '--json', '--junit', 'out.xml');
    await running.waitFor(/"started"/);
    running.child.kill('SIGINT');
    await running.done;
    assert.match(
      project.read('out.xml'),
      /"hangs"[\s\S]*was still running[\s\S]*"waits"[\s\S]*had not started/,
    );
  });

  test('names a test that has run for a minute @full', async () => {
    await using project = await createFrameworkProject(node, {
      'a.test.js': ["test('idles', () => new Promise(() => setInterval(() => {}, 1000)));"],
    });
    const running = project.start('run');
    await running.waitFor(/"idles" has run for a minute/);
    running.child.kill('SIGINT');
    assert.match((await running.done).stdout, /idles \[cancelled\] \[was running\]/);
  });

  for (const framework of [node, mocha]) {
    test(`--timeout ends a hook that hangs under ${framework.name} @full`, async () => {
      const head = framework === node ? "import { before, describe } from 'node:test';" : '';
      const block = 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);';
      await using project = await createFrameworkProject(framework, {
        'a.test.js': [
          `${head} describe('a', () => { before(() => { ${block} }); test('stuck', () => {}); });`,
        ],
        'b.test.js': [`${head} describe('b', () => { test('other', () => {}); });`],
      });
      const run = await project.jtr('run', '--json', '-j1', '--timeout=1');
      assert.deepEqual(
        [statusesOf(run), run.code],
        [{ 'a > stuck': 'errored', 'b > other': 'passed' }, 1],
      );
      assert.match(eventsOf(run, 'error')[0].message, /^Timed out: no test began or ended/);
    });
  }

  test('refuses values that make no sense', async () => {
    await using project = await createProject({});
    for (const args of [['--bail=0'], ['--timeout', 'soon'], ['--repeat=2', '--retries=1']]) {
      const { code, stderr } = await project.jtr('run', ...args);
      assert.equal(code, 2);
      assert.match(stderr, /--\w+ (needs|cannot go with)/);
    }
  });
});
