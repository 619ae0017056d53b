// How files get their framework and launch: `jtr explain`, jtr.json, wrappers and Node versions.
import assert from 'node:assert/strict';
import { chmodSync, existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, test } from 'node:test';
import { createProject, sideBySide } from '../lib/project.mjs';
import { repository, runtimePath } from '../lib/tools.mjs';

const scripts = (test) => JSON.stringify({ scripts: { test } });
const nodeTest = (body) => `require('node:test').test('checks', () => { ${body} });`;
const mustEqual = (actual, expected) =>
  nodeTest(`require('node:assert').equal(${actual}, '${expected}');`);

async function assertPasses(project, count, options = {}) {
  const run = await project.jtr('run', '--json', options);
  assert.equal(run.lines.at(-1).passed, count, run.stdout + run.stderr);
  assert.equal(run.code, 0);
}

test('a file with the describe of another framework belongs to that of its tests', async () => {
  const suite = (imports) =>
    `import { describe } from 'node:test';\n${imports}\ndescribe('a', () => { it('b', () => {}); });`;
  await using project = await createProject({
    'package.json': scripts('vitest --globals'),
    'global.test.js': suite(''),
    'imported.test.js': suite("import { it } from 'vitest';"),
    'own.test.js': suite("import { it } from 'node:test';"),
  });
  for (const [name, framework] of Object.entries({
    global: 'vitest',
    imported: 'vitest',
    own: 'node',
  })) {
    const { lines } = await project.jtr('explain', '--json', `${name}.test.js`);
    assert.equal(lines[0].framework, framework, name);
  }
});

describe('jtr explain', sideBySide, () => {
  const files = {
    'package.json': scripts('dotenv -- cross-env TZ=UTC jest -c unit.json --watch'),
    'unit.json': '{ "testMatch": ["**/*.unit.js"], "testPathIgnorePatterns": ["/old/"] }',
    '.env': 'TOKEN=hunter2',
    'a.unit.js': "test('zone', () => expect(process.env.TZ).toBe('UTC'));",
    'old/a.unit.js': '',
  };

  test('names each source, hides env files’ values, and gives a working command', async () => {
    await using project = await createProject(files, { toolkit: 'current' });
    const text = await project.jtr('explain', 'a.unit.js');
    assert.match(text.stdout, /^a\.unit\.js is a test of Jest\n/);
    assert.match(text.stdout, /pattern +\*\*\/\*\.unit\.js +← testMatch in unit\.json/);
    assert.match(text.stdout, /env +TOKEN +← \.env/);
    const json = await project.jtr('explain', 'a.unit.js', '--json');
    assert.doesNotMatch(text.stdout + text.stderr + json.stdout + json.stderr, /hunter2/);
    const [{ framework, config, cwd, env, origins, command }] = json.lines;
    const script = 'the script "test" in package.json';
    assert.deepEqual([framework, config, cwd, origins.config], ['jest', 'unit.json', '.', script]);
    assert.deepEqual(env, [
      { name: 'TOKEN', origin: '.env' },
      { name: 'TZ', value: 'UTC', origin: script },
    ]);
    assert.match((await project.shell(command)).stderr, /Tests: +1 passed/);
  });

  test('says why a file is not a test, and refuses what is no file', async () => {
    await using project = await createProject(files);
    const { code, lines } = await project.jtr('explain', 'old/a.unit.js', '--json');
    assert.deepEqual([code, lines[0].isTest], [0, false]);
    assert.match(lines[0].reason, /excluded by \/old\/ \(testPathIgnorePatterns in unit\.json\)/);
    for (const args of [[], ['old'], ['gone.js']])
      assert.equal((await project.jtr('explain', ...args)).code, 2);
  });
});

