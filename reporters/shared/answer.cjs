// The answer to `jtr list --verify`; see src/framework/lister.h.
const { appendFileSync } = require('node:fs');

/** @param {string[]} files absolute paths */
function answer(files) {
  appendFileSync(String(process.env.JTR_ANSWER), `${JSON.stringify(files)}\n`);
}

module.exports = { answer };
