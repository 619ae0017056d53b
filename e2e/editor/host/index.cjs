// What the extension host calls. It runs Mocha, and leaves the results for suite.mjs.
const { writeFileSync } = require('node:fs');
const { Mocha } = require('mocha');
const { hooks } = require('./support/hooks.cjs');
const { job } = require('./support/job.cjs');

const TEST_DEADLINE_MS = 300_000;

exports.run = async () => {
  const results = [];
  const mocha = new Mocha({
    timeout: TEST_DEADLINE_MS,
    forbidOnly: true,
    forbidPending: true,
    rootHooks: hooks,
    reporter: class {},
  });
  if (job.name) mocha.fgrep(job.name);
  for (const file of job.files) mocha.addFile(file);
  const record = (test, error) => {
    results.push({
      name: test.fullTitle(),
      durationMs: test.duration,
      error: error && (error.stack ?? `${error}`),
    });
    writeFileSync(job.resultsPath, JSON.stringify(results));
  };
  await new Promise((resolve) => mocha.run(resolve).on('pass', record).on('fail', record));
};
