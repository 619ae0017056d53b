// Notices processes and threads that tests start. Only the end of the runner is sure to end all
// that those start in turn, so their run is its last.
const childProcess = require('node:child_process');
const { subscribe } = require('node:diagnostics_channel');
const { existsSync, readFileSync, writeFileSync } = require('node:fs');
const { Caller, observe } = require('../record/calls.cjs');

/** A file, as workers must be able to say it too. @param {string} request its path */
const markOf = (request) => `${request}.children`;

/**
 * @param {RegExp} packages whose children are the framework's own
 * @param {RegExp} [probing] whose commands are, if they wait for them
 * @returns {() => string | false} the file that started any other
 */
function watchChildren(packages, probing = packages) {
  const mark = markOf(String(process.env.JTR_REQUEST));
  /** @param {InstanceType<typeof Caller>} caller @param {RegExp} allowed */
  const note = (caller, allowed) => {
    if (!caller.isIn(allowed)) writeFileSync(mark, caller.file || 'a test');
  };
  observe(childProcess.ChildProcess.prototype, ['spawn'], ({ caller }) => note(caller, packages));
  observe(childProcess, ['spawnSync', 'execSync', 'execFileSync'], ({ caller }) =>
    note(caller, probing),
  );
  subscribe('worker_threads', function onThread() {
    note(new Caller(onThread), packages);
  });
  return () => existsSync(mark) && readFileSync(mark, 'utf8');
}

module.exports = { watchChildren };
