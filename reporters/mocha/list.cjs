// Names the files that Mocha has found, and ends it before it loads them.
const { resolve } = require('node:path');
const { answer } = require('../shared/answer.cjs');
const { restoreDefaultSpec } = require('./default-spec.cjs');
const { findMocha } = require('./running.cjs');

/** @this {{ files: string[] }} */
function answerAndExit() {
  answer(this.files.map((file) => resolve(file)).filter((file) => file !== __filename));
  process.exit(0);
}

const Mocha = findMocha();
restoreDefaultSpec(Mocha, __filename);
Object.assign(Mocha.prototype, { loadFilesAsync: answerAndExit, run: answerAndExit });
