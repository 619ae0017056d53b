// A test file that imports another, in the frameworks whose files share their modules.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { eventsOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';

const SHARED = "describe('suite', () => {\n  it('shared', () => { throw new Error('no'); });\n});";

function create(toolkit, script, type, files) {
  const importing = (name) => (type === 'module' ? `import '${name}';` : `require('${name}');`);
  const manifest = { type, scripts: { test: `${script} t/*.js` } };
  return createProject({ 'package.json': manifest, ...files(importing) }, { toolkit });
}

async function verdicts(project, ...targets) {
  const run = await project.jtr('run', '--json', ...targets);
  assert.deepEqual(eventsOf(run, 'error'), []);
  return eventsOf(run, 'result')
    .map(({ status, titles }) => `${status} ${titles.at(-1)}`)
    .sort();
}

describe('tests that several files import', sideBySide, () => {
  for (const [script, from, runtimes] of [
    ['bun test', 'bun:test', ['bun']],
    ['node --test --test-isolation=none', 'node:test'],
    ['vitest run --no-isolate --maxWorkers=1', 'vitest'],
  ]) {
    test(`pass under ${script}`, async () => {
      const file = (title, more = '') =>
        `import { test } from '${from}'; ${more} test('${title}', () => {});`;
      const files = {
        'package.json': { type: 'module', scripts: { test: script } },
        'a.test.js': file('first', "import './b.test.js';"),
        'b.test.js': file('shared'),
        'c.test.js': file('last', "import './b.test.js';"),
      };
      await using project = await createProject(files, { toolkit: 'current', runtimes });
      assert.deepEqual(
        [...new Set(await verdicts(project))],
        ['passed first', 'passed last', 'passed shared'],
      );
    });
  }

  for (const [toolkit, script] of [
    ['current', 'mocha'],
    ['jasmine-ava', 'jasmine'],
  ]) {
    for (const type of ['commonjs', 'module']) {
      test(`run once under ${script} (${type}), also if a set-up file imports them`, async () => {
        await using project = await create(toolkit, script, type, (importing) => ({
          't/a.js': `${importing('./b.js')}\nbeforeEach(() => {});\nit('first', () => {});`,
          't/b.js': SHARED,
          't/c.js': `${importing('./b.js')}\nit('last', () => {});`,
        }));
        assert.deepEqual(await verdicts(project), ['failed shared', 'passed first', 'passed last']);
        assert.deepEqual(await verdicts(project, 't/b.js:2'), ['failed shared']);
      });
    }

    test(`are not lost in silence under ${script}`, async () => {
      await using project = await create(toolkit, script, 'commonjs', (importing) => ({
        'shared.js': SHARED,
        't/a.js': `${importing('../shared.js')}\nbeforeEach(() => {});`,
        't/b.js': importing('../shared.js'),
        't/c.js': importing('../shared.js'),
      }));
      assert.equal((await project.jtr('run', 't/b.js', 't/c.js')).code, 1);
      project.write({
        't/a.js': "require('./b.js');\nthrow new Error('broken');\nbeforeEach(() => {});",
        't/b.js': SHARED,
      });
      assert.equal((await project.jtr('run', 't/b.js')).code, 1);
    });
  }
});
