const assert = require('node:assert/strict');
const vscode = require('vscode');
const { clickLens, overhearRuns, recordRun } = require('../support/runs.cjs');
const { nodeFile } = require('../support/sources.cjs');
const { configure, uriOf, write } = require('../support/workspace.cjs');

describe('coverage', () => {
  it("reaches VS Code from Jest Runner's lens, with details on request", async () => {
    await configure({ 'jestrunner.codeLens': ['coverage'] });
    write({
      'second/lib.js': 'exports.f = function f(x) {\n  if (x) {\n    return 1;\n  }\n};\n',
      'second/a.test.js': nodeFile("test('one', () => { require('./lib.js').f(); });"),
    });
    const heard = overhearRuns();
    await recordRun(() => clickLens('second/a.test.js', 1, 'Coverage'));
    const [{ profile }] = heard.requests;
    assert.equal(profile.kind, vscode.TestRunProfileKind.Coverage);
    const files = heard.calls.flatMap(({ method, item }) => (method === 'addCoverage' ? item : []));
    assert.deepEqual(
      files.map(({ uri }) => uri.path),
      [uriOf('second/lib.js').path],
    );
    assert.deepEqual({ ...files[0].declarationCoverage }, { covered: 1, total: 1 });

    const details = await profile.loadDetailedCoverage(undefined, files[0]);
    const onLine = (line) => details.find(({ location }) => location.line === line);
    assert.deepEqual([onLine(0).executed, onLine(2).executed], [1, 0]);
    assert.ok(onLine(1).branches.some(({ executed }) => !executed));
    assert.equal(details.at(-1).name, 'f');
  });
});
