// The record of verdicts, as a client sees it. verdicts.full.test.mjs has the rarer cases.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { createNodeProject, testFile } from '../lib/node-project.mjs';
import { sideBySide } from '../lib/project.mjs';
import { startServer } from '../lib/server.mjs';
import { followVerdicts, marksOf } from '../lib/verdicts.mjs';

const source = (value) => `module.exports = ${value};\n`;
const FILES = {
  'value.js': source(2),
  'a.test.js': testFile("test('a', () => {", "  assert.equal(require('./value.js'), 1);", '});'),
  'b.test.js': testFile("test('b', () => {});"),
};

describe('the record of verdicts', sideBySide, () => {
  test('a run in a terminal turns the marks, and edits make them stale', async () => {
    await using project = await createNodeProject(FILES);
    await using server = await startServer(project);
    const verdicts = await followVerdicts(server);
    assert.deepEqual(verdicts.lines(), []);
    await project.jtr('run');
    await verdicts.until('failed a', 'passed b');
    await server.until(() => marksOf(server, 'a.test.js').join() === '2 error');

    await server.open('value.js');
    await server.edit('value.js', source(1));
    await verdicts.until('failed a stale', 'passed b');
    await server.until(() => marksOf(server, 'a.test.js').join() === '2 warning');
    assert.match(server.diagnostics.get(server.uri('a.test.js'))[0].message, /^\(stale\) /);
    const counts = { passed: 1, failed: 1, errored: 0, skipped: 0, todo: 0, errors: 0, stale: 1 };
    assert.deepEqual(verdicts.totals(), counts);
    await server.edit('value.js', source(2));
    await verdicts.until('failed a', 'passed b');

    await server.close('value.js');
    project.write({ 'value.js': source(1) });
    await verdicts.until('failed a stale', 'passed b');
    await server.run({ failed: true });
    assert.deepEqual(verdicts.lines(), ['passed a', 'passed b']);
    assert.deepEqual(marksOf(server, 'a.test.js'), []);
    assert.deepEqual(
      verdicts.tests().map(({ runId }) => runId),
      [1, undefined],
    );
  });

  test('a new server shows the failures, and the edits made since', async () => {
    await using project = await createNodeProject(FILES);
    await project.jtr('run');
    project.write({ 'a.test.js': `// one\n// two\n${FILES['a.test.js']}` });
    await using server = await startServer(project);
    await server.until(() => marksOf(server, 'a.test.js').join() === '4 warning');
    assert.deepEqual((await followVerdicts(server)).lines(), ['failed a stale', 'passed b']);
  });
});
