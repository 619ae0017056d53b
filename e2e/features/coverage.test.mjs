// What jtr makes of coverage reports: the terminal, the store and the server.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { describe, test } from 'node:test';
import { CancellationTokenSource } from 'vscode-jsonrpc/node';
import { createNodeProject, testFile } from '../lib/node-project.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';
import { at, span, startServer } from '../lib/server.mjs';

const body = (name) => `exports.${name} = function ${name}() {\n  return '${name}';\n};\n`;
// The bodies are on lines 2, 5 and 8.
const LIB = ['f', 'g', 'h'].map(body).join('');
const BODIES = [1, 4, 7];
const calls = (name, more = '') =>
  `test('${name}', async () => { require('./lib.js').${name}(); ${more} });`;

/** The marks of the functions' bodies, which are at `lines`. */
async function bodyMarks(server, lines = BODIES) {
  await server.request('jtr/coverage');
  const marks = await server.request('jtr/coverageMarks', { uri: server.uri('lib.js') });
  const markAt = (line) => Object.keys(marks).find((mark) => marks[mark].includes(line));
  return lines.map((line) => markAt(line) ?? 'none').join(' ');
}

describe('coverage', sideBySide, () => {
  test('two frameworks give one table, one event and one LCOV file, though a test fails', async () => {
    await using project = await createProject(
      {
        'package.json': { scripts: { test: 'jest' } },
        'lib.js': LIB,
        'a.test.js': calls('f', 'expect(1).toBe(2);'),
        'b.test.js': testFile(calls('g')),
      },
      { toolkit: 'current' },
    );
    const shown = await project.jtr('run', '--lcov', 'out/all.info');
    assert.equal(shown.code, 1);
    assert.match(
      shown.stdout,
      /^lib\.js +█{8}░{2} +83\.33% .* 66\.66% {2}8\nAll files .*\n\n.*1 failed/m,
    );
    const lcov = project.read('out/all.info');
    assert.deepEqual(lcov.match(/^(SF|LF|LH|FNF|FNH):.*/gm), [
      'SF:lib.js',
      'FNF:3',
      'FNH:2',
      'LF:6',
      'LH:5',
    ]);

    const { code, lines } = await project.jtr('run', 'b.test.js:2', '--json', '--lcov', 'lib.js/x');
    const [error, coverage, end] = lines.slice(-3);
    assert.deepEqual(
      [code, error.event, coverage.event, end.event],
      [2, 'error', 'coverage', 'end'],
    );
    assert.match(error.message, /cannot write .*lib\.js\/x/);
    const [{ file, functions, uncoveredLines }] = coverage.files;
    assert.deepEqual([file, functions], ['lib.js', { covered: 1, total: 3, percent: 33.33 }]);
    assert.deepEqual(
      [2, 5, 8].filter((line) => uncoveredLines.includes(line)),
      [2, 8],
    );
  });

  test('the server keeps a contribution for each test file, and follows edits', async () => {
    await using project = await createNodeProject({
      'lib.js': LIB,
      'a.test.js': testFile(calls('f'), "test('idle', () => {});"),
      'b.test.js': testFile(calls('g')),
    });
    await project.jtr('run', '--coverage', 'b.test.js');
    await using server = await startServer(project);
    assert.equal(await bodyMarks(server), 'uncovered covered uncovered');

    const uri = server.uri('a.test.js');
    const { events } = await server.run({ include: [{ uri }], coverage: true });
    assert.deepEqual(
      events.at(-2).files.map((file) => [file.uri, file.functions.covered]),
      [[server.uri('lib.js'), 1]],
    );
    const details = await server.request('jtr/coverageDetails', {
      runId: 1,
      uri: server.uri('lib.js'),
    });
    assert.deepEqual(details.functions.slice(0, 2), [
      { line: 0, hits: 1, name: 'f' },
      { line: 3, hits: 0, name: 'g' },
    ]);
    assert.equal(await server.request('jtr/coverageDetails', { runId: 9, uri }), null);
    await server.run({ include: [{ uri, line: 2 }], coverage: true });
    assert.equal(await bodyMarks(server), 'covered covered uncovered');

    await server.open('a.test.js', testFile(calls('h')));
    assert.equal(await bodyMarks(server), 'stale covered uncovered');
    await server.close('a.test.js');
    await server.open('lib.js');
    await server.edit('lib.js', '\n', span(at(0)));
    assert.equal(await bodyMarks(server, [0, 2, 5, 8]), 'none stale stale stale');
    assert.equal((await server.request('jtr/coverage')).staleFiles, 1);
    await server.edit('lib.js', LIB);
    assert.equal(await bodyMarks(server), 'covered covered uncovered');

    rmSync(project.path('b.test.js'));
    await server.until(() => server.said('jtr/coverageChanged').at(-1).functions.covered === 1);
    assert.equal(await bodyMarks(server), 'covered uncovered uncovered');
    assert.equal((await server.request('jtr/clearCoverage')).files, 0);
    assert.equal(await bodyMarks(server), 'none none none');
  });

  test('an edit to a helper or a config turns stale only what depends on it', async () => {
    await using project = await createProject(
      {
        'package.json': { scripts: { test: 'jest' } },
        'jest.config.js': "module.exports = { coveragePathIgnorePatterns: ['helper'] };",
        'lib.js': LIB,
        'helper.js': "require('./deep-helper.js');",
        'deep-helper.js': '',
        'a.test.js': `require('./helper.js'); ${calls('f')}`,
        'b.test.js': calls('g'),
      },
      { toolkit: 'current' },
    );
    await using server = await startServer(project);
    await server.run({ coverage: true });
    await server.open('deep-helper.js', 'edited();');
    assert.equal(await bodyMarks(server), 'stale covered uncovered');
    await server.close('deep-helper.js');
    assert.equal(await bodyMarks(server), 'covered covered uncovered');
    project.write({ 'jest.config.js': 'module.exports = {};' });
    await server.until(() => server.said('jtr/coverageChanged').at(-1).staleFiles === 1);
    assert.equal(await bodyMarks(server), 'stale stale stale');
  });

  test('a cancelled run, or a source edited meanwhile, is never kept as the truth', async () => {
    await using project = await createNodeProject({
      'lib.js': LIB,
      'a.test.js': testFile(calls('f', "console.log('waiting'); await until('go');")),
      go: '',
    });
    await using server = await startServer(project, { options: { codeLens: ['coverage'] } });
    await server.request('jtr/coverage');
    await project.jtr('run', '--coverage');
    await server.until(() => server.said('jtr/coverageChanged').at(-1).files === 1);
    const [lens] = await server.lenses('a.test.js');
    assert.match(await server.execute(lens.command), /^1 passed; [\d.]+% of lines covered/);

    rmSync(project.path('go'));
    const whileWaiting = async (runId, act) => {
      const cancel = new CancellationTokenSource();
      const end = server.request('jtr/run', { runId, coverage: true }, cancel.token);
      await server.until(() =>
        server.eventsOf(runId).some(({ text }) => text?.includes('waiting')),
      );
      act(cancel);
      await end;
      return server.eventsOf(runId);
    };
    const cancelled = await whileWaiting('cancelled', (cancel) => cancel.cancel());
    assert.ok(!cancelled.some(({ event }) => event === 'coverage'));
    assert.equal(await bodyMarks(server), 'covered uncovered uncovered');

    const edited = await whileWaiting('edited', () =>
      project.write({ 'lib.js': `\n\n\n${LIB}`, go: '' }),
    );
    assert.match(edited.find(({ event }) => event === 'notice').message, /lib\.js changed during/);
    assert.equal(await bodyMarks(server), 'none none none');
  });
});
