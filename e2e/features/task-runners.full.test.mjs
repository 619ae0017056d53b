import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { describe, test } from 'node:test';
import { createProject, sideBySide } from '../lib/project.mjs';
import { existing, expecting, resultsOf, stepsOf } from '../lib/scripted.mjs';
import { toolkitModules } from '../lib/tools.mjs';

const NEEDS = { dependsOn: ['^build', 'lint'] };
const TOOLS = {
  turbo: {
    script: 'turbo run test',
    files: { 'turbo.json': { tasks: { build: { outputs: ['built.js'] }, lint: {}, test: NEEDS } } },
  },
  nx: {
    script: 'nx run-many -t test',
    files: { 'nx.json': { targetDefaults: { test: NEEDS } } },
  },
};
const PACKAGES = ['app', 'web', 'lib'];

const dependent = (name) => ({
  [`${name}/package.json`]: {
    name,
    version: '1.0.0',
    scripts: { test: 'node --test', build: 'touch built', lint: 'eslint .' },
    dependencies: { lib: '*' },
  },
  [`${name}/a.test.js`]: expecting(name, "require('lib') === 2"),
});

async function createMonorepo(tool) {
  const root = { name: 'root', workspaces: PACKAGES };
  const lib = { name: 'lib', version: '1.0.0', main: 'built.js' };
  const project = await createProject(
    {
      'package.json': {
        ...root,
        packageManager: 'npm@11.0.0',
        scripts: { test: TOOLS[tool].script },
        devDependencies: { [tool]: '*' },
      },
      'package-lock.json': { name: 'root', lockfileVersion: 3, packages: { '': root } },
      'lib/package.json': { ...lib, scripts: { build: 'cp source.js built.js' } },
      'lib/source.js': 'module.exports = 2;',
      'lib/built.js': 'module.exports = 1;',
      ...dependent('app'),
      ...dependent('web'),
      ...TOOLS[tool].files,
    },
    { toolkit: 'tasks' },
  );
  symlinkSync('../lib', project.path('node_modules/lib'));
  // Neither tool may call home.
  Object.assign(project.env, {
    DO_NOT_TRACK: '1',
    TURBO_TELEMETRY_DISABLED: '1',
    TURBO_NO_UPDATE_NOTIFIER: '1',
    NX_NO_CLOUD: 'true',
  });
  return project;
}

describe('the builds before a test task', sideBySide, () => {
  for (const tool of Object.keys(TOOLS)) {
    test(`run through ${tool}, once for all packages`, async () => {
      await using project = await createMonorepo(tool);
      const stale = await project.jtr('run', '--json', '--no-prepare');
      assert.deepEqual(resultsOf(stale).sort(), ['app: failed', 'web: failed']);

      const run = await project.jtr('run', '--json');
      assert.deepEqual(resultsOf(run).sort(), ['app: passed', 'web: passed'], run.stdout);
      assert.equal(stepsOf(run).length, 1);
      assert.deepEqual(existing(project, 'app/built'), []);
    });

    test(`run for a task of another name that "test" gives to ${tool}`, async () => {
      await using project = await createMonorepo(tool);
      const root = JSON.parse(project.read('package.json'));
      const app = JSON.parse(project.read('app/package.json'));
      const all = tool === 'nx' ? 'nx run-many --targets=lint,test:lib' : 'turbo run lint test:lib';
      const tasks = { build: {}, lint: {}, 'test:lib': NEEDS };
      project.write({
        'package.json': { ...root, scripts: { test: 'npm run test:ci', 'test:ci': all } },
        'app/package.json': { ...app, scripts: { 'test:lib': 'touch made && node --test' } },
        [`${tool}.json`]: tool === 'nx' ? { targetDefaults: tasks } : { tasks },
      });
      const run = await project.jtr('run', '--json', 'app');
      assert.deepEqual(
        [resultsOf(run), existing(project, 'app/made')],
        [['app: passed'], ['app/made']],
      );
    });

    test(`end the run when they fail under ${tool}`, async () => {
      await using project = await createMonorepo(tool);
      project.write({
        'lib/package.json': { name: 'lib', scripts: { build: 'echo no compiler && exit 3' } },
      });
      const run = await project.jtr('run', '--json', 'app/a.test.js');
      assert.deepEqual([run.code, resultsOf(run)], [1, []]);
      assert.match(run.stdout, /no compiler/);
    });
  }
});

const FILTERED = {
  turbo: (name) => `turbo run test --filter=${name}`,
  nx: (name) => `nx run ${name}:test`,
};

async function underScript(tool, script, files) {
  const project = await createMonorepo(tool);
  const manifest = JSON.parse(project.read('package.json'));
  project.write({
    'package.json': { ...manifest, scripts: { test: script } },
    'v.sh': 'export V=1',
    ...files,
  });
  return project;
}

