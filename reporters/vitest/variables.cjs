// The variables that Vite and Vitest read on the tests' behalf, or for themselves.
const fs = require('node:fs');
const { basename } = require('node:path');
const { observe, packageOf } = require('../record/calls.cjs');
const { textOf } = require('./settings.cjs');

/** @typedef {import('../record/owners.cjs').Recording} Recording */

const ENV_FILE = /^\.env($|\.)/;
const FRAMEWORK = /^(vite|vitest|vite-node|@vitest\/.*|std-env|tinyrainbow)$/;
// A call with no third argument, which would name the prefixes.
const PLAIN_CALL = /^\)?\s*\([^(),]*,([^(),]|\([^()]*\))*\)/;

/**
 * Whether std-env is only asking which terminal, agent or CI service this is.
 * @param {string} name @param {import('../record/owners.cjs').Caller} caller
 */
const isDetection = (name, caller) =>
  !/^(CI|NODE_ENV|TEST)$/.test(name) && packageOf(caller.file) === 'std-env';

/** `import.meta.env` is a proxy of Vitest's. @param {import('../record/owners.cjs').Caller} caller */
const readsForOthers = ({ files: [, reader] }) =>
  Boolean(reader) && !reader.startsWith('node:') && !FRAMEWORK.test(packageOf(reader));

/** @param {string} path of a module that calls `loadEnv` */
function loadsOnlyUsualVariables(path) {
  const calls = textOf(path)
    .split(/\bloadEnv\b(?=\)?\s*\()/)
    .slice(1);
  return calls.length > 0 && calls.every((call) => PLAIN_CALL.test(call));
}

/**
 * Vite's `loadEnv` gives its caller a plain copy of the variables, in which no read can be seen.
 * @param {() => Recording | undefined} owner
 */
function watchLoadEnv(owner) {
  observe(fs, ['statSync'], ({ args: [path], caller }) => {
    if (typeof path !== 'string' || basename(path) !== '.env') return;
    if (packageOf(caller.file) !== 'vite') return;
    const user = caller.files.find(
      (file) => !file.startsWith('node:') && packageOf(file) !== 'vite',
    );
    if (user && !FRAMEWORK.test(packageOf(user)))
      owner()?.add('variablePrefixes', loadsOnlyUsualVariables(user) ? 'VITE_' : '');
  });
}

/** Adds the variables of `import.meta.env`, and those that env files expand. @param {Recording} recording @param {any[]} configs Vite's */
function addEnvVariables(recording, configs) {
  for (const { envPrefix = 'VITE_' } of configs)
    for (const prefix of [envPrefix].flat()) recording.add('variablePrefixes', prefix);
  for (const path of recording.names('read')) {
    if (!ENV_FILE.test(basename(path))) continue;
    for (const [, name] of textOf(path).matchAll(/\$\{?([A-Za-z_]\w*)/g))
      recording.add('variables', name);
  }
}

module.exports = { addEnvVariables, isDetection, readsForOthers, watchLoadEnv };
