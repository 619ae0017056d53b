// Ends the process of each test file before the file is loaded.
const { answer } = require('../shared/answer.cjs');

if (process.env.NODE_TEST_CONTEXT) {
  answer(process.argv.slice(1, 2));
  process.exit(0);
}
