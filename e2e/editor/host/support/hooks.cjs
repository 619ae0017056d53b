// Gives each test the same start, and a log of its own.
const { mkdirSync, rmSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const vscode = require('vscode');
const { command, extension, leaves, log, takeLog } = require('./extension.cjs');
const { job } = require('./job.cjs');
const { appears, becomes } = require('./wait.cjs');
const { restore } = require('./workspace.cjs');

exports.hooks = {
  async beforeAll() {
    await extension.activate();
    await appears(() => log().includes('Found 0 test files'));
    mkdirSync(job.logFolder, { recursive: true });
  },

  // The tests of a file get their items only once the editor has shown the tree.
  beforeEach: () => command('workbench.view.testing.focus'),

  async afterEach() {
    const name = this.currentTest.fullTitle().replace(/\W+/g, '-');
    try {
      if (vscode.workspace.isTrusted) await command('jtr.cancel');
      await restore();
      rmSync(join(process.env.JTR_CACHE_DIR, 'verdicts'), { recursive: true, force: true });
      // A new server has no diagnostics, and its last line shows that the log has been written.
      await command('jtr.restart');
      await appears(() =>
        /as process \d+\n(?![\s\S]*as process)[\s\S]*Found 0 test files/.test(log()),
      );
      await becomes(leaves, []);
    } finally {
      writeFileSync(join(job.logFolder, `${name}.log`), takeLog());
    }
  },
};
