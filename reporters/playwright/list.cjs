// A reporter for `playwright test --list` that names the files.
const { answer } = require('../shared/answer.cjs');

module.exports = class {
  /** @param {unknown} _config @param {any} root */
  onBegin(_config, root) {
    for (const project of root.suites) {
      answer(project.suites.map((/** @type {any} */ file) => file.location.file));
    }
  }

  /** @param {{ message?: string }} error */
  onError(error) {
    console.error(error.message);
  }
};
