// Programs that start Jest with `runCLI`, Vitest through `vitest/node`, or a parallel Mocha.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { alterPackages } from '../lib/altered.mjs';
import { announcedUrl, attach } from '../lib/debugger.mjs';
import { eventsOf, outputsOf } from '../lib/output.mjs';
import { sideBySide } from '../lib/project.mjs';
import { errorsOf } from '../lib/running.mjs';
import { existing, resultsOf, withScripts } from '../lib/scripted.mjs';

/**
 * Each program defines `check(folder, db)`. It runs a folder with an inline config that no file on
 * disk shows, and gives the number of failed tests that the framework's result holds.
 */
const PROGRAMS = {
  jest: `import * as jest from 'jest';
    const { runCLI } = jest.default ?? jest;
    const check = async (folder, db) => {
      const config = { testMatch: ['**/' + folder + '/*.js'], globals: { db }, testEnvironment: 'node',
        reporters: ['default', '<rootDir>/reporter.cjs'] };
      const { results } = await runCLI({ config: JSON.stringify(config), ...options }, ['.']);
      return results.numFailedTests;
    };`,
  vitest: `import { startVitest } from 'vitest/node';
    const check = async (folder, db) => {
      const reporters = ['default', { onInit: () => fs.appendFileSync('reported', '.') }];
      const inline = { watch: false, globals: true, include: [folder + '/*.js'], reporters, ...options };
      const vitest = await startVitest('test', [], inline, { define: { db: JSON.stringify(db) } });
      const tests = vitest.state.getFiles().flatMap((file) => file.tasks);
      return tests.filter((test) => test.result?.state === 'fail').length;
    };`,
  mocha: `import Mocha from 'mocha';
    const check = (folder, db) => {
      process.env.DB = db;
      const mocha = new Mocha({ parallel: true, jobs: 2, require: ['./hooks.cjs'], ...options });
      for (const name of fs.readdirSync(folder)) mocha.addFile(folder + '/' + name);
      return new Promise((resolve) => mocha.run(resolve).on('end', () => fs.appendFileSync('reported', '.')));
    };`,
};
/** It ignores the failures. */
const TWO_CALLS = `const counts = [await check('unit', 'memory'), await check('slow', 'disk')];
  fs.writeFileSync('counts', counts.join());
  process.exitCode = 0;`;
const ONE_CALL = "process.exitCode = await check('slow', 'disk');";
const ALL = ['disk: passed', 'memory: passed', 'other: passed', 'wrong: failed'];

const withProgram = (framework, calls, { files, toolkit = 'current', options = '{}' } = {}) =>
  withScripts(
    undefined,
    {
      'package.json': { scripts: { test: 'node task.mjs' }, devDependencies: { [framework]: '*' } },
      'task.mjs': `import fs from 'node:fs'; const options = ${options};
        ${PROGRAMS[framework]} ${calls}`,
      'reporter.cjs': `module.exports = class {
        onRunComplete() { require('fs').appendFileSync('reported', '.'); }
      };`,
      'hooks.cjs': 'exports.mochaHooks = { beforeAll() { globalThis.db = process.env.DB; } };',
      'unit/a.js': `it('memory', () => { console.log('said'); if (db !== 'memory') throw new Error(db); });
        it('wrong', () => { require('fs').statSync('mended'); });`,
      'unit/b.js': "it('other', () => {});",
      'slow/c.js': "it('disk', () => { if (db !== 'disk') throw new Error(db); });",
      ...files,
    },
    { toolkit },
  );

async function outcomeOf(project, ...args) {
  const run = await project.jtr('run', '--json', ...args);
  return [run.code, resultsOf(run).sort(), errorsOf(run)];
}

const OLDER = { jest: ['oldest'], vitest: ['previous', 'oldest'], mocha: ['previous'] };

