// A Jasmine reporter for recording cases. Jasmine has none that writes a report.
const { appendFileSync } = require('node:fs');
const { fileURLToPath } = require('node:url');

module.exports = class {
  #suites = [];
  suiteStarted = (suite) => void this.#suites.push(suite);
  suiteDone = () => void this.#suites.pop();
  specDone = (spec) => {
    const path = [...this.#suites, spec];
    const { filename } = path[0];
    const record = {
      file: filename.startsWith('file:') ? fileURLToPath(filename) : filename,
      titles: path.map(({ description }) => description),
      status: /passed|failed/.test(spec.status) ? spec.status : 'skipped',
    };
    appendFileSync(process.env.REPORT, `${JSON.stringify(record)}\n`);
  };
};
