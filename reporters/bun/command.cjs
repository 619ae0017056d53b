// The `bun test` that the host is to start. The host's argument is a JSON file that holds it.
const { readFileSync } = require('node:fs');

/** @type {{ cwd: string, argv: string[], isMeasured: boolean }} */
const { cwd, argv, isMeasured } = JSON.parse(readFileSync(process.argv[2], 'utf8'));

module.exports = { cwd, argv, isMeasured };
