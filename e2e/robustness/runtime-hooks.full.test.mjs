// Takes each private internal away from node:test, Bun, Deno and Mocha. The run must still be right,
// or end with an error that names the cause.
import assert from 'node:assert/strict';
import { chmodSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { declareDenoHooks } from '../../reporters/deno/hooks.mjs';
import { alterPackages } from '../lib/altered.mjs';
import { eventsOf, statusesOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';
import { errorsOf } from '../lib/running.mjs';
import { createSnapshotProject, RUNTIMES } from '../lib/snapshot-projects.mjs';

const require = createRequire(import.meta.url);
const TESTS = [
  "check('one', W + ' picked');",
  "check('two', W + ' other');",
  "check('twin', W + ' first');",
  "check('twin', W + ' second');",
];

const pick = (project, W, ...args) =>
  project.jtr('run', '--json', ...args, { env: { W, JTR_SHOW_HOOKS: '1' } });

// Each check below returns the run in which the hook was missed.

const passes =
  (...args) =>
  async (project) => {
    const run = await pick(project, 'old', 'a.test.js:2', ...args);
    assert.deepEqual([statusesOf(run), run.code], [{ one: 'passed' }, 0], run.stdout);
    return run;
  };

const refuses =
  (...args) =>
  async (project) => {
    const before = project.snapshots?.();
    const run = await pick(project, 'new', ...(args.length ? args : ['-u', 'a.test.js:2']));
    assert.match(errorsOf(run), /cannot (hook into|keep).*Update (jtr|the whole file)/, run.stdout);
    assert.notEqual(run.code, 0);
    assert.equal(project.snapshots?.(), before);
    return run;
  };

/** Without the guard, part of a file cannot be updated, but all of it can. */
async function updatesOnlyWholeFiles(project) {
  const run = await refuses()(project);
  const expected = project.snapshots().replaceAll('old', 'new');
  assert.equal((await pick(project, 'new', '-u', 'a.test.js')).code, 0);
  assert.equal(project.snapshots(), expected);
  return run;
}

async function updates(project) {
  const expected = project.snapshots().replace('old picked', 'new picked');
  const run = await pick(project, 'new', '-u', 'a.test.js:2');
  assert.deepEqual([run.code, project.snapshots()], [0, expected], run.stdout);
  return run;
}

/** Puts a shell script, in which $real is the program, in the program's place on PATH. */
function interpose(project, name, script) {
  const path = join(project.home, 'bin', name);
  const real = realpathSync(path);
  rmSync(path);
  writeFileSync(path, `#!/bin/bash\nreal='${real}'\n${script}\nexec "$real" "$@"\n`);
  chmodSync(path, 0o755);
}

function saveBeside(project, name, text) {
  writeFileSync(join(project.home, name), text);
  return join(project.home, name);
}

/** Runs the code in the process of the tests, before jtr's own preload. */
const preloadIn = (runtime, code) => (project) => {
  const path = saveBeside(project, 'first.mjs', code);
  interpose(project, runtime, `[ "$1" = test ] && set -- test --preload='${path}' "\${@:2}"`);
};

/** Compiles node:test anew from Node's own source, with a name replaced throughout. */
const renameInNode = (from, to) => (project) => {
  const path = saveBeside(
    project,
    'rename.cjs',
    `const Module = require('node:module');
    const { internalBinding, primordials } = require('internal/test/binding');
    const names = ['exports', 'require', 'module', 'process', 'internalBinding', 'primordials'];
    const modules = {};
    function load(id) {
      if (!/^(internal.test_runner.|test$)/.test(id)) return require(id);
      if (modules[id]) return modules[id].exports;
      const module = (modules[id] = { exports: {} });
      const source = internalBinding('builtins').natives[id].replace(${from}, ${JSON.stringify(to)});
      const run = require('node:vm').compileFunction(source, names, { filename: 'node:' + id });
      run(module.exports, load, module, process, internalBinding, primordials);
      return module.exports;
    }
    const { _load } = Module;
    Module._load = (id, ...rest) => (id === 'node:test' ? load('test') : _load(id, ...rest));`,
  );
  const script = `node --test --expose-internals --no-warnings --require ${path}`;
  project.write({ 'package.json': { scripts: { test: script } } });
};
const dropFromNode = (name) => renameInNode(new RegExp(`\\b${name}\\b`, 'g'), `${name}Renamed`);

/** Has jtr ask for a method under a name that Bun does not know. */
const renameInInspector = (name) => (project) => {
  const path = saveBeside(
    project,
    'rename.cjs',
    `const { stringify } = JSON;
    JSON.stringify = (value) => stringify(value).replace('"method":"${name}', '$&Renamed');`,
  );
  interpose(project, 'bun', `[ "$1" = test ] && shift && set -- test --preload='${path}' "$@"`);
};

const dropFromMocha = (name) => (project) =>
  alterPackages(project, ['mocha'], new RegExp(`\\b${name}\\b`, 'g'), `${name}Renamed`);
const freeze = (owner, key) => `Object.defineProperty(${owner}, '${key}', { writable: false });`;

/** By framework: [hook, what changes, the change, the check]. */
const CHANGES = {
  node: [
    ['testClass', "the resource's type", renameInNode(/super\('Test'\)/, "super('T')"), refuses()],
    ...['passed', 'skipped', 'isTodo', 'fn', 'filtered', 'reportedType'].map((field) => [
      'testFields',
      field,
      dropFromNode(field),
      (project) => {
        project.writeTests([TESTS[0], "describe('suite', () => {});"]);
        return refuses()(project);
      },
    ]),
    ...['createSubtest', 'run', 'postRun'].map((name) => [
      name,
      name,
      dropFromNode(name),
      refuses(),
    ]),
    ['fail', 'fail', renameInNode(/(?<=\.| {2})fail\(/g, 'failRenamed('), refuses()],
    ...['runHook', 'getReportDetails', 'diagnostic'].map((name) => [
      name,
      name,
      dropFromNode(name),
      updates,
    ]),
    ...['snapshotManager', 'cache', 'writeSnapshotFiles', 'snapshotFile'].map((name) => [
      'snapshots',
      name,
      dropFromNode(name),
      updatesOnlyWholeFiles,
    ]),
    [
      'snapshots',
      "cache, under Node's own filter",
      dropFromNode('cache'),
      refuses('-u', '--', '--test-name-pattern=one'),
    ],
    [
      'spawn',
      'ChildProcess.spawn',
      (project) => {
        const code = freeze("require('node:child_process').ChildProcess.prototype", 'spawn');
        const script = `node --test --require ${saveBeside(project, 'freeze.cjs', code)}`;
        project.write({ 'package.json': { scripts: { test: script } } });
      },
      passes('--coverage'),
    ],
  ],
  bun: [
    ['functions', 'getBasicBlocks', renameInInspector('Runtime.getBasic'), passes('--coverage')],
    [
      undefined,
      'the last line',
      (project) =>
        interpose(project, 'bun', `[ "$1" = test ] && exec > >(sed -u 's/^Ran /Did /') 2>&1`),
      async (project) => {
        const run = await pick(project, 'old', 'a.test.js:2');
        assert.match(errorsOf(run), /before this file had finished.*Did 1 test/s);
        assert.notEqual(run.code, 0);
        return run;
      },
    ],
    [
      'declarations',
      'a replaceable test function',
      preloadIn('bun', freeze("require('bun:test')", 'test')),
      async (project) => {
        project.write({
          'b.test.js': "test('twin', () => { throw 1; });\ntest('twin', () => {});",
        });
        const run = await pick(project, 'old', 'b.test.js:2');
        assert.deepEqual([statusesOf(run), run.code], [{ twin: 'passed' }, 0], run.stdout);
        return run;
      },
    ],
    [
      'snapshotFile',
      'the moment of opening',
      preloadIn(
        'bun',
        `import { expect } from 'bun:test';
        const matchers = Object.getPrototypeOf(expect(0));
        const { toMatchSnapshot } = matchers;
        matchers.toMatchSnapshot = function () {
          if (/a\\.test\\.js/.test(new Error().stack)) toMatchSnapshot.call(this);
        };`,
      ),
      updatesOnlyWholeFiles,
    ],
    [
      'snapshotFile',
      'a tested version',
      preloadIn('bun', "Object.defineProperty(process.versions, 'bun', { value: '2.0.0' });"),
      updatesOnlyWholeFiles,
    ],
    [
      'matchers',
      'toMatchSnapshot',
      preloadIn(
        'bun',
        `import { expect } from 'bun:test'; ${freeze('Object.getPrototypeOf(expect(0))', 'toMatchSnapshot')}`,
      ),
      refuses('-u', 'a.test.js:5'),
    ],
  ],
  deno: [
    ['test', 'Deno.test', preloadIn('deno', freeze('Deno', 'test')), refuses()],
    [
      'step',
      'step',
      preloadIn(
        'deno',
        `const { test } = Deno;
        Deno.test = (one) => test({ ...one, fn: (context) => one.fn(Object.freeze({ ...context })) });`,
      ),
      refuses(),
    ],
    [
      'snapshots',
      'a tested version',
      preloadIn('deno', "Object.defineProperty(Deno, 'version', { value: { deno: '3.0.0' } });"),
      updatesOnlyWholeFiles,
    ],
    ['exit', 'Deno.exit', preloadIn('deno', freeze('Deno', 'exit')), updates],
    [
      'snapshots',
      'Deno.writeTextFileSync',
      preloadIn('deno', freeze('Deno', 'writeTextFileSync')),
      updatesOnlyWholeFiles,
    ],
    [
      undefined,
      "the library's way to write",
      (project) => {
        const library = project
          .read('snapshot.js')
          .replace('Deno.writeTextFileSync', 'writeFileSync');
        project.write({ 'snapshot.js': `import { writeFileSync } from 'node:fs';${library}` });
      },
      updates,
    ],
  ],
  mocha: [
    [
      'mochaClass',
      'Mocha.Runner',
      (project) => alterPackages(project, ['mocha'], /\b(Mocha|exports)\.Runner\b/g, '$1.Renamed'),
      refuses('a.test.js:2'),
    ],
    ...[
      ['loading', 'loadFilesAsync'],
      ['files', 'isWorker'],
      ['reporter', '_reporter'],
      ['grep', '_grep'],
      ['grep', '_invert'],
    ].map(([hook, name]) => [hook, name, dropFromMocha(name), refuses('a.test.js:2')]),
    [
      'run',
      'run',
      (project) => alterPackages(project, ['mocha'], /(?<=(Mocha\.prototype|mocha)\.)run\b/g, 'go'),
      refuses('a.test.js:2'),
    ],
    [
      'spec',
      'options.spec',
      (project) =>
        alterPackages(
          project,
          ['mocha'],
          /(?<=this\.options = )options/g,
          '{ ...options, spec: 0 }',
        ),
      refuses('a.test.js:2'),
    ],
    [
      'declarations',
      'the event for a test',
      (project) => alterPackages(project, ['mocha'], /(?<=ADD_TEST: ["'])test/g, 'added'),
      refuses('a.test.js:2'),
    ],
    [
      'rootLists',
      '_onlyTests',
      dropFromMocha('_onlyTests'),
      async (project) => {
        await passes()(project);
        project.write({ 'b.test.js': "it('b', () => {}); throw new Error('broken');" });
        return refuses('.')(project);
      },
    ],
    ['abort', '_abort', dropFromMocha('_abort'), passes()],
  ],
};

const createFor = (framework) =>
  framework === 'mocha'
    ? createProject(
        {
          'package.json': { scripts: { test: 'mocha *.test.js' } },
          'a.test.js': "\nit('one', () => {});\nit('two', () => { throw new Error('ran'); });",
        },
        { toolkit: 'current' },
      )
    : createSnapshotProject(RUNTIMES[framework], TESTS);

const declaredFor = (framework) =>
  framework === 'deno'
    ? declareDenoHooks((name) => require(`../../reporters/shared/${name}`))
    : require(`../../reporters/${framework}/hooks.cjs`);

for (const [framework, changes] of Object.entries(CHANGES)) {
  describe(`the hooks into ${framework}`, sideBySide, () => {
    test('are each taken away below, and none is missed in the tested version', async () => {
      const covered = new Set(changes.map(([hook]) => hook).filter(Boolean));
      assert.deepEqual(covered, new Set(Object.keys(declaredFor(framework))));
      await using project = await createFor(framework);
      const { stdout } = await passes('-u', '--coverage')(project);
      assert.match(stdout, /took hold/);
      assert.doesNotMatch(stdout, /is missing/);
    });

    for (const [hook, subject, change, check] of changes) {
      test(`without ${subject}`, async () => {
        await using project = await createFor(framework);
        change(project);
        const notices = eventsOf(await check(project), 'notice').map(({ message }) => message);
        if (hook) assert.ok(notices.includes(`Hook ${hook} is missing.`), notices.join('\n'));
      });
    }
  });
}
