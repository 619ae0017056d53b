// Turns what the sandbox of a test file has asked for, and what it has loaded, into inputs.
const { existsSync, statSync } = require('node:fs');
const { isBuiltin } = require('node:module');
const { isAbsolute, join, resolve, sep } = require('node:path');
const { packageOf, unobserved } = require('../record/calls.cjs');
const { HELPERS, owner } = require('../record/owners.cjs');
const hooks = require('./hooks.cjs');

/** @typedef {InstanceType<typeof import('../record/recording.cjs').Recording>} Recorded */

const RELATIVE = /^\.\.?($|[\\/])/;

/** @param {string} path */
const isInstalled = (path) => /[\\/]node_modules[\\/]/.test(path);

/** @param {string} path */
const isFile = (path) => unobserved(() => existsSync(path) && statSync(path).isFile());

/** @param {string} request */
const isPath = (request) => isAbsolute(request) || RELATIVE.test(request);

/** What one test file has asked for, and what it has loaded. */
class Imports {
  /** @type {Map<string, Set<string>>} by the importing folder */
  #requests = new Map();
  /** @type {Set<string>} */
  #packages = new Set();
  #hasSeenResolver = false;
  #config;
  #recording;

  /** @param {any} config @param {Recorded} recording */
  constructor(config, recording) {
    this.#config = config;
    this.#recording = recording;
  }

  /** @param {string} from @param {unknown} request @param {(from: string) => string} folderOf */
  noteRequest(from, request, folderOf) {
    this.#hasSeenResolver = true;
    // Nobody owns what Jest's own code asks for.
    if (typeof request !== 'string' || !request || !owner()) return;
    if (request[0] === '.' && isInstalled(from)) return;
    const folder = folderOf(from);
    const requests = this.#requests.get(folder);
    if (requests) requests.add(request);
    else this.#requests.set(folder, new Set([request]));
  }

  /** For a module of the tests, as opposed to one of Jest's. @param {string} path */
  noteModule(path) {
    this.#recording.add('modules', path);
    if (isInstalled(path)) this.#packages.add(packageOf(path));
  }

  /** Whether the tests themselves have loaded it. @param {string} name */
  hasPackage(name) {
    return this.#packages.has(name);
  }

  /** The core finds the namesakes of a loaded module by itself. @param {string} asked */
  #addPath(asked) {
    /** @type {string[]} */
    const endings = this.#config.moduleFileExtensions.map((/** @type {string} */ one) => `.${one}`);
    const files = [asked, ...endings.map((ending) => asked + ending)];
    const index = join(asked, 'index');
    files.push(...endings.map((ending) => index + ending));
    if (files.some((path) => this.#recording.has('modules', path))) return;
    // It is missing, mapped or mocked, or only its place was asked for. So its text does not count.
    const found = files.find(isFile);
    if (found) this.#recording.add('probed', found);
    if (found !== asked) this.#recording.add('modules', asked);
  }

  /** @param {string} folder @param {string} request */
  #addTarget(folder, request) {
    if (isPath(request)) this.#addPath(resolve(folder, request));
    else if (!isBuiltin(request) && !request.startsWith('data:'))
      this.#recording.add('specifiers', request);
  }

  /** @param {string} folder @param {string} request @param {[RegExp, string[]][]} mappers */
  #addRequest(folder, request, mappers) {
    const isOwn = !isInstalled(folder + sep);
    if (isOwn) this.#addTarget(folder, request);
    if (isPath(request) && !isOwn) return;
    // A manual mock anywhere in the project stands in for a package, whoever asks for it.
    if (!isPath(request))
      this.#recording.add('specifiers', `__mocks__/${request.replace(/^node:/, '')}`);
    const [pattern, targets = []] = mappers.find(([from]) => from.test(request)) ?? [];
    const groups = pattern?.exec(request) ?? [];
    for (const target of targets)
      this.#addTarget(
        folder,
        target.replace(/\$(\d+)/g, (_, n) => groups[n] ?? ''),
      );
  }

  /** Returns whether the resolver and the transformer were seen at work. @param {string} testFile */
  finish(testFile) {
    /** @type {[RegExp, string[]][]} */
    const mappers = Array.from(this.#config.moduleNameMapper, (/** @type {any} */ [from, to]) => [
      new RegExp(from),
      [to].flat(),
    ]);
    for (const [folder, requests] of this.#requests)
      for (const request of requests) this.#addRequest(folder, request, mappers);
    const helper = [...this.#packages].find((name) => HELPERS.test(name));
    if (helper) this.#recording.markIncomplete(`loaded ${helper}, which reads files by itself`);
    return hooks.resolver.check(this.#hasSeenResolver) && this.#recording.has('modules', testFile);
  }
}

module.exports = { Imports, isFile, isInstalled, isPath };