describe('jtr.json', sideBySide, () => {
  test('runs a command of the user’s, with variables and extra test functions', async () => {
    await using project = await createProject({
      'jtr.json': JSON.stringify({
        command: './run.sh',
        env: { A: 'from settings' },
        testFunctions: ['scenario'],
      }),
      'run.sh': '#!/bin/sh\nA="$A and script" exec node --require ./globals.js "$@"\n',
      'globals.js': "globalThis.scenario = require('node:test');",
      'a.test.js': `${mustEqual('process.env.A', 'from settings and script')}
        scenario('extra', () => {});`,
    });
    chmodSync(project.path('run.sh'), 0o755);
    const [{ tests }] = (await project.jtr('list', '--json')).lines;
    assert.deepEqual(
      tests.map(({ title }) => title),
      ['checks', 'extra'],
    );
    await assertPasses(project, 2);
  });

  test('reports mistakes at their place, and runs nothing when broken', async () => {
    await using project = await createProject({
      'jtr.json': '{\n  "exclud": []\n}',
      'a.test.js': nodeTest(''),
    });
    const listed = await project.jtr('list');
    assert.match(listed.stderr, /jtr\.json:2:3.*did you mean "exclude"/);
    assert.equal(listed.code, 0);
    project.write({ 'jtr.json': '{\n  "env" {}\n}' });
    const run = await project.jtr('run');
    assert.match(run.stdout + run.stderr, /jtr\.json:2:9/);
    assert.equal(run.code, 2);
  });

  test('accepts every key and framework of its schema', async () => {
    const schema = JSON.parse(readFileSync(join(repository, 'docs/jtr.schema.json'), 'utf8'));
    const { settings, framework } = schema.definitions;
    const examples = Object.entries(settings.properties).map(([key, { examples }]) => ({
      files: 'other',
      [key]: examples[0],
    }));
    await using project = await createProject({
      'jtr.json': JSON.stringify({
        overrides: [...examples, { files: 'other', disable: framework.enum }],
      }),
      'a.test.js': nodeTest(''),
    });
    const { code, stderr } = await project.jtr('list');
    assert.deepEqual({ code, stderr }, { code: 0, stderr: '' });
  });
});

describe('launching', sideBySide, () => {
  test('uses the Node that .nvmrc pins, also for child processes', async () => {
    const child = "require('node:child_process').execSync('node -v').toString().slice(0, 3)";
    await using project = await createProject({
      '.nvmrc': '20\n',
      'a.test.js': mustEqual(`process.version.slice(0, 3) + ${child}`, 'v20v20'),
    });
    const node = join(project.home, 'nvm/versions/node/v20.20.0/bin/node');
    mkdirSync(dirname(node), { recursive: true });
    symlinkSync(await runtimePath('node20'), node);
    await assertPasses(project, 1, { env: { NVM_DIR: join(project.home, 'nvm') } });
  });

  test('goes through a wrapper that makes Jest’s config', async () => {
    await using project = await createProject(
      {
        'package.json': scripts('react-scripts test'),
        // The real one brings over a thousand packages. This starts Jest in the same way.
        'node_modules/react-scripts/package.json': '{ "bin": { "react-scripts": "cli.js" } }',
        'node_modules/react-scripts/cli.js': `
          const [command, ...args] = process.argv.slice(2);
          if (command !== 'test' || !args.includes('--watchAll=false')) process.exit(3);
          const config = { rootDir: process.cwd(), roots: ['src'], globals: { WRAPPED: true } };
          require('jest').run([...args, '--config', JSON.stringify(config)]);`,
        'src/a.test.js': "test('is wrapped', () => expect(WRAPPED).toBe(true));",
        'outside.test.js': "test('is not run', () => {});",
      },
      { toolkit: 'current' },
    );
    await assertPasses(project, 1);
  });

  test('listing 200 packages starts no process and runs no config', async () => {
    const files = { 'package.json': '{ "workspaces": ["p/*"] }' };
    const trap = `require('node:fs').writeFileSync(process.env.TRAP, '');`;
    for (let index = 0; index < 200; index++) {
      const isJest = index % 2 === 0;
      files[`p/${index}/package.json`] = scripts(isJest ? 'jest' : 'vitest run');
      files[`p/${index}/${isJest ? 'jest' : 'vitest'}.config.js`] = `${trap} module.exports = {};`;
      files[`p/${index}/a.test.js`] = `${trap} it('works', () => {});`;
    }
    await using project = await createProject(files);
    const bin = join(project.home, 'traps');
    for (const name of ['node', 'npm', 'npx', 'git', 'sh']) {
      project.write({ [`../traps/${name}`]: '#!/bin/sh\n: > "$TRAP"\n' });
      chmodSync(join(bin, name), 0o755);
    }
    const env = { PATH: bin, TRAP: join(project.home, 'sprung') };
    const { lines } = await project.jtr('list', '--json', { env });
    assert.equal(lines.filter(({ framework }) => framework === 'jest').length, 100);
    assert.equal(lines.filter(({ framework }) => framework === 'vitest').length, 100);
    assert.ok(!existsSync(env.TRAP));
  });
});
