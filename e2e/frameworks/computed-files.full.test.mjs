// Where a config computes its files, the default that jtr predicts must not run.
import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { describe, test } from 'node:test';
import { statusesOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';
import { startWatch } from '../lib/watch.mjs';

// jtr does not evaluate `Buffer`.
const hidden = (value) =>
  `JSON.parse(Buffer.from('${Buffer.from(JSON.stringify(value)).toString('hex')}', 'hex'))`;
const FILES = hidden(['checks/*.js']);
const MOCHA = {
  script: 'mocha',
  config: { '.mocharc.js': `module.exports = { spec: ${FILES} };` },
};

const FRAMEWORKS = {
  Mocha: MOCHA,
  'Mocha 10': { ...MOCHA, toolkit: 'previous' },
  'Mocha in parallel': { ...MOCHA, script: 'mocha --parallel' },
  Jasmine: {
    script: 'jasmine',
    toolkit: 'jasmine-ava',
    config: {
      'spec/support/jasmine.js': `module.exports = { spec_files: ['checks/*.js', 'test/*.js', ...${hidden(['!test/*.js'])}] };`,
    },
  },
  AVA: {
    script: 'ava',
    toolkit: 'jasmine-ava',
    head: "const it = require('ava').default;",
    config: {
      'ava.config.mjs': `export default { files: ${FILES}, failWithoutAssertions: false };`,
    },
  },
  Jest: {
    script: 'jest',
    config: { 'jest.config.js': `module.exports = { testMatch: ${hidden(['**/checks/*.js'])} };` },
  },
  Vitest: {
    script: 'vitest run --globals',
    config: { 'vitest.config.mjs': `export default { test: { include: ${FILES} } };` },
  },
};

function projectFor({ script, config, toolkit = 'current', head = '' }) {
  const logging = (title) => `${head} require('../source.js');
it('${title}', () => { require('node:fs').appendFileSync('log', '${title}\\n'); });`;
  return createProject(
    {
      'package.json': { scripts: { test: script } },
      '.gitignore': 'log\n',
      ...config,
      'source.js': 'exports.n = 1;',
      'checks/x.js': logging('x'),
      'checks/y.js': logging('y'),
      'test/live.test.js': logging('live'),
    },
    { toolkit },
  );
}

function takeLog(project) {
  const titles = existsSync(project.path('log')) ? project.read('log').trim().split('\n') : [];
  rmSync(project.path('log'), { force: true });
  return titles.sort();
}

describe('a computed list of files', sideBySide, () => {
  for (const [name, framework] of Object.entries(FRAMEWORKS)) {
    test(`decides a run and its shards in ${name}`, async () => {
      await using project = await projectFor(framework);
      assert.equal((await project.shell('npm test')).code, 0);
      assert.deepEqual(takeLog(project), ['x', 'y']);
      for (const shard of ['1/2', '2/2']) {
        const env = { JTR_CACHE_DIR: `${project.home}/cache-${shard[0]}` };
        const run = await project.jtr('run', '--shard', shard, { env });
        assert.equal(run.code, 0, run.stdout + run.stderr);
      }
      assert.deepEqual(takeLog(project), ['x', 'y']);
      for (const args of [[], ['--coverage'], ['--related', 'source.js']]) {
        const run = await project.jtr('run', ...args);
        assert.deepEqual([run.code, takeLog(project)], [0, ['x', 'y']], args + run.stdout);
      }
      await project.jtr('run', 'test');
      assert.deepEqual(takeLog(project), []);
    });

    test(`decides the runs of a watch in ${name}`, async () => {
      await using project = await projectFor(framework);
      await using watch = startWatch(project, ['--all']);
      assert.deepEqual((await watch.nextRun()).statuses, { x: 'passed', y: 'passed' });
      project.write({ 'source.js': 'exports.n = 2;' });
      assert.deepEqual((await watch.nextRun()).statuses, { x: 'passed', y: 'passed' });
      assert.deepEqual(takeLog(project), ['x', 'x', 'y', 'y']);
    });
  }

  test("leaves Mocha a file that is named, and keeps the config's out of a printed command", async () => {
    await using project = await projectFor(MOCHA);
    const named = await project.jtr('run', '--json', 'test/live.test.js');
    assert.deepEqual([statusesOf(named), takeLog(project)], [{ live: 'passed' }, ['live']]);
    await project.shell((await project.jtr('run', '--dry-run', 'test/live.test.js')).stdout);
    assert.deepEqual(takeLog(project), ['live']);
  });

  for (const toolkit of ['current', 'previous']) {
    test(`that is empty leaves Mocha its default folder, with ${toolkit}`, async () => {
      const spec = `${hidden(false)} ? ['checks/*.js'] : []`;
      const config = { '.mocharc.js': `module.exports = { spec: ${spec} };` };
      await using project = await projectFor({ ...MOCHA, config, toolkit });
      await project.shell('npm test');
      assert.deepEqual(takeLog(project), ['live']);
      assert.deepEqual([(await project.jtr('run')).code, takeLog(project)], [0, ['live']]);
    });
  }
});
