// What a watch makes of installs, and of files that no import leads to.
import assert from 'node:assert/strict';
import { readdirSync, rmSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { describe, test } from 'node:test';
import { createProject, sideBySide } from '../lib/project.mjs';
import { addGate, GATE, startWatch } from '../lib/watch.mjs';

const FRAME = "const { test } = require('node:test');\nconst assert = require('node:assert');\n";
const testOf = (title, body) => `${FRAME}test('${title}', async () => { ${body} });\n`;
const withFiles = (title, body) => testOf(title, `const fs = require('node:fs'); ${body}`);

async function create(files) {
  const project = await createProject({
    'package.json': { scripts: { test: 'node --test' } },
    'plain.test.js': testOf('plain', ''),
    ...files,
  });
  await addGate(project);
  return project;
}

/** Shows that no run is due, because the next one is that of a fresh save. */
async function assertIdle(project, watch) {
  const title = `plain ${Math.random()}`;
  project.write({ 'plain.test.js': testOf(title, '') });
  const { statuses, reasons } = await watch.nextRun();
  assert.equal(statuses[title], 'passed');
  for (const reason of Object.values(reasons)) assert.match(reason, /^it changed|plain\.test\.js/);
}

describe('jtr watch', sideBySide, () => {
  test('runs again when an install has finished', async () => {
    await using project = await create({
      '.gitignore': 'node_modules\n',
      'a.test.js': testOf('a', "assert.equal(require('@scope/one'), 1);"),
    });
    await using watch = startWatch(project);
    assert.equal((await watch.nextRun()).statuses.a, 'failed');

    project.write({ 'node_modules/@scope/one/index.js': 'module.exports = 1;' });
    const installed = await watch.nextRun();
    assert.equal(installed.statuses.a, 'passed');
    assert.equal(installed.reasons['a.test.js'], 'the installed packages changed');

    project.write({
      'node_modules/@scope/one/index.js': 'module.exports = 2;',
      'node_modules/.package-lock.json': '{}',
    });
    assert.equal((await watch.nextRun()).statuses.a, 'failed');

    rmSync(project.path('node_modules'), { recursive: true });
    project.write({ 'node_modules/@scope/one/index.js': 'module.exports = 1;' });
    assert.equal((await watch.nextRun()).statuses.a, 'passed');
    await assertIdle(project, watch);
  });

  test('runs a test again for a file that appears in its folder during a run', async () => {
    await using project = await create({
      'rules/one.txt': '',
      'a.test.js': withFiles('a', "assert.equal(fs.readdirSync('rules').length, 1);"),
      'b.test.js': testOf('b', GATE),
    });
    project.closeGate();
    await using watch = startWatch(project, ['-j', '1']);
    await watch.nextEvent(({ event, titles }) => event === 'started' && titles[0] === 'b');
    project.write({ 'rules/two.txt': '' });
    project.openGate();
    assert.equal((await watch.nextRun()).statuses.a, 'passed');
    assert.equal((await watch.nextRun()).statuses.a, 'failed');
  });

  test('counts an ignored file that a test reads, and no file that a test writes', async () => {
    await using project = await create({
      '.gitignore': 'local/\n',
      'local/deep/word.txt': 'good',
      'reads.test.js': withFiles(
        'reads',
        "assert.equal(fs.readFileSync(['local', 'deep', 'word.txt'].join('/'), 'utf8'), 'good');",
      ),
      'writes.test.js': withFiles(
        'writes',
        "fs.writeFileSync(fs.mkdtempSync('made-') + '/out.txt', '');",
      ),
    });
    await using watch = startWatch(project, ['--all']);
    await watch.nextRun();
    await assertIdle(project, watch);
    project.write({ 'local/deep/word.txt': 'bad' });
    assert.equal((await watch.nextRun()).statuses.reads, 'failed');
  });

  test('says when it takes new files for output that no recording explains', async () => {
    await using project = await create({
      'out/kept.txt': '',
      'a.test.js': testOf('a', "require('node:child_process').execSync('mktemp out/XXXXXX');"),
    });
    await using watch = startWatch(project);
    const said = createInterface(watch.child.stderr);
    for await (const line of said) if (/out gains files in every run/.test(line)) break;
    assert.equal(readdirSync(project.path('out')).length, 3);
    await watch.nextRun();
    await watch.nextRun();
    await assertIdle(project, watch);
  });
});