for (const framework of Object.keys(PROGRAMS)) {
  describe(`a program that starts ${framework} with inline options`, sideBySide, () => {
    test('runs the picked tests in each of its calls, and gets their results', async () => {
      await using project = await withProgram(framework, TWO_CALLS);
      const picked = await project.jtr('run', '--json', 'unit/a.js:1');
      assert.deepEqual([picked.code, resultsOf(picked)], [0, ['memory: passed']], picked.stdout);
      assert.equal(outputsOf(picked, 'memory'), 'said\n');
      assert.deepEqual([project.read('counts'), project.read('reported')], ['0,0', '..']);
      assert.deepEqual(await outcomeOf(project), [1, ALL, '']);
      assert.equal(project.read('counts'), '1,0');
      assert.deepEqual(await outcomeOf(project, 'slow/c.js'), [0, ['disk: passed'], '']);
      project.write({ mended: '' });
      assert.deepEqual(await outcomeOf(project, '--failed'), [0, ['wrong: passed'], '']);
    });

    for (const toolkit of OLDER[framework]) {
      test(`does so in the ${toolkit} version`, async () => {
        await using project = await withProgram(framework, TWO_CALLS, { toolkit });
        assert.deepEqual(await outcomeOf(project, '-t', 'wrong|disk'), [
          1,
          ['disk: passed', 'wrong: failed'],
          '',
        ]);
        assert.equal(project.read('counts'), '1,0');
      });
    }

    test('has the coverage of all its calls', async () => {
      await using project = await withProgram(framework, TWO_CALLS, {
        files: {
          'lib.js': ['a', 'b', 'c']
            .map((name) => `exports.${name} = () => {\n  return 1;\n};\n`)
            .join('')
            .replaceAll('exports.', framework === 'vitest' ? 'export const ' : 'exports.'),
          ...Object.fromEntries(
            Object.entries({ 'unit/a.js': 'a', 'slow/c.js': 'c' }).map(([path, name]) => [
              path,
              `it('${name}', async () => { (${framework === 'vitest' ? 'await import' : 'require'}('../lib.js')).${name}(); });`,
            ]),
          ),
        },
      });
      const run = await project.jtr('run', '--json', '--coverage');
      assert.equal(run.code, 0, run.stdout);
      const lines = eventsOf(run, 'coverage').flatMap(({ files }) =>
        files.filter(({ file }) => file === 'lib.js').map((file) => file.uncoveredLines[0]),
      );
      assert.deepEqual(lines, [5], run.stdout);
    });

    test('can be debugged, without its time limit', async () => {
      await using project = await withProgram(framework, ONE_CALL, {
        options: framework === 'mocha' ? '{ timeout: 1 }' : '{ testTimeout: 1 }',
        files: {
          'slow/c.js':
            "it('disk', async () => { const seen = db;\ndebugger; await new Promise((done) => setTimeout(done, 20)); });",
        },
      });
      const run = project.start('debug', 'slow/c.js');
      using session = await attach(await announcedUrl(run));
      await session.paused();
      assert.equal(await session.evaluate('seen'), 'disk');
      session.post('Debugger.resume');
      const { code, stdout, stderr } = await run.done;
      assert.equal(code, 0, stdout + stderr);
    });

    test('runs its tests again when only the program has changed', async () => {
      await using project = await withProgram(framework, ONE_CALL);
      assert.deepEqual(await outcomeOf(project), [0, ['disk: passed'], '']);
      project.write({ 'task.mjs': project.read('task.mjs').replace("'disk'", "'tape'") });
      assert.deepEqual(await outcomeOf(project, '--cached'), [1, ['disk: failed'], '']);
      assert.deepEqual(await outcomeOf(project, '--related', 'task.mjs'), [
        1,
        ['disk: failed'],
        '',
      ]);
    });
  });
}

