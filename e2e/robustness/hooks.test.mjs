// Takes each private internal away from a copy of its framework. The run must still be right, or
// end with an error that names the cause.
import assert from 'node:assert/strict';
import { existsSync, renameSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { describe, test } from 'node:test';
import { alterPackages, setVersion } from '../lib/altered.mjs';
import { eventsOf, statusesOf } from '../lib/output.mjs';
import { sideBySide } from '../lib/project.mjs';
import { errorsOf } from '../lib/running.mjs';
import { ALL_OLD, createSnapshotProject, FRAMEWORKS, snapshotsOf } from '../lib/snapshots.mjs';
import { startWarmServer } from '../lib/warm.mjs';

const require = createRequire(import.meta.url);
const declaredIn = (folder) => Object.keys(require(`../../reporters/${folder}/hooks.cjs`));

const noticesOf = (run) => eventsOf(run, 'notice').map(({ message }) => message);
const hooksIn = (text, state) =>
  new Set(Array.from(text.matchAll(new RegExp(`Hook (\\w+) ${state}`, 'g')), ([, name]) => name));
const pickOne = (project, ...args) => project.jtr('run', '--json', 'a.test.js:2', ...args);
const updateOne = (project) => pickOne(project, '-u', { env: { WORD: 'new' } });

// Each check below returns the run in which the hook was missed.

const runs =
  (labels, notice, ...args) =>
  async (project) => {
    const run = await pickOne(project, ...args);
    assert.deepEqual([statusesOf(run), run.code], [{ one: 'passed' }, 0], run.stdout);
    assert.deepEqual(project.takeRan(), labels);
    if (notice) assert.match(noticesOf(run).join('\n'), notice);
    return run;
  };

const failsWith =
  (cause, ...args) =>
  async (project) => {
    const run = await pickOne(project, ...args);
    assert.match(errorsOf(run), cause);
    assert.match(errorsOf(run), /Update jtr, or use a version that it was tested with/);
    assert.equal(run.code, 2);
    return run;
  };

async function refusesUpdate(project) {
  const run = await updateOne(project);
  assert.match(errorsOf(run), /cannot hook into .* Update the whole file instead/);
  assert.equal(run.code, 2);
  assert.deepEqual(snapshotsOf(project), ALL_OLD);
  return run;
}

async function updates(project) {
  const run = await updateOne(project);
  assert.equal(run.code, 0, run.stdout);
  assert.deepEqual(snapshotsOf(project), { ...ALL_OLD, one: 'new' });
  return run;
}

async function runsNothing(project) {
  const run = await failsWith(/readConfigs/, '-u', { env: { WORD: 'new' } })(project);
  assert.deepEqual([project.takeRan(), snapshotsOf(project)], [[], ALL_OLD]);
  return run;
}

/** An edit must show in the next run, which has a new process. */
async function startsCold(project) {
  await using server = await startWarmServer(project);
  const first = await server.again('b.test.js');
  assert.deepEqual(first.verdicts, ['passed other']);
  project.write({ 'b.test.js': project.read('b.test.js').replace('(word)', "('edited')") });
  const { verdicts, isWarm } = await server.again('b.test.js');
  assert.deepEqual([verdicts, isWarm], [['failed other'], false]);
  return { stdout: JSON.stringify(first) };
}

/** A file that passed must run again all the same. */
async function reusesNothing(project) {
  const run = await project.jtr('run', '--json', 'b.test.js');
  assert.deepEqual([statusesOf(run), run.code], [{ other: 'passed' }, 0], run.stdout);
  const again = await project.jtr('run', '--json', '--cached', '--dry-run', 'b.test.js');
  assert.match(
    eventsOf(again, 'picked')[0].reason,
    /^its last run (ran in a version|was not seen)/,
  );
  return run;
}

const keepsTotal = async (project) => {
  const run = await runs(['one'], /coverage is not kept for each/, '--coverage')(project);
  assert.equal(eventsOf(run, 'coverage')[0].lines.covered, 1);
  return run;
};

async function picksWholeFile(project) {
  const run = await project.jtr('run', '--json', '--coverage', 'a.test.js');
  assert.match(noticesOf(run).join('\n'), /the tests of a line are whole files/);
  const related = await project.jtr('run', '--json', '--related', 'half.js:1');
  const { one, two } = statusesOf(related);
  assert.deepEqual([one, two], ['passed', 'passed']);
  return run;
}

const TYPED = {
  'jest.config.json': { preset: 'ts-jest' },
  'tsconfig.json': { compilerOptions: { lib: ['es5'], types: [] } },
  'unused.ts': 'export type Unused = 1;',
  'c.test.ts': "declare const test: any;\ntest('typed', () => {});\nexport {};",
};

async function dependsOnAllTypes(project) {
  const run = await project.jtr('run', '--json', 'c.test.ts');
  assert.equal(run.code, 0, run.stdout);
  project.write({ 'unused.ts': 'export type Unused = 2;' });
  const again = await project.jtr('run', '--json', '--cached', '--dry-run', 'c.test.ts');
  assert.equal(eventsOf(again, 'picked')[0].reason, 'unused.ts changed');
  return run;
}

async function checksTypesCold(project) {
  await using server = await startWarmServer(project);
  const first = await server.again('c.test.ts');
  const { verdicts, isWarm } = await server.again('c.test.ts');
  assert.deepEqual([verdicts, isWarm], [['passed typed'], false]);
  return { stdout: JSON.stringify(first) };
}

const CALLED = {
  'half.js': 'export const half = (n) => n / 2;',
  'a.test.js':
    "import { half } from './half.js';\ntest('one', () => { half(2); });\ntest('two', () => {});",
};
const SOURCE = {
  'sum.js': 'globalThis.sum = 1 + 1;',
  'a.test.js': "import './sum.js';\ntest('one', () => { ran('one'); });",
};
const JEST_SOURCE = {
  ...SOURCE,
  'a.test.js': SOURCE['a.test.js'].replace(/import (.*);/, 'require($1);'),
};
const PRINTS = { 'a.test.js': "\ntest('one', () => { ran('one'); console.log('hello'); });" };
const printsAnyway = (notice) => async (project) => {
  const run = await runs(['one'], notice)(project);
  assert.match(
    eventsOf(run, 'output')
      .map(({ text }) => text)
      .join(''),
    /hello/,
  );
  return run;
};
const RETRIES = {
  'a.test.js': "jest.retryTimes(1); let n = 0;\ntest('one', () => { expect(++n).toBe(2); });",
};
const REPORTS = {
  'vitest.config.js': "export default { test: { reporters: ['json'], outputFile: 'out.json' } };",
};
const WHOLE = ['elsewhere', 'one', 'two'];
const CIRCUS = ['jest-circus'];
const VITEST = ['vitest'];
const RSTEST = ['@rstest/core'];
const ISTANBUL = ['@rstest/coverage-istanbul'];

/**
 * By folder of reporters: a hook, the packages that lose it, the text that is renamed in them, and
 * the checks. `to` replaces the text with something else, and `isQuick` is for the default tier.
 */
const LOSSES = {
  jest: [
    {
      hook: 'config',
      in: ['jest-config', '@jest/core'],
      text: 'readConfigs',
      checks: [runsNothing],
    },
    {
      hook: 'config',
      how: 'bypassed',
      in: ['@jest/core'],
      text: '"jest-config"',
      to: 'require.resolve("jest-config")',
      checks: [runsNothing],
      isQuick: true,
    },
    {
      hook: 'exit',
      in: ['@jest/core', 'jest-cli', 'jest'],
      text: 'runCLI',
      checks: [runs(['one']), startsCold],
    },
    {
      hook: 'tree',
      in: CIRCUS,
      text: 'rootDescribeBlock',
      checks: [runs(WHOLE, /whole files run/), refusesUpdate],
    },
    {
      hook: 'tree',
      how: 'bypassed',
      in: CIRCUS,
      text: 'handleTestEvent',
      checks: [runs(WHOLE, /whole files run/), refusesUpdate],
    },
    {
      hook: 'skipping',
      in: CIRCUS,
      text: /\bmode\b/g,
      to: 'kind',
      checks: [runs(WHOLE, /whole files run/), refusesUpdate],
    },
    {
      hook: 'retries',
      in: [...CIRCUS, 'jest-runtime'],
      text: "'RETRY_TIMES'",
      to: "'RETRIES'",
      files: RETRIES,
      checks: [failsWith(/RETRY_TIMES/)],
    },
    {
      hook: 'console',
      in: ['@jest/console'],
      text: /\b_log\b/g,
      to: '_say',
      files: PRINTS,
      checks: [
        async (project) => {
          // With several files Jest keeps their output for the reporters.
          const run = await project.jtr('run', '--json');
          assert.match(
            eventsOf(run, 'output')
              .map(({ text }) => text)
              .join(''),
            /hello/,
          );
          assert.equal(run.code, 0);
          return run;
        },
      ],
    },
    {
      hook: 'matchers',
      in: ['expect'],
      text: 'jest-matchers-object',
      checks: [runs(['one'], /concurrent tests/), refusesUpdate],
    },
    { hook: 'snapshots', in: ['jest-snapshot'], text: '_uncheckedKeys', checks: [refusesUpdate] },
    {
      hook: 'coverage',
      in: ['@jest/reporters'],
      text: '_getCoverageResult',
      files: JEST_SOURCE,
      checks: [keepsTotal],
    },
    {
      hook: 'transformer',
      in: [
        '@jest/transform',
        '@jest/core',
        'jest-runner',
        'jest-runtime',
        '@jest/reporters',
        'jest-environment-node',
      ],
      text: 'createScriptTransformer',
      checks: [startsCold],
    },
    { hook: 'transforms', in: ['@jest/transform'], text: 'transformedFiles', checks: [startsCold] },
    {
      hook: 'variables',
      in: ['jest-util', 'jest-environment-node'],
      text: 'installCommonGlobals',
      checks: [reusesNothing],
    },
    {
      hook: 'resolver',
      in: ['jest-resolve', 'jest-runtime'],
      text: 'resolveModuleFromDirIfExists',
      checks: [reusesNothing],
    },
    {
      hook: 'cachePath',
      in: ['@jest/transform'],
      text: '_getFileCachePath',
      checks: [reusesNothing],
    },
    {
      hook: 'types',
      toolkit: 'transformers',
      in: ['ts-jest'],
      text: '_cachedConfigSets',
      files: TYPED,
      checks: [dependsOnAllTypes],
    },
    {
      hook: 'languageService',
      toolkit: 'transformers',
      in: ['ts-jest'],
      text: '_fileContentCache',
      files: TYPED,
      checks: [checksTypesCold],
    },
  ],
  vitest: [
    {
      hook: 'files',
      in: VITEST,
      text: 'getRelevantTestSpecifications',
      checks: [runs(['one']), updates],
      isQuick: true,
    },
    {
      hook: 'files',
      how: 'bypassed',
      in: VITEST,
      text: 'this.specifications.getRelevantTestSpecifications(filters)',
      to: 'this.specifications.globTestSpecifications(filters)',
      checks: [
        runs(['one']),
        updates,
        async (project) => {
          project.write({ 'aa.test.js': project.read('b.test.js') });
          const run = await project.jtr('run', '--json', '-u', 'a.test.js');
          assert.match(errorsOf(run), /also runs .*aa\.test\.js/);
          assert.ok(!existsSync(project.path('__snapshots__/aa.test.js.snap')));
          const plain = await project.jtr('run', '--json', 'a.test.js:3');
          assert.match(noticesOf(plain).join(), /also ran 1 test of files that were not picked/);
          return run;
        },
      ],
    },
    {
      hook: 'moduleCache',
      in: VITEST,
      text: 'readCachedFileConcurrently',
      checks: [
        runs(['one']),
        async (project) => {
          project.write({
            'vitest.config.js': 'export default { test: { fsModuleCache: true } };',
          });
          return failsWith(/turns fsModuleCache off/)(project);
        },
      ],
    },
    {
      hook: 'tasks',
      in: VITEST,
      text: 'await this.vitest.report("onTestModuleQueued", testModule)',
      to: 'await this.vitest.report("onTestModuleQueued", Object.create(testModule, { task: {} }))',
      checks: [failsWith(/TestModule\.task/)],
    },
    {
      hook: 'state',
      in: VITEST,
      text: 'idMap',
      files: PRINTS,
      checks: [printsAnyway(/output is not tied/)],
    },
    {
      hook: 'selection',
      in: VITEST,
      text: '__vitest_worker__',
      checks: [runs(WHOLE, /whole files run/), refusesUpdate],
    },
    {
      hook: 'selection',
      how: 'bypassed',
      in: VITEST,
      text: 'testNamePattern',
      checks: [runs(WHOLE, /whole files run/), refusesUpdate],
    },
    { hook: 'evaluations', in: VITEST, text: '__vitest_worker__', checks: [reusesNothing] },
    { hook: 'plugins', in: ['vite'], text: 'watchFiles', checks: [reusesNothing] },
    { hook: 'stages', in: VITEST, text: 'initializeGlobalSetup', checks: [reusesNothing] },
    { hook: 'updateMode', in: VITEST, text: 'snapshotOptions', checks: [refusesUpdate] },
    { hook: 'snapshots', in: VITEST, text: '_updateSnapshot', checks: [refusesUpdate] },
    {
      hook: 'reporters',
      in: VITEST,
      text: 'ReportersMap',
      files: REPORTS,
      checks: [runs(['one'], /reporters are left out/)],
    },
    {
      hook: 'provider',
      in: VITEST,
      text: 'initCoverageProvider',
      checks: [runs(['one'], /without coverage/, '--coverage')],
    },
    {
      hook: 'coverage',
      in: VITEST,
      text: /\bcoverageFiles\b/g,
      to: 'results',
      files: SOURCE,
      checks: [keepsTotal],
    },
    {
      hook: 'current',
      in: VITEST,
      text: 'workerState.current',
      to: 'workerState.task',
      files: CALLED,
      checks: [picksWholeFile],
    },
    {
      hook: 'maps',
      in: [...VITEST, '@vitest/coverage-v8'],
      text: /\bisIncluded\b/g,
      to: 'isMeasured',
      files: CALLED,
      checks: [picksWholeFile],
    },
    { hook: 'transforms', in: VITEST, text: '_transformService', checks: [startsCold] },
    {
      hook: 'cli',
      in: VITEST,
      text: 'dist/cli.js',
      to: 'dist/main.js',
      afterwards: (project) =>
        renameSync(
          project.path('node_modules/vitest/dist/cli.js'),
          project.path('node_modules/vitest/dist/main.js'),
        ),
      checks: [startsCold],
    },
  ],
  rstest: [
    {
      hook: 'runner',
      in: RSTEST,
      text: 'fileContext',
      checks: [runs(WHOLE, /whole files run/), refusesUpdate],
    },
    {
      hook: 'runner',
      how: 'bypassed',
      in: RSTEST,
      text: 'RSTEST_API',
      checks: [runs(WHOLE, /whole files run/), refusesUpdate],
    },
    { hook: 'skipping', in: RSTEST, text: 'runMode', checks: [refusesUpdate] },
    { hook: 'snapshots', in: RSTEST, text: '_uncheckedKeys', checks: [refusesUpdate] },
    {
      hook: 'debugger',
      in: RSTEST,
      text: 'RSTEST_API',
      checks: [
        async (project) => {
          const run = await project.jtr('debug', 'a.test.js');
          assert.match(
            (run.stdout + run.stderr).replace(/\s+/g, ' '),
            /RSTEST_API .* wait for a debugger/,
          );
          assert.equal(run.code, 2);
          return { stdout: run.stdout + run.stderr };
        },
      ],
    },
    {
      hook: 'provider',
      in: [...RSTEST, ...ISTANBUL],
      text: 'generateReports',
      checks: [runs(['one'], /without coverage/, '--coverage')],
    },
    {
      hook: 'coverage',
      in: [...RSTEST, ...ISTANBUL],
      text: 'mergeRawCoverage',
      files: SOURCE,
      checks: [keepsTotal],
    },
  ],
  playwright: [
    {
      hook: 'tree',
      in: ['playwright'],
      text: '_addSuite',
      checks: [runs(WHOLE, /whole files run/), refusesUpdate],
    },
    {
      hook: 'tree',
      how: 'bypassed',
      in: ['playwright'],
      text: /\b_entries\b/g,
      to: '_children',
      checks: [runs(WHOLE, /whole files run/), refusesUpdate],
    },
    {
      hook: 'serial',
      in: ['playwright'],
      text: '_parallelMode',
      checks: [runs(['one'], /serial suite/, '--', '--retries=1')],
    },
  ],
  warm: [
    {
      hook: 'imports',
      framework: 'jest',
      // From here on Node's loader reads nothing through `fs`.
      files: {
        'jest.config.js': `require('node:module').registerHooks({
        resolve: (name, context, next) =>
          name.endsWith('.mjs') ? { url: new URL(name, context.parentURL).href, shortCircuit: true } : next(name, context),
        load: (url, context, next) =>
          url.endsWith('.mjs') ? { format: 'module', source: '', shortCircuit: true } : next(url, context),
      });`,
      },
      checks: [startsCold],
    },
  ],
};

describe('without an internal', sideBySide, () => {
  test('every declared hook is taken away here', () => {
    for (const [folder, losses] of Object.entries(LOSSES))
      assert.deepEqual(new Set(losses.map(({ hook }) => hook)), new Set(declaredIn(folder)));
  });

  for (const [folder, losses] of Object.entries(LOSSES)) {
    for (const { hook, how = 'gone', text, to, files, toolkit, checks, ...loss } of losses) {
      test(`${folder}'s ${hook} is ${how}${loss.isQuick ? '' : ' @full'}`, async () => {
        await using project = await createSnapshotProject(loss.framework ?? folder, {
          files,
          toolkit,
        });
        Object.assign(project.env, { JTR_SHOW_HOOKS: '1', ELSEWHERE: '1' });
        if (files?.['a.test.js']) rmSync(project.path('__snapshots__/a.test.js.snap'));
        if (text) alterPackages(project, loss.in, text, to ?? `${text}2`);
        loss.afterwards?.(project);
        for (const check of checks) {
          const { stdout } = await check(project);
          assert.ok(hooksIn(stdout, 'is missing').has(hook), stdout);
        }
      });
    }
  }

  test('Playwright that ignores PW_TEST_REPORTER gives an error, and updates safely @full', async () => {
    await using project = await createSnapshotProject('playwright');
    alterPackages(project, ['playwright'], 'PW_TEST_REPORTER', 'PW_OTHER_REPORTER');
    assert.match(errorsOf(await pickOne(project)), /before it ran any test/);
    await updates(project);
  });
});

describe('in the current versions', sideBySide, () => {
  const FILES = {
    jest: { 'c.test.js': RETRIES['a.test.js'], 'sum.js': SOURCE['sum.js'] },
    vitest: { ...REPORTS, 'c.test.js': PRINTS['a.test.js'] },
    rstest: { 'sum.js': SOURCE['sum.js'], 'c.test.js': SOURCE['a.test.js'] },
  };
  for (const framework of Object.keys(FRAMEWORKS)) {
    test(`every hook of ${framework} takes hold`, async () => {
      await using project = await createSnapshotProject(framework, { files: FILES[framework] });
      project.env.JTR_SHOW_HOOKS = '1';
      const args = framework === 'playwright' ? ['--', '--retries=1'] : ['--coverage'];
      const run = await project.jtr('run', '--json', '-u', '-t', 'one', ...args);
      assert.equal(run.code, 0, run.stdout);
      let said = run.stdout;
      // Only ts-jest has these, and the tests of its recordings and warm runs fail without them.
      const expected = declaredIn(framework).filter(
        (name) => !/^(types|languageService)$/.test(name),
      );
      if (framework === 'jest' || framework === 'vitest') {
        await using server = await startWarmServer(project);
        said += JSON.stringify(await server.again('b.test.js'));
        expected.push(...declaredIn('warm'), ...declaredIn('record'));
      }
      if (framework === 'rstest') {
        const debugged = project.start('debug', 'b.test.js');
        await debugged.waitFor(/Waiting for a debugger/);
        debugged.child.kill('SIGINT');
        const { stdout, stderr } = await debugged.done;
        said += stdout + stderr;
      }
      assert.deepEqual(hooksIn(said, 'is missing'), new Set());
      assert.deepEqual(hooksIn(said, 'took hold'), new Set(expected));
    });
  }
});

describe('past the tested version', sideBySide, () => {
  for (const [framework, { main }] of Object.entries(FRAMEWORKS)) {
    const tier = framework === 'vitest' ? '' : ' @full';
    test(`${framework} runs one test, cold, and updates only whole files${tier}`, async () => {
      await using project = await createSnapshotProject(framework);
      project.env.ELSEWHERE = '1';
      setVersion(project, main, framework === 'rstest' ? '0.99.0' : '99.0.0');
      await runs(['one'])(project);

      const refused = await updateOne(project);
      assert.match(errorsOf(refused), /not tested with this version .* Update the whole file/);
      assert.deepEqual([refused.code, project.takeRan(), snapshotsOf(project)], [2, [], ALL_OLD]);
      await project.jtr('run', '-u', 'b.test.js', { env: { WORD: 'new' } });
      assert.deepEqual(snapshotsOf(project), { ...ALL_OLD, other: 'new' });

      if (framework !== 'jest' && framework !== 'vitest') return;
      // The config is read in the main process, so it sees the command line.
      const config =
        "process.getBuiltinModule('fs').writeFileSync('argv', process.argv.join(' '));";
      project.write({ [`${framework}.config.mjs`]: `${config} export default {};` });
      await using server = await startWarmServer(project);
      await server.again();
      assert.equal((await server.again()).log, '');
      assert.match(project.read('argv'), / a\.test\.js/);
    });
  }
});
