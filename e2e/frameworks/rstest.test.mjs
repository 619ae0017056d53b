import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { testCommonFaults } from '../lib/faults.mjs';
import { eventsOf, statusesOf } from '../lib/output.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';

const header =
  "import { beforeAll, describe, expect, test } from '@rstest/core'; function equal(a, b) { try { expect(a).toEqual(b); } catch (error) { Error.captureStackTrace(error, equal); throw error; } }";
const withConfig = (source) => ({
  'package.json': {},
  'rstest.config.mjs': `export default ${source};`,
});

describe('Rstest', sideBySide, () => {
  const files = withConfig('{ testTimeout: 60000 }');
  testCommonFaults({ header, files, retry: ['--retry=1'], afterExit: 'passed' });

  test('gives one result for each project, and keeps a reporter that writes a file', async () => {
    const config = `{
      reporters: ['verbose', ['junit', { outputPath: 'out.xml' }]],
      projects: [{ name: 'a', env: { IS_FINE: 'yes' } }, { name: 'b', pool: 'threads' }],
    }`;
    const source = `${header}\ntest('one', () => equal(process.env.IS_FINE, 'yes'));\ntest.todo('two');`;
    await using project = await createProject(
      { ...withConfig(config), 'a.test.js': source },
      { toolkit: 'current' },
    );
    const run = await project.jtr('run', '--json', '--', '--reporter', 'dot');
    const verdicts = eventsOf(run, 'result').map(({ project, status }) => `${project} ${status}`);
    assert.deepEqual(verdicts.sort(), ['a passed', 'a todo', 'b failed', 'b todo']);
    assert.match(project.read('out.xml'), /name="one"/);
    assert.doesNotMatch(run.stdout, /Rstest v|"text":"\\n"/);
  });

  test('updates only the snapshots of the picked test', async () => {
    const source = (value) =>
      [
        header,
        ...['one', 'two'].map(
          (title) => `test('${title}', () => expect('${value} ${title}').toMatchSnapshot());`,
        ),
      ].join('\n');
    await using project = await createProject(
      { ...files, 'a.test.js': source('old') },
      { toolkit: 'current' },
    );
    await project.jtr('run');
    project.write({ 'a.test.js': source('new') });
    assert.deepEqual(statusesOf(await project.jtr('run', '--json', '-u', 'a.test.js:2')), {
      one: 'passed',
    });
    assert.match(project.read('__snapshots__/a.test.js.snap'), /new one[\s\S]*old two/);
  });
});
