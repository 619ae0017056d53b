// Runs the scenarios of adapters/editors/neovim/tests in headless Neovim.
import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { sideBySide } from '../lib/project.mjs';
import { createRunProject } from '../lib/running.mjs';
import { jtrPath, repository, runtimePath } from '../lib/tools.mjs';

const plugin = join(repository, 'adapters/editors/neovim');

const FILES = {
  'cart.test.js': `
describe('cart', () => {
  it('adds', () => { ran('adds'); console.log('\\x1b[31mhello\\x1b[0m'); });
  it('totals', () => {
    ran('totals');
    '日本🛒'; assert.strictEqual(1 + 1, 3);
  });
  it.skip('ships', () => {});
});
`,
  'other [1].test.js': "\nit('other', () => {});\n",
  'ran.log': '',
};

const SCENARIOS = {
  plain: 'with no plugin, lenses and code actions run tests and failures become diagnostics',
  running: 'the plugin runs the nearest test, the file and the last run, with signs and output',
  verdicts: 'the signs follow the record of verdicts, through edits, other processes and a cancel',
  watching: 'the plugin runs what a save affects',
  debugging: 'the plugin debugs with nvim-dap, or waits for another debugger',
  help: 'the plugin has a health check and help',
};

describe('Neovim', sideBySide, () => {
  for (const [name, title] of Object.entries(SCENARIOS)) {
    test(title, async () => {
      await using project = await createRunProject({ framework: 'node' }, FILES);
      symlinkSync(jtrPath, join(project.home, 'bin/jtr'));
      const env = { HOME: project.home, LUA_PATH: `${plugin}/tests/?.lua;;` };
      const flags = ['--clean', '--headless', '-n'];
      if (name !== 'plain')
        flags.push('--cmd', `lua vim.opt.rtp:prepend(${JSON.stringify(plugin)})`);
      const script = join(plugin, 'tests', `${name}.lua`);
      const nvim = project.spawn(await runtimePath('nvim'), [...flags, '-l', script], { env });
      const { code, stdout, stderr } = await nvim.done;
      assert.equal(code, 0, stdout + stderr);
      // An error in a callback is only printed.
      assert.doesNotMatch(stderr, /stack traceback|deprecated/);
    });
  }
});
