// A Mocha reporter for recording cases. Its built-in ones join a test's titles with spaces.
const { appendFileSync } = require('node:fs');

module.exports = class {
  constructor(runner) {
    const statuses = { pass: 'passed', fail: 'failed', pending: 'skipped' };
    for (const [event, status] of Object.entries(statuses)) {
      runner.on(event, (test) => {
        if (test.type !== 'test') return;
        const record = { file: test.file, titles: test.titlePath(), status };
        appendFileSync(process.env.REPORT, `${JSON.stringify(record)}\n`);
      });
    }
  }
};
