// Scripts whose exit code rests on more than their framework, compared with npm's.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { describe, test } from 'node:test';
import { named } from '../lib/node-project.mjs';
import { eventsOf } from '../lib/output.mjs';
import { sideBySide } from '../lib/project.mjs';
import { existing, expecting, resultsOf, stepsOf, withScripts } from '../lib/scripted.mjs';

const UNIT = 'node --test a.test.js';
const FILES = {
  'a.test.js': named('a'),
  'env.sh': 'export A=1',
  'old/tests.js': 'process.exitCode = 1;',
  'e2e.sh': 'exit 1',
  'bin/run-p': '#!/bin/sh\nnpm run $1 & npm run $2 && wait $!',
  'both.sh': `${UNIT}\nnode old/tests.js\n`,
  'deploy.sh': `${UNIT}\ntouch after\n`,
};
const OTHERS = { unit: UNIT, 'test:all': 'sh e2e.sh', 'test:clean': 'touch after' };

const noticesOf = (run) => eventsOf(run, 'notice').map(({ message }) => message);

/** Runs jtr with each script as "test" in turn. */
async function* runsOf(project, rows, others = OTHERS) {
  for (const [script, ...expected] of rows) {
    project.write({ 'package.json': { scripts: { test: script, ...others } } });
    yield [await project.jtr('run', '--json'), script, ...expected];
  }
}

describe('jtr ends as `npm test` does', sideBySide, () => {
  test('for conditions around the framework', async () => {
    await using project = await withScripts({}, FILES);
    const rows = [
      ['echo broken && exit 1', 1, ['a: passed', 'test: failed']],
      ['test -f missing', 1, ['a: passed', 'test: failed']],
      ['echo "Error: no test specified" && exit 1', 0, ['a: passed']],
      ['echo none && exit 0', 0, ['a: passed']],
      [`! ${UNIT}`, 1, ['a: passed']],
      [`true || ${UNIT}`, 0, []],
      [`false || ${UNIT}`, 0, ['a: passed']],
      [`if [ -n "$NEVER" ]; then ${UNIT}; fi`, 0, []],
    ];
    for await (const [run, script, code, results] of runsOf(project, rows, {}))
      assert.deepEqual([run.code, resultsOf(run)], [code, results], script);
  });

  test('for other tests after the framework, which a picked file does without', async () => {
    await using project = await withScripts({}, FILES);
    await project.shell('chmod +x bin/run-p');
    const rows = [
      `${UNIT} && npm run test:all && touch after`,
      `${UNIT} && node old/tests.js`,
      `${UNIT} && sh e2e.sh`,
      `${UNIT} && node old/tests.js || exit 1`,
      `. ./env.sh && ${UNIT} && node old/tests.js && touch after`,
      'sh both.sh',
      './bin/run-p test:all unit',
    ].map((script) => [script]);
    for await (const [run, script] of runsOf(project, rows)) {
      assert.deepEqual([run.code, resultsOf(run)], [1, ['a: passed', 'test: failed']], script);
      const picked = await project.jtr('run', '--json', 'a.test.js');
      assert.deepEqual([picked.code, resultsOf(picked)], [0, ['a: passed']], script);
      assert.deepEqual(existing(project, 'after'), [], script);
    }
  });

  test('for work in a step that is named like a check', async () => {
    const files = {
      'a.test.js': expecting('a', "fs.existsSync('made')"),
      Makefile: 'lint:\n\ttouch made\n',
      'tools/lint': '#!/bin/sh\ntouch made',
      'lib/package.json': { name: 'lib', scripts: { lint: 'touch ../made', typecheck: 'xo' } },
    };
    await using project = await withScripts({}, files);
    await project.shell('chmod +x tools/lint');
    const rows = [
      ['npm run lint', 'touch made'],
      ['make lint'],
      ['./tools/lint'],
      ['npm --prefix lib run lint'],
      ['npm run typecheck --workspaces && npm run lint --workspaces', 'npm run lint --workspaces'],
    ];
    const lint = 'git ls-files | xargs eslint && touch made';
    for (const [before, step = before] of rows) {
      const workspaces = before.includes('--workspaces') ? ['l*'] : undefined;
      const scripts = { test: `${before} && ${UNIT}`, lint };
      project.write({ 'package.json': { workspaces, scripts } });
      const run = await project.jtr('run', '--json');
      assert.deepEqual([stepsOf(run), resultsOf(run)], [[`${step}: passed`], ['a: passed']]);
      rmSync(project.path('made'));
    }
  });

  test('for a step between two frameworks that a shell starts', async () => {
    const scripts = {
      test: 'npm run first && node --test b.test.js',
      first: `. ./env.sh && ${UNIT} && touch made`,
    };
    const files = { ...FILES, 'b.test.js': expecting('b', "fs.existsSync('made')") };
    await using project = await withScripts(scripts, files);
    const run = await project.jtr('run', '--json');
    assert.deepEqual([run.code, resultsOf(run)], [0, ['a: passed', 'b: passed']]);
  });
});

describe('a run of a package', sideBySide, () => {
  test('names the commands that it leaves out, but no checker', async () => {
    await using project = await withScripts({}, FILES);
    const rows = [
      [`${UNIT} && xo && touch after && exit 1`, '`touch after`, `exit 1`'],
      [`${UNIT} && npm run test:clean`, '`npm run test:clean`'],
      [`. ./env.sh && ${UNIT} && xo && touch after`, '`touch after`'],
      ['sh deploy.sh', '`sh deploy.sh …`'],
      [`${UNIT} | grep -q never`, '`| grep -q never`'],
      [`${UNIT} | tee after && xo && echo done`],
    ];
    for await (const [run, script, commands] of runsOf(project, rows)) {
      const notices = commands ? [`Left out what "test" runs after its tests: ${commands}.`] : [];
      assert.deepEqual([run.code, noticesOf(run)], [0, notices], script);
      assert.deepEqual(existing(project, 'after'), [], script);
    }
  });

  test('runs the script of a package that "test" enters once', async () => {
    await using project = await withScripts(
      {},
      { ...FILES, 'sub/package.json': { scripts: { test: 'date >> ../log && false' } } },
    );
    const rows = [
      ['cd sub && npm test'],
      [`${UNIT} && cd sub && npm test`],
      [`(cd sub && npm test) && ${UNIT}`],
    ];
    for await (const [run, script] of runsOf(project, rows, {})) {
      assert.deepEqual([run.code, project.read('log').trim().split('\n').length], [1, 1], script);
      rmSync(project.path('log'));
    }
    assert.deepEqual(resultsOf(await project.jtr('run', '--json', 'sub')), ['test: failed']);
  });

  test('takes no refusal for a test where the root tests that package', async () => {
    const scripts = { test: 'echo "Run the tests from the root" && exit 1' };
    await using project = await withScripts(undefined, {
      'package.json': { workspaces: ['lib'], scripts: { test: 'node --test' } },
      'lib/package.json': { scripts },
      'lib/a.test.js': named('a'),
    });
    const run = await project.jtr('run', '--json');
    assert.deepEqual([run.code, resultsOf(run)], [0, ['a: passed']]);
  });
});
