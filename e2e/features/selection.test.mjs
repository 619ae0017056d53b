// Exactly the picked tests run, and are reported.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { eventsOf, statusesOf } from '../lib/output.mjs';
import { sideBySide } from '../lib/project.mjs';
import { createRunProject, errorsOf, newest, variants, variantsOf } from '../lib/running.mjs';

const FILES = {
  'names.txt': 'ada,lin',
  'a.test.js': `
describe('read', () => { it('opens (a+b)', () => ran('read')); });
describe('write', () => {
  beforeAll(() => ran('hook'));
  it('opens (a+b)', () => ran('write'));
});
it('twin', () => ran('twin1'));
it('twin', () => ran('twin2'));
it('TWIN', () => ran('upper'));
for (const name of fs.readFileSync('names.txt', 'utf8').split(','))
  it(name, () => ran(name));`,
  '[b]/b.test.js': `
it('twin', () => ran('b'));
new Function('it', 'ran', "it('hidden', () => ran('hidden'))")(it, ran);`,
  'b/b.test.js': "\nit('decoy', () => ran('decoy'));",
};

const SUBTESTS = {
  'a.test.js': `
it('routes', async (t) => {
  await t.test('GET', () => ran('get'));
  await t.test('POST', async (inner) => {
    await inner.test('empty', () => ran('empty'));
    await inner.test('full', () => ran('full'));
  });
});
it('other', () => ran('other'));`,
};

const idsOf = (run) =>
  eventsOf(run, 'result')
    .map(({ id }) => id)
    .sort();

describe('selection', sideBySide, () => {
  for (const variant of variants) {
    test(`lines, ids and patterns (${variant.name})`, async () => {
      await using project = await createRunProject(variant, FILES);
      const lines = await project.jtr(
        'run',
        '--json',
        'a.test.js:2',
        'a.test.js:8',
        'a.test.js:11',
        '[b]',
      );
      assert.deepEqual(project.takeRan(), ['ada', 'b', 'hidden', 'lin', 'read', 'twin2']);
      assert.equal(idsOf(lines).length, 6);
      assert.deepEqual([lines.code, eventsOf(lines, 'notice')], [0, []]);

      const found = idsOf(lines).filter((id) => /lin|hidden/.test(id));
      const byId = await project.jtr('run', '--json', ...found.flatMap((id) => ['--id', id]));
      assert.deepEqual([idsOf(byId), project.takeRan()], [found, ['hidden', 'lin']]);

      const named = await project.jtr(
        'run',
        '--json',
        'a.test.js',
        '-t',
        'write > opens|^TWIN|ada',
      );
      assert.deepEqual(project.takeRan(), ['ada', 'hook', 'upper', 'write']);
      assert.equal(idsOf(named).length, 3);
    });

    test(`a dry run's lines work without jtr (${variant.name})`, async () => {
      await using project = await createRunProject(variant, FILES);
      const shown = await project.jtr('run', '--dry-run', 'a.test.js:2', '[b]');
      assert.deepEqual(project.takeRan(), []);
      assert.equal((await project.shell(shown.stdout)).code, 0, shown.stdout);
      const extra = variant.framework === 'node' && variant.node === 20 ? ['write'] : [];
      const bodies = project.takeRan().filter((label) => label !== 'hook');
      assert.deepEqual(bodies, ['b', 'hidden', 'read', ...extra]);
    });
  }

  for (const variant of newest) {
    test(`a pattern finds an unlisted test, or is an error (${variant.name})`, async () => {
      await using project = await createRunProject(variant, FILES);
      const hidden = await project.jtr('run', '--json', '[b]', '-t', 'hidden');
      assert.deepEqual(statusesOf(hidden), { hidden: 'passed' });
      const none = await project.jtr('run', '--json', '[b]', '-t', 'absent');
      assert.match(errorsOf(none), /No test's name matches "absent"/);
      assert.deepEqual([none.code, project.takeRan()], [2, ['hidden']]);
    });
  }

  for (const variant of newest.filter(({ framework }) => framework !== 'jest')) {
    test(`faults beside the pick do not fail the run (${variant.name})`, async () => {
      const fault = variant.framework === 'node' ? "throw new Error('broken');" : '';
      await using project = await createRunProject(variant, {
        'a.test.js': `
it('parse', () => ran('namesake'));
describe('parse', () => { it('t', () => ran('picked')); });
describe('faulty', () => { ${fault} });`,
      });
      const run = await project.jtr('run', '--json', 'a.test.js:3');
      assert.deepEqual([project.takeRan(), errorsOf(run), run.code], [['picked'], '', 0]);
    });
  }

  for (const variant of variantsOf('node')) {
    test(`a line picks a test whose suite is listed under a wrong title (${variant.name})`, async () => {
      await using project = await createRunProject(variant, {
        'a.test.js': `
const suite = { title: 'listed' };
new Function('suite', "suite.title = 'real'")(suite);
describe(suite.title, () => {
  it('t', () => ran('picked'));
});`,
      });
      const run = await project.jtr('run', '--json', 'a.test.js:5');
      assert.deepEqual([project.takeRan(), run.code], [['picked'], 0]);
    });

    test(`a subtest runs inside its parents, alone (${variant.name})`, async () => {
      await using project = await createRunProject(variant, SUBTESTS);
      for (const pick of [['a.test.js:5'], ['-t', 'empty']]) {
        const run = await project.jtr('run', '--json', ...pick);
        assert.deepEqual(statusesOf(run), { 'routes > POST > empty': 'passed' });
        assert.deepEqual([project.takeRan(), eventsOf(run, 'notice')], [['empty'], []]);
      }
    });
  }
});
