// The files of settings that compilers read for a module, outside JavaScript.
const { readdirSync, readFileSync, realpathSync } = require('node:fs');
const { dirname, join, resolve } = require('node:path');
const { unobserved } = require('../record/calls.cjs');

const SETTINGS =
  /^(package\.json|[jt]sconfig.*\.json|\.(babelrc|swcrc|browserslistrc).*|(babel|svelte)\.config\..*)$/;

/** @template T @param {() => T} read */
function attempt(read) {
  try {
    return unobserved(read);
  } catch {
    return undefined;
  }
}

/** @param {string} path */
const textOf = (path) => attempt(() => readFileSync(path, 'utf8')) ?? '';

/** @param {string} folder @param {string} name @returns {string | undefined} */
function findInstalled(folder, name) {
  const path = attempt(() => realpathSync.native(join(folder, 'node_modules', name)));
  return path ?? (dirname(folder) === folder ? undefined : findInstalled(dirname(folder), name));
}

/** A file's text, and that of the tsconfigs that it builds on or refers to. @param {string} path @param {Map<string, string>} texts */
function addSettings(path, texts) {
  if (texts.has(path)) return;
  const text = textOf(path);
  texts.set(path, text);
  const folder = dirname(path);
  for (const [, names] of text.matchAll(/"(?:extends|path)"\s*:\s*(\[[^\]]*\]|"[^"]*")/g)) {
    for (const [, name] of names.matchAll(/"([^"]+)"/g)) {
      for (const one of name.endsWith('.json')
        ? [name]
        : [`${name}.json`, `${name}/tsconfig.json`]) {
        const found = name.startsWith('.') ? resolve(folder, one) : findInstalled(folder, one);
        if (found) addSettings(found, texts);
      }
    }
  }
}

/** The texts of those that lie in the folder, by path. @param {string} folder */
function settingsIn(folder) {
  const names = attempt(() => readdirSync(folder)) ?? [];
  /** @type {Map<string, string>} */
  const texts = new Map();
  for (const name of names) if (SETTINGS.test(name)) addSettings(join(folder, name), texts);
  return { texts, isTop: names.includes('.git') || dirname(folder) === folder };
}

/** It and those that it leads to. @param {string} path */
function tsconfigsFrom(path) {
  const texts = new Map();
  addSettings(path, texts);
  return [...texts.keys()];
}

module.exports = { attempt, findInstalled, settingsIn, textOf, tsconfigsFrom };
