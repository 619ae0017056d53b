// Names the files that AVA has found, and ends it before it runs them.
const { answer } = require('../shared/answer.cjs');

/** @param {any} prototype of AVA's Api */
exports.amendApi = (prototype) => {
  /** @param {string} _name @param {{ files: string[] }} plan */
  prototype.emit = (_name, plan) => {
    answer(plan.files);
    process.exit(0);
  };
};