describe('a program that calls `runCLI`', sideBySide, () => {
  test('may take it from @jest/core, use workers, and make its calls side by side', async () => {
    await using project = await withProgram('jest', '', {
      toolkit: 'previous',
      options: '{ maxWorkers: 2, cache: false }',
    });
    project.write({
      'task.mjs': `${project.read('task.mjs').replace("'jest'", "'@jest/core'")}
        fs.writeFileSync('counts', (await Promise.all([check('unit', 'memory'), check('slow', 'disk')])).join());`,
    });
    assert.deepEqual(await outcomeOf(project), [1, ALL, '']);
    assert.equal(project.read('counts'), '1,0');
  });

  test('cannot hide a global set-up that fails', async () => {
    await using project = await withProgram('jest', "await check('slow').catch(() => {});", {
      options: "{ globalSetup: './setup.cjs' }",
      files: { 'setup.cjs': "module.exports = () => { throw new Error('no database'); };" },
    });
    const [code, , errors] = await outcomeOf(project);
    assert.notEqual(code, 0);
    assert.match(errors, /no database/);
  });

  test('fails when a test ends its process', async () => {
    await using project = await withProgram('jest', ONE_CALL, {
      files: { 'slow/c.js': "it('exits', () => process.exit(0));" },
    });
    const [code, results, errors] = await outcomeOf(project);
    assert.deepEqual([code, results], [1, ['exits: errored']]);
    assert.match(errors, /process\.exit/);
  });

  test('is judged by its exit code if Jest lacks the function that jtr needs', async () => {
    await using project = await withProgram('jest', "process.exitCode = await check('unit');");
    alterPackages(project, ['jest-config', '@jest/core'], 'readConfigs', 'loadConfigs');
    assert.deepEqual(await outcomeOf(project), [1, ['test: failed'], '']);
  });

  test('keeps the snapshots of other tests in an update of one', async () => {
    const stored = (one) =>
      `// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\n\nexports[\`one 1\`] = \`"${one}"\`;\n\nexports[\`two 1\`] = \`"old"\`;\n`;
    await using project = await withProgram('jest', ONE_CALL, {
      files: {
        'slow/c.js': ['one', 'two']
          .map((title) => `it('${title}', () => expect(db).toMatchSnapshot());\n`)
          .join(''),
        'slow/__snapshots__/c.js.snap': stored('old'),
      },
    });
    assert.deepEqual(await outcomeOf(project, 'slow/c.js:1', '-u'), [0, ['one: passed'], '']);
    assert.equal(project.read('slow/__snapshots__/c.js.snap'), stored('disk'));
  });
});

describe('a program that calls `createVitest`', sideBySide, () => {
  const RERUNS = `const { createVitest } = await import('vitest/node');
    const vitest = await createVitest('test', { watch: false, globals: true, isolate: false,
      include: ['{unit,slow}/*.js'], globalSetup: ['./setup.mjs'] }, { define: { db: '"memory"' } });
    await vitest.start(['unit']);
    await vitest.runTestSpecifications(await vitest.globTestSpecifications(['slow']));
    fs.writeFileSync('counts', String(vitest.state.getTestModules().length));
    await vitest.close();`;
  const files = {
    'setup.mjs': "import fs from 'node:fs'; export default () => fs.writeFileSync('set-up', '');",
    'slow/c.js': "it('disk', () => {}); it('more', () => {});",
  };

  for (const toolkit of ['current', 'previous']) {
    test(`may run the same Vitest twice, in the ${toolkit} version`, async () => {
      await using project = await withProgram('vitest', RERUNS, { files, toolkit });
      assert.deepEqual(await outcomeOf(project, '-t', 'memory|more'), [
        0,
        ['memory: passed', 'more: passed'],
        '',
      ]);
      assert.equal(project.read('counts'), '2');
    });
  }

  test('sets nothing up for files that were not picked', async () => {
    await using project = await withProgram('vitest', RERUNS, {
      files: { ...files, 'apart/d.test.js': "require('node:test')('apart', () => {});" },
    });
    await project.jtr('run', '--json', 'apart');
    assert.deepEqual(existing(project, 'set-up', 'counts'), ['counts']);
  });

  test('is judged by its exit code if Vitest lacks the method that jtr needs', async () => {
    await using project = await withProgram('vitest', "await check('unit', 'memory');");
    alterPackages(project, ['vitest'], 'runFiles', 'runAll');
    assert.deepEqual(await outcomeOf(project), [1, ['test: failed'], '']);
  });
});

test('a program that fails before its call fails its own test, also beside a named file', async () => {
  await using project = await withProgram('jest', 'process.exit(3);');
  const [, results] = await outcomeOf(project, 'slow/c.js');
  assert.deepEqual(results, ['test: failed']);
});

test("a change that reaches none of a program's tests is no error", async () => {
  await using project = await withProgram('jest', ONE_CALL, { files: { 'README.md': 'Shop' } });
  assert.deepEqual(await outcomeOf(project, '--related', 'README.md'), [0, [], '']);
});

test('a parallel Mocha tells its program of a file that cannot load', async () => {
  await using project = await withProgram('mocha', TWO_CALLS, {
    files: { 'unit/a.js': 'missing();' },
  });
  const [code, results, errors] = await outcomeOf(project);
  assert.deepEqual([code, results], [1, ['disk: passed', 'other: passed']]);
  assert.match(errors, /missing is not defined/);
  assert.equal(project.read('counts'), '1,0');
});
