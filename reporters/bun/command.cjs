// The `bun test` that the host is to start, as adapters/frameworks/bun/command.c describes it.
const { readFileSync } = require('node:fs');
const { COMMAND } = require('./signals.cjs');

/** @type {{ cwd: string, argv: string[], searchArgv: string[], patterns: string[], isFilterLoose: boolean, isCollection: boolean, isMeasured: boolean, isUpdate: boolean, testedMajor: number }} */
module.exports = JSON.parse(readFileSync(COMMAND, 'utf8'));
