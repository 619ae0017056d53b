// The process of a job whose tests a held program runs. It hands that program the job's variables,
// and lives as long as the tests do. See reporters/script/held.cjs.
const { connect } = require('node:net');
const { dirname } = require('node:path');
const { deliver, request, sendNotice } = require('./coverage.cjs');
const { profiles, profilesIn } = require('./profiles.cjs');
const { loadRequest } = require('./request.cjs');

// A framework with no coverage of its own is measured through V8's profiles.
const needsProfiles = request?.tool === 'c8';
if (request?.tool && !needsProfiles)
  sendNotice(`jtr needs c8, and not ${request.tool}, to measure tests in the script's program.`);
const order = {
  reporters: dirname(__dirname),
  env: process.env,
  profiles: needsProfiles ? profiles : undefined,
};
const link = connect(String(process.env.JTR_HELD_PROGRAM));
link.write(`${JSON.stringify(order)}\n`);
let exitCode = '';
link.on('data', (text) => {
  exitCode += text;
});
link.on('error', () => {});
link.on('close', async () => {
  if (!exitCode) {
    console.error(
      "The script's program has ended or has other files. It runs once, so name files with other settings in a run of their own.",
    );
    process.exit(1);
  }
  if (profilesIn(profiles).length > 0) {
    loadRequest(process.env.JTR_REQUEST); // the search may have shown that the run is not whole
    await deliver(undefined, () => require('./c8.cjs').reportWithC8(profiles, true));
  }
  process.exit(Number(exitCode));
});
