// What a script gives to the scripts that it calls: arguments, variables and their order.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { testFile } from '../lib/node-project.mjs';
import { sideBySide } from '../lib/project.mjs';
import { existing, expecting, resultsOf, withScripts } from '../lib/scripted.mjs';

async function outcomeOf(project, ...args) {
  const run = await project.jtr('run', '--json', ...args);
  return [run.code, ...resultsOf(run)];
}

const withPackages = (script, packages, files) =>
  withScripts(undefined, {
    'package.json': { workspaces: Object.keys(packages), scripts: { test: script } },
    ...Object.fromEntries(
      Object.entries(packages).map(([name, scripts]) => [
        `${name}/package.json`,
        { name, scripts },
      ]),
    ),
    ...files,
  });

describe('a root script that hands over', sideBySide, () => {
  for (const script of [
    'npm test --workspaces -- --no-deprecation',
    'npm --prefix a test -- --no-deprecation',
    'pnpm --filter a test --no-deprecation',
    'yarn workspace a run test --no-deprecation',
    'lerna run test --stream -- --no-deprecation',
  ]) {
    test(`passes on the arguments of \`${script}\`, but not inside the package`, async () => {
      await using project = await withPackages(
        script,
        { a: { test: 'node --test' } },
        { 'a/a.test.js': expecting('a', '!process.noDeprecation') },
      );
      assert.deepEqual(await outcomeOf(project), [1, 'a: failed']);
      assert.deepEqual(await outcomeOf(project, { cwd: 'a' }), [0, 'a: passed']);
    });
  }

  test('gives each call its own variables, and repeats a package that it calls twice', async () => {
    const logging = (name) =>
      testFile(`test('${name}', () => {
        require('node:fs').appendFileSync('../log', '${name}' + (process.env.V ?? '') + ' ');
      });`);
    await using project = await withPackages(
      'V=1 npm test -w b && npm test -w a && V=2 npm test -w b',
      { a: { test: 'node --test' }, b: { test: 'node --test' } },
      { 'a/a.test.js': logging('a'), 'b/b.test.js': logging('b') },
    );
    assert.equal((await project.jtr('run')).code, 0);
    assert.equal(readFileSync(project.path('log'), 'utf8'), 'b1 a b2 ');
  });

  for (const call of ['npm run e2e -w b', 'npm --prefix b run e2e', 'npm run e2e --workspaces']) {
    test(`runs the suite of \`${call}\`, with its steps`, async () => {
      await using project = await withPackages(
        `npm test -w a && ${call}`,
        { a: { test: 'node --test' }, b: { pree2e: 'touch built', e2e: 'node --test' } },
        { 'a/a.test.js': expecting('a', 'true'), 'b/b.test.js': expecting('b', 'false') },
      );
      assert.deepEqual(await outcomeOf(project), [1, 'a: passed', 'b: failed']);
      assert.deepEqual(existing(project, 'b/built'), ['b/built']);
    });
  }

  test('keeps a task a step if it only prepares in some package', async () => {
    await using project = await withPackages(
      'npm run ready --workspaces && npm test -w a',
      { a: { ready: 'node --test', test: 'node --test' }, b: { ready: 'touch built' } },
      { 'a/a.test.js': expecting('a', 'true') },
    );
    assert.deepEqual(await outcomeOf(project), [0, 'a: passed']);
    assert.deepEqual(existing(project, 'b/built'), ['b/built']);
  });
});

describe('suites that a script runs one after another', sideBySide, () => {
  // The first suite takes long enough for a second that started with it to find nothing.
  const first = testFile(`test('first', () => {
    require('node:child_process').execFileSync(process.execPath, ['-e', 'require("node:test")']);
    require('node:fs').writeFileSync(process.env.DONE, '');
  });`);
  const second = `require('node:assert').ok(require('node:fs').existsSync(process.env.DONE));
    require('node:test')('second', () => {});`;
  const inOrder = [0, 'first: passed', 'second: passed'];
  const outcomeIn = (project) => outcomeOf(project, { env: { DONE: project.path('done') } });

  test('keep their order within a package', async () => {
    await using project = await withScripts(
      { test: 'node --test z.test.js && node --test a.test.js' },
      { 'z.test.js': first, 'a.test.js': second },
    );
    assert.deepEqual(await outcomeIn(project), inOrder);
  });

  test("do not overlap in npm's workspaces", async () => {
    await using project = await withPackages(
      'npm test --workspaces',
      { a: { test: 'node --test' }, b: { test: 'node --test' } },
      { 'a/a.test.js': first, 'b/b.test.js': second },
    );
    assert.deepEqual(await outcomeIn(project), inOrder);
  });
});

describe('a script that another calls', sideBySide, () => {
  test("gets run-s's placeholders, and adds no files of its own", async () => {
    await using project = await withScripts(
      { test: 'run-s "unit -- {1}" -- a.test.js', unit: 'node --test' },
      { 'a.test.js': expecting('a', 'true'), 'b.test.js': expecting('b', 'false') },
    );
    assert.deepEqual(await outcomeOf(project), [0, 'a: passed']);
  });

  test("gets Wireit's variables", async () => {
    const env = {
      A: 'a',
      B: { external: true, default: 'b' },
      C: { external: true, default: 'c' },
    };
    await using project = await withScripts(undefined, {
      'package.json': {
        scripts: { test: 'wireit' },
        wireit: { test: { command: 'node --test', env } },
      },
      'a.test.js': expecting('a', "process.env.A + process.env.B + process.env.C === 'ab3'"),
    });
    assert.deepEqual(await outcomeOf(project, { env: { A: '1', C: '3' } }), [0, 'a: passed']);
  });

  test('is a step if it prints into a file', async () => {
    await using project = await withScripts(
      { pretest: 'npm run data', data: 'echo 1 > data.json', test: 'node --test' },
      { 'a.test.js': expecting('a', "require('./data.json') === 1") },
    );
    assert.deepEqual(await outcomeOf(project), [0, 'a: passed']);
  });

  for (const start of ['sh write.sh', '. ./write.sh && node --test b.test.js']) {
    test(`prints into no file unasked in \`${start}\``, async () => {
      const tests = start.startsWith('sh') ? 'node --test b.test.js' : '';
      await using project = await withScripts(
        { test: 'node --test a.test.js', release: start },
        {
          'write.sh': `printf DB=prod > .env\n${tests}\n`,
          'a.test.js': expecting('a', 'true'),
          'b.test.js': expecting('b', 'true'),
        },
      );
      assert.equal((await project.jtr('run')).code, 0);
      assert.deepEqual(existing(project, '.env'), []);
    });
  }
});
