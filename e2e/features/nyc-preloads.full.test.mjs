// The modules that nyc loads before the tests are there in every run, as under `npm test`.
import assert from 'node:assert/strict';
import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { statusesOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';
import { toolkitModules } from '../lib/tools.mjs';
import { startWatch } from '../lib/watch.mjs';

const SETUP = 'globalThis.loads = (globalThis.loads ?? 0) + 1;';
const REQUIRE = { require: ['./setup.js'] };

const projectWith = (script, { nyc, ...files } = {}, { head = '', toolkit = 'nyc' } = {}) =>
  createProject(
    {
      'package.json': { scripts: { test: script }, nyc, ava: { failWithoutAssertions: false } },
      'setup.js': SETUP,
      'test/a.js': `${head}
it('a', () => { require('node:assert').equal(globalThis.loads, 1); });`,
      ...files,
    },
    { toolkit },
  );

async function assertPasses(project, ...args) {
  const run = await project.jtr('run', '--json', ...args);
  assert.deepEqual([run.code, statusesOf(run)], [0, { a: 'passed' }], run.stdout);
}

describe("nyc's require", sideBySide, () => {
  for (const [command, head, toolkit] of [
    ['mocha'],
    ['jasmine test/*.js', '', 'jasmine-ava'],
    ['ava', "const it = require('ava').default;", 'jasmine-ava'],
    ['node --test', "const { it } = require('node:test');"],
  ]) {
    test(`loads once for ${command}, in runs and in a watch`, async () => {
      const script = `nyc --require ./setup.js ${command}`;
      await using project = await projectWith(script, {}, { head, toolkit });
      for (const args of [[], ['test/a.js:2'], ['--coverage']])
        await assertPasses(project, ...args);
      assert.ok(!existsSync(project.path('coverage')) && !existsSync(project.path('.nyc_output')));
      const printed = await project.jtr('run', '--dry-run', 'test/a.js');
      assert.equal((await project.shell(printed.stdout)).code, 0, printed.stdout);
      assert.equal((await project.shell('npm test')).code, 0);

      await using watch = startWatch(project, ['--all']);
      assert.deepEqual((await watch.nextRun()).statuses, { a: 'passed' });
      project.write({ 'setup.js': '' });
      assert.deepEqual((await watch.nextRun()).statuses, { a: 'failed' });
    });
  }

  for (const [name, files, script = 'nyc mocha'] of [
    ['-i', {}, 'nyc -i ./setup.js --all --check-coverage --lines 101 mocha'],
    ['a script around another', {}, 'nyc -i ./setup.js sh -c mocha'],
    ['a script in the real shell', { nyc: REQUIRE }, 'timeout 600 nyc mocha'],
    ['package.json', { nyc: { require: './setup.js' } }],
    ['.nycrc', { '.nycrc': JSON.stringify(REQUIRE) }],
    ['.nycrc.yml', { '.nycrc.yml': 'all: true\nrequire:\n  - ./setup.js\n' }],
    ['nyc.config.mjs', { 'nyc.config.mjs': `export default ${JSON.stringify(REQUIRE)};` }],
    [
      'a computed config',
      {
        'nyc.config.js': 'module.exports = JSON.parse(Buffer.from(\'{"require":"./setup.js"}\'));',
      },
    ],
    ['--nycrc-path', { 'etc/n.json': REQUIRE }, 'nyc --nycrc-path etc/n.json mocha'],
    [
      'a package that is extended',
      {
        nyc: { extends: 'base.json' },
        'base.json': { extends: 'shared' },
        'node_modules/shared/index.js': `module.exports = ${JSON.stringify(REQUIRE)};`,
      },
    ],
  ]) {
    test(`is taken from ${name}`, async () => {
      await using project = await projectWith(script, files);
      await assertPasses(project);
    });
  }

  for (const command of ['jest', 'vitest run --globals']) {
    test(`sets the variables of ${command}`, async () => {
      const files = {
        'setup.js': "process.env.READY = 'yes';",
        'a.test.js': "it('a', () => expect(process.env.READY).toBe('yes'));",
      };
      const script = `nyc -i ./setup.js ${command}`;
      await using project = await projectWith(script, files, { toolkit: 'current' });
      symlinkSync(join(await toolkitModules('nyc'), 'nyc'), project.path('node_modules/nyc'));
      await assertPasses(project);
    });
  }

  test('reuses no pass from before or after it is set', async () => {
    await using project = await projectWith('nyc mocha', { '.nycrc': JSON.stringify(REQUIRE) });
    await assertPasses(project, '--cached');
    project.write({ '.nycrc': '{}' });
    assert.equal((await project.jtr('run', '--cached')).code, 1);
    project.write({ 'test/a.js': "it('a', () => { if (globalThis.loads) throw new Error(); });" });
    await assertPasses(project, '--cached');
    project.write({ '.nycrc': JSON.stringify(REQUIRE) });
    assert.equal((await project.jtr('run', '--cached')).code, 1);
  });

  for (const [name, files] of [
    ['.nycrc.yml', { '.nycrc.yml': 'exclude:\n  - test\n' }],
    [
      'a package that is extended',
      {
        nyc: { extends: 'shared', require: [] },
        'node_modules/shared/index.js': `const { defaults } = require('@istanbuljs/schema');
module.exports = { parserPlugins: defaults.nyc.parserPlugins.concat('typescript') };`,
      },
    ],
  ]) {
    test(`is absent from ${name}, so the framework starts without nyc`, async () => {
      const check = "it('a', () => { if (process.env.NYC_CONFIG) throw new Error(); });";
      await using project = await projectWith('nyc mocha', { ...files, 'test/a.js': check });
      await assertPasses(project);
    });
  }
});
