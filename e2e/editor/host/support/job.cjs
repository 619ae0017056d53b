// What suite.mjs asks of this window.
const { readFileSync } = require('node:fs');

exports.job = JSON.parse(readFileSync(process.env.JTR_HOST_JOB, 'utf8'));
