// Follows the build that comes before the tests, and reports the errors of one that fails.
const { resolve } = require('node:path');
const { stripVTControlCharacters } = require('node:util');
const { send } = require('../shared/channel.cjs');
const { chooseFiles, mustFindFiles } = require('../shared/request.cjs');
const hooks = require('./hooks.cjs');

// The builder prints its messages as esbuild does: a heading, and then indented lines.
const ERROR = /^[✘X] \[ERROR\] (.*(?:\n(?:[ \t].*)?$)*)/gm;
const PLACE = /^ {4}(\S.*):(\d+):(\d+):$/m;

/** @type {(() => void) | undefined} */
let stopFollowing;

/** @param {string} output @param {string} workspace */
function errorsIn(output, workspace) {
  const text = stripVTControlCharacters(output).replaceAll('\r\n', '\n');
  return [...text.matchAll(ERROR)].map(([, body]) => {
    const [, name, line, column] = PLACE.exec(body) ?? [];
    const path = name && resolve(workspace, name);
    const source = path && `${path}:${line}:${Number(column) + 1}`;
    return { path, error: { message: body.replace(/ \[plugin \S+\]/, '').trim(), source } };
  });
}

/**
 * One broken file fails the whole build. If only test files are broken, the others get another.
 * @param {ReturnType<typeof errorsIn>} errors @param {string[]} files
 */
function reportErrors(errors, files) {
  if (errors.length === 0) return;
  const tests = new Set(files.map((file) => resolve(file)));
  const areInTests = errors.every(({ path }) => tests.has(path));
  for (const { path, error } of errors)
    send({ type: 'error', file: areInTests ? path : undefined, error });
  if (!areInTests) return;
  for (const file of new Set(errors.map(({ path }) => path))) send({ type: 'fileEnd', file });
  send({ type: 'end', aborted: true });
}

/** @param {string[]} files @param {string} workspace */
function follow(files, workspace) {
  const { write } = process.stderr;
  let output = '';
  process.stderr.write = (/** @type {any[]} */ ...args) => {
    output += args[0];
    return Reflect.apply(write, process.stderr, args);
  };
  const report = () => reportErrors(errorsIn(output, workspace), files);
  process.once('exit', report);
  stopFollowing = () => {
    process.stderr.write = write;
    process.off('exit', report);
  };
}

/** Returns the files to build. @param {string[]} found @param {string} workspace */
exports.beginBuild = (found, workspace) => {
  const chosen = chooseFiles(found);
  if (chosen.length > 0) follow(chosen, workspace);
  // Without a file the builder fails.
  else if (found.length > 0 || !mustFindFiles()) process.exit(0);
  return chosen;
};

/** Call it when Vitest starts. */
exports.endBuild = () => {
  hooks.search.report(stopFollowing);
  stopFollowing?.();
};
