// Notices processes and threads that tests start. Only the end of the runner is sure to end all
// that those start in turn, so their run is its last. A config or a transformer may ask a command
// for an answer, and the runner lasts for as long as that command gives the same one.
const childProcess = require('node:child_process');
const { subscribe } = require('node:diagnostics_channel');
const { existsSync, readFileSync, writeFileSync } = require('node:fs');
const { Caller, observe, packageOf, unobserved } = require('../record/calls.cjs');

// Each is asked again before every run.
const MOST_QUESTIONS = 8;
// Its process and its thread only turn text into text, and end with the runner.
const COMPILER = /^esbuild$/;

/** @typedef {InstanceType<typeof Caller>} CallerOf */

/** @type {Map<string, { starter: string, ask: () => unknown, answer?: string }>} by command */
const questions = new Map();

/** A file, as workers must be able to say it too. @param {string} request its path */
const markOf = (request) => `${request}.children`;

/** What a command has printed, unless it failed or printed nothing. @param {any} result */
function answerIn(result) {
  const isOutput = typeof result === 'string' || Buffer.isBuffer(result);
  return String((isOutput ? result : result?.status === 0 && result.stdout) || '') || undefined;
}

/**
 * Returns the function that takes the command's result.
 * @param {string} name of one of child_process's functions @param {any[]} args @param {string} starter
 */
function noteQuestion(name, args, starter) {
  const ask = () => Reflect.get(childProcess, name)(...args);
  /** @type {NonNullable<ReturnType<typeof questions.get>>} */
  const question = { starter, ask };
  questions.set([args[0], ...(Array.isArray(args[1]) ? args[1] : [])].join(' '), question);
  return (/** @type {unknown} */ result) => {
    question.answer = answerIn(result);
  };
}

/** Next has TypeScript print the tsconfig, whose files it reads itself too. @param {any} options @param {CallerOf} caller */
const showsTsconfig = (options, caller) =>
  options?.args?.includes('--showConfig') && caller.isIn(/^next$/);

/** Vitest has the compiler check its type tests, and ends it. @param {any} options @param {CallerOf} caller */
const checksTypes = (options, caller) =>
  options?.args?.includes('--noEmit') &&
  caller.isIn(/^tinyexec$/) &&
  caller.files.some((file) => packageOf(file) === 'vitest');

/**
 * @param {RegExp} packages whose children are the framework's own
 * @param {RegExp} [probing] whose commands are, if they wait for them
 * @param {() => boolean} [isSettingUp] whether a config or a transformer is at work
 * @returns {() => string | undefined} the file that started any other
 */
function watchChildren(packages, probing = packages, isSettingUp = () => false) {
  const mark = markOf(String(process.env.JTR_REQUEST));
  /** @param {CallerOf} caller @param {RegExp} allowed */
  const isAllowed = (caller, allowed) =>
    caller.isIn(allowed) || (isSettingUp() && caller.isIn(COMPILER));
  /** @param {CallerOf} caller */
  const note = (caller) => writeFileSync(mark, caller.file || 'a test');
  observe(childProcess.ChildProcess.prototype, ['spawn'], ({ args, caller }) => {
    if (isAllowed(caller, packages) || checksTypes(args[0], caller)) return;
    if (!(isSettingUp() && showsTsconfig(args[0], caller))) note(caller);
  });
  observe(childProcess, ['spawnSync', 'execSync', 'execFileSync'], ({ name, args, caller }) => {
    if (isAllowed(caller, probing)) return undefined;
    const mayAsk = isSettingUp() && questions.size < MOST_QUESTIONS;
    return mayAsk ? noteQuestion(name, args, caller.file) : note(caller);
  });
  subscribe('worker_threads', function onThread() {
    const caller = new Caller(onThread);
    if (!isAllowed(caller, packages)) note(caller);
  });
  // A command that gives no answer was run for its effects.
  return () =>
    existsSync(mark)
      ? readFileSync(mark, 'utf8')
      : [...questions.values()].find(({ answer }) => !answer)?.starter;
}

/** Runs the set-up's commands again, as a cold run would, and names one whose answer is new. */
function changedAnswer() {
  for (const [command, { ask, answer }] of questions) {
    try {
      if (answerIn(unobserved(ask)) === answer) continue;
    } catch {
      // The next runner's config meets the failure itself.
    }
    return `the output of \`${command}\``;
  }
  return undefined;
}

module.exports = { changedAnswer, watchChildren };
