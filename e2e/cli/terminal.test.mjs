import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { createNodeProject, testFile } from '../lib/node-project.mjs';
import { createProject, sideBySide } from '../lib/project.mjs';
import { startInTerminal } from '../lib/terminal.mjs';

const LONG_TITLE = `waits ${'日本語 '.repeat(30)}end`;
const waiting = (title) => ({
  'a.test.js': testFile("test('first', () => {});", `test('${title}', () => until('go'));`),
});
const PROGRESS = /[⠀-⣿━]|1\/2|…/;

describe('jtr run in a terminal', sideBySide, () => {
  test('shows live progress that survives keys and a resize, and leaves nothing', async () => {
    await using project = await createNodeProject(waiting(LONG_TITLE));
    const terminal = await startInTerminal(project, ['run'], { columns: 100, rows: 10 });
    await terminal.waitForScreen(/1\/2 .*1 passed\n {2}a\.test\.js › waits 日本語.*…(?: +\d+s)?$/);
    terminal.type('\r');
    await terminal.resize(40);
    await terminal.waitForScreen(/\n. 1\/2 .*1 passed\n {2}a\.test\.js › waits.*…(?: +\d+s)?$/);
    project.write({ go: '' });
    assert.equal((await terminal.done).code, 0);
    const screen = await terminal.screen();
    assert.match(screen, /^a\.test\.js\n {2}✓ first.*\n+ {2}✓ waits (?:.+\n)+\n✓ 2 passed .*$/);
    assert.doesNotMatch(screen, PROGRESS);
  });

  test('keeps the verdicts so far after Ctrl-C', async () => {
    await using project = await createNodeProject(waiting('waits'));
    const terminal = await startInTerminal(project, ['run']);
    await terminal.waitForScreen(/1 passed\n.*waits/);
    terminal.type('\x03');
    assert.equal((await terminal.done).code, 130);
    const screen = await terminal.screen();
    assert.match(
      screen,
      /✓ first.*\n {2}- waits \[cancelled\] \[was running\]\n\nInterrupted: 1 cancelled · 1 passed/,
    );
    assert.doesNotMatch(screen, /\^C|Stopping/);
  });

  test('offers a second Ctrl-C for a test that will not stop', async () => {
    const files = {
      'package.json': { devDependencies: { jest: '30' } },
      'jest.config.js':
        "for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => {});\nmodule.exports = {};",
      'a.test.js': "test('first', () => {});\ntest('waits', () => new Promise(() => {}), 1e6);",
    };
    await using project = await createProject(files, { toolkit: 'current' });
    const terminal = await startInTerminal(project, ['run']);
    await terminal.waitForScreen(/1 passed\n.*waits/);
    terminal.type('\x03');
    await terminal.waitForScreen(/Press Ctrl-C again/);
    terminal.type('\x03');
    assert.equal((await terminal.done).code, 130);
    assert.match(await terminal.screen(), /Interrupted: 1 cancelled · 1 passed/);
  });

  test('writes no escape under NO_COLOR or TERM=dumb', async () => {
    await using project = await createNodeProject({ ...waiting('waits'), go: '' });
    for (const env of [{ NO_COLOR: '1' }, { TERM: 'dumb' }]) {
      const { stdout } = await (await startInTerminal(project, ['run'], { env })).done;
      assert.match(stdout, /✓ 2 passed/);
      assert.equal(stdout.includes('\x1b'), false);
    }
  });
});
