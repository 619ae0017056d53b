// A program that has V8 print the coverage slots of each source on its stdin, after a NUL for each.
// The sources are compiled and never run.
const { readFileSync, writeSync } = require('node:fs');
const { Session } = require('node:inspector');
const { setFlagsFromString } = require('node:v8');
const vm = require('node:vm');

/** @type {string[]} */
const sources = JSON.parse(readFileSync(0, 'utf8'));
const session = new Session();
session.connect();
session.post('Profiler.enable');
session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
setFlagsFromString('--trace-block-coverage');
setFlagsFromString('--no-lazy');

for (const source of sources) {
  writeSync(1, '\0');
  try {
    vm.compileFunction(source);
  } catch {
    new vm.SourceTextModule(source);
  }
}
