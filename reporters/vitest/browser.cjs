// Lets a project in browser mode run only the picked tests.
const { join } = require('node:path');
const { skipUnpicked } = require('./tasks.cjs');

/** @param {unknown} _context @param {any} file the outline of its tasks @returns {string[]} */
const jtrUnpicked = (_context, file) => skipUnpicked(file).map(({ id }) => id);

/** Call it once the project's browser has a server. @param {any} project */
function answerBrowser({ browser }) {
  const commands = browser?.parent?.commands;
  if (commands) commands.jtrUnpicked = jtrUnpicked;
  // Before Vitest 5 this is not the project's own server, and it too must serve the setup file.
  browser?.vite?.config.server.fs.allow.push(__dirname);
}

/** @param {any} project */
function selectInBrowser(project) {
  const { config } = project;
  config.setupFiles = [join(__dirname, 'select-in-browser.mjs'), ...config.setupFiles];
  answerBrowser(project);
}

module.exports = { answerBrowser, selectInBrowser };