describe('a task runner in a script that needs its shell', sideBySide, () => {
  for (const tool of Object.keys(TOOLS)) {
    test(`gives the variables of a sourced file to the tests and builds of ${tool}`, async () => {
      await using project = await underScript(tool, `. ./v.sh && ${TOOLS[tool].script}`, {
        'lib/package.json': {
          name: 'lib',
          main: 'built.js',
          scripts: { build: 'echo "module.exports = $V + 1" > built.js' },
        },
        'turbo.json': { globalEnv: ['V'], tasks: { build: {}, lint: {}, test: NEEDS } },
        'web/a.test.js': expecting('web', 'process.env.V === undefined'),
      });
      const run = await project.jtr('run', '--json');
      assert.deepEqual([run.code, ...resultsOf(run).sort()], [1, 'app: passed', 'web: failed']);
    });

    test(`runs a step between two calls of ${tool}`, async () => {
      const made = "require('node:fs').existsSync('../made')";
      const script = `${FILTERED[tool]('app')} && touch made && ${FILTERED[tool]('web')}`;
      await using project = await underScript(tool, script, {
        'app/a.test.js': expecting('app', `!${made}`),
        'web/a.test.js': expecting('web', made),
      });
      const run = await project.jtr('run', '--json');
      assert.deepEqual([run.code, ...resultsOf(run)], [0, 'app: passed', 'web: passed']);
    });

    test(`runs the tests that those chosen for ${tool} depend on`, async () => {
      const tasks = { test: { dependsOn: ['^test'] } };
      await using project = await underScript(tool, `. ./v.sh && ${FILTERED[tool]('app')}`, {
        [`${tool}.json`]: tool === 'nx' ? { targetDefaults: tasks } : { tasks },
        'lib/package.json': { name: 'lib', main: 'source.js', scripts: { test: 'node --test' } },
        'lib/a.test.js': expecting('lib', 'process.env.V === undefined'),
      });
      assert.ok(resultsOf(await project.jtr('run', '--json')).includes('lib: failed'));
    });
  }

  test("gives a program's variables to a project that has only a config", async () => {
    await using project = await underScript('nx', 'node run.js', {
      'run.js': "require('node:child_process').execSync('V=1 nx run-many -t test -p own');",
      'own/project.json': { name: 'own' },
      'own/jest.config.js': 'module.exports = {};',
      'own/a.test.js': "test('own', () => expect(process.env.V).toBeUndefined());",
    });
    symlinkSync(await toolkitModules('current'), project.path('own/node_modules'));
    assert.deepEqual(resultsOf(await project.jtr('run', '--json')), ['own: failed']);
  });

  test("gives them to a target of Nx's own", async () => {
    await using project = await underScript('nx', '. ./v.sh && nx run-many -t test:own', {
      'own/project.json': {
        name: 'own',
        targets: { 'test:own': { command: 'node --test', options: { cwd: 'own' } } },
      },
      'own/a.test.js': expecting('own', 'process.env.V === undefined'),
    });
    assert.deepEqual(resultsOf(await project.jtr('run', '--json')), ['own: failed']);
  });
});

describe('a task that jtr does not start itself', sideBySide, () => {
  const failing = 'node -e "throw `it is broken`"';
  const app = {
    'app/package.json': { name: 'app', scripts: { test: 'node --test', e2e: failing } },
  };
  const CASES = [
    ['turbo', 'turbo run e2e test', { ...app, 'turbo.json': { tasks: { e2e: {}, test: {} } } }],
    ['nx', '. ./v.sh && nx run-many -t test,e2e -p app', app],
    [
      'nx',
      'nx run-many -t test',
      {
        'own/project.json': { name: 'own', targets: { test: { command: failing } } },
        'own/a.js': '',
      },
    ],
    [
      'turbo',
      'npm run all',
      { 'turbo.json': { tasks: { '//#test:root': {}, test: { dependsOn: ['//#test:root'] } } } },
    ],
  ];
  for (const [tool, script, files] of CASES) {
    test(`fails a whole run of \`${script}\``, async () => {
      await using project = await underScript(tool, script, files);
      const root = JSON.parse(project.read('package.json'));
      Object.assign(root.scripts, { all: 'turbo run test', 'test:root': failing });
      project.write({ 'package.json': root });
      const run = await project.jtr('run');
      assert.match(run.stdout + run.stderr, /it is broken/);
      assert.equal(run.code, 1);
    });
  }

  test('that only describes the tests is a step', async () => {
    await using project = await underScript(
      'turbo',
      'turbo run test --dry=json > plan && turbo run test',
      {},
    );
    assert.equal(resultsOf(await project.jtr('run', '--json')).length, 2);
    assert.match(project.read('plan'), /app#test/);
  });
});

test('a part of the tests does not become the cached result of a task behind a program', async () => {
  await using project = await createMonorepo('turbo');
  const manifest = JSON.parse(project.read('package.json'));
  project.write({
    'package.json': { ...manifest, scripts: { test: 'node run.js' } },
    'turbo.json': { envMode: 'loose', tasks: { test: {} } },
    'run.js': "require('node:child_process').execSync('turbo run test', { stdio: 'inherit' });",
    'app/a.test.js': expecting('app', 'true'),
  });
  await project.jtr('run', '-t', 'app');
  const run = await project.shell('npm test');
  assert.match(run.stdout, /web:test: .*fail 1/);
  assert.equal(run.code, 1);
});
