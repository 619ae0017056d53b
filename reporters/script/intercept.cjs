// Loaded by every Node process of a script, to let jtr take the place of a framework that starts.
// See src/run/interception.h.
const { isMainThread } = require('node:worker_threads');

const MOCHA = /[\\/]mocha[\\/]lib[\\/]mocha\.c?js$/;
const NG = /[\\/]\.?bin[\\/]ng(\.js)?$/;
const JEST_CORE = /[\\/]@jest[\\/]core[\\/]build[\\/](index|jest)\.js$/;
const JEST_CONFIG = /[\\/]jest-config[\\/]build[\\/]index\.js$/;

/**
 * Does not return if jtr has run the command itself.
 * @param {string[]} args Node's arguments after its own flags
 */
function offer(args) {
  const { JTR_INTERCEPT, JTR_INTERCEPTOR } = process.env;
  if (!JTR_INTERCEPT || !JTR_INTERCEPTOR) return;
  const words = ['--intercept', '', process.execPath, ...process.execArgv, ...args];
  const { status, signal } = require('node:child_process').spawnSync(JTR_INTERCEPTOR, words, {
    stdio: 'ignore',
  });
  if (status === 0 || status === 1 || signal) process.exit(status ?? 1);
}

/** Jest's `run` takes a command line, so a program that calls it can be attached to as well. */
function offerCallsOfJest() {
  const Module = require('node:module');
  const original = Module.prototype.require;
  /** @this {NodeJS.Module} @param {string} name */
  Module.prototype.require = function (name) {
    const exported = original.call(this, name);
    if ((name !== 'jest' && name !== 'jest-cli') || typeof exported?.run !== 'function') {
      return exported;
    }
    /** @param {string[] | undefined} args @param {string | undefined} project */
    const run = (args, project) => {
      if (!project) offer(['node_modules/.bin/jest', ...(args ?? process.argv.slice(2))]);
      return exported.run(args, project);
    };
    return { ...exported, run };
  };
}

/** Where this hook fails, the script's exit code decides. */
function offerCallsOfPrograms() {
  const { isRunner } = require('../shared/jasmine-runners.cjs');
  require('../shared/module-loads.cjs').onModuleLoad((module, path) => {
    const { exports } = module;
    if (MOCHA.test(path) && exports.prototype?.run)
      require('./mocha.cjs').offerRunsOf(exports, path);
    if (isRunner(exports, path)) require('./jasmine.cjs').offerRunsOf(exports, path);
    if (JEST_CORE.test(path) && exports.runCLI) require('./jest.cjs').offerCallsOf(module);
    if (JEST_CONFIG.test(path) && exports.readConfigs)
      require('./jest.cjs').followConfigsOf(module);
  });
  require('./vitest.cjs').awaitVitest();
}

/** What a program reads before it makes its Mocha is an input too. Other programs are spared the cost. */
function recordProgramWithMocha() {
  const { fstatSync, readFileSync } = require('node:fs');
  try {
    const entry = require.resolve(process.argv[1]);
    if (/[\\/]node_modules[\\/]/.test(entry) || !/mocha/i.test(readFileSync(entry, 'latin1')))
      return;
  } catch {
    return;
  }
  const shared = require('../record/mocha.cjs').recordMocha({ isPreloaded: false });
  if (!fstatSync(0).isCharacterDevice()) shared?.markIncomplete('was given standard input');
}

if (isMainThread && process.env.JTR_INTERCEPT) {
  offer(process.argv.slice(1));
  if (NG.test(process.argv[1])) require('./angular.cjs').keepFromWatching();
  offerCallsOfJest();
  if (process.env.JTR_INTERCEPT_APIS) {
    offerCallsOfPrograms();
    recordProgramWithMocha();
  }
  if (process.env.JTR_INTERCEPT_COVERAGE) require('./profile.cjs').startProfile();
}
