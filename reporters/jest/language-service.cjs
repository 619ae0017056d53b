// Brings a language service of ts-jest to the state that a new one would have, without parsing again
// the files that have not changed.
const { normalize } = require('node:path');
const { Sightings } = require('../warm/sightings.cjs');
const { declaresForAll } = require('./type-inputs.cjs');

const REFERENCES = ['referencedFiles', 'typeReferenceDirectives', 'libReferenceDirectives'];

/** @param {{ fileName: string }[]} references */
const namesOf = (references) => references.map(({ fileName }) => fileName);

class LanguageService {
  /** The files whose texts it has compared with the disk. */
  #seen = new Sightings();
  /** @type {Map<string, { text: string, version: number }>} */
  #versions = new Map();
  /** The files that it began with: the tsconfig's without the tests, and all that those import. @type {Set<string>} */
  #firstFiles;
  #compiler;

  /** @param {any} compiler ts-jest's @param {() => void} create has it make its service */
  constructor(compiler, create) {
    this.#compiler = compiler;
    const ts = compiler._ts;
    /** @param {any} host @param {unknown} registry */
    const value = (host, registry) => ts.createLanguageService(this.#versioned(host), registry);
    compiler._ts = Object.create(ts, { createLanguageService: { value } });
    try {
      create();
    } finally {
      compiler._ts = ts;
    }
    this.#firstFiles = new Set(compiler._fileVersionCache.keys());
  }

  /** Whether ts-jest's compiler has the parts that are used here. @param {any} compiler */
  static fits = (compiler) =>
    compiler._ts?.createLanguageService &&
    compiler._fileContentCache instanceof Map &&
    compiler._fileVersionCache instanceof Map &&
    compiler._runtimeCacheFS instanceof Map &&
    compiler._cachedReadFile &&
    compiler._moduleResolutionHost &&
    typeof compiler._projectVersion === 'number';

  /** ts-jest would give its first version again to a file that comes back with a new text. @param {any} host */
  #versioned(host) {
    /** @param {string} name */
    const getScriptVersion = (name) => {
      const text = this.#compiler._fileContentCache.get(normalize(name));
      const old = this.#versions.get(name) ?? { text: undefined, version: 0 };
      const version = old.text === text ? old.version : old.version + 1;
      this.#versions.set(name, { text, version });
      return String(version);
    };
    return { ...host, getScriptVersion };
  }

  /** @param {string} path */
  holds = (path) => this.#versions.has(path.replaceAll('\\', '/'));

  /** Whether the edit may leave nothing to import one of the first files. @param {string} path @param {string[]} texts */
  #mayDropFile(path, texts) {
    const { _ts: ts, configSet } = this.#compiler;
    const { fileNames, options } = configSet.parsedTsConfig;
    const [old, now] = texts.map((text) => ts.preProcessFile(text, true, true));
    /** @param {string} list */
    const lost = (list) => namesOf(old[list]).filter((name) => !namesOf(now[list]).includes(name));
    /** @param {string} name */
    const staysAnyway = (name) => {
      const found = ts.resolveModuleName(name, path, options, ts.sys).resolvedModule;
      const file = found?.resolvedFileName;
      return (
        !file || (/\.tsx?$/.test(file) && fileNames.includes(file) && !configSet.isTestFile(file))
      );
    };
    return (
      REFERENCES.some((list) => lost(list).length > 0) || !lost('importedFiles').every(staysAnyway)
    );
  }

  /** Returns whether the service can take the file's present text. @param {string} path */
  #refresh(path) {
    if (this.#seen.has(path) && !this.#seen.hasChanged(path)) return true;
    this.#seen.forget(path);
    this.#seen.note('stamp', path);
    const { _fileContentCache: texts, _ts: ts } = this.#compiler;
    const [old, text] = [texts.get(path), ts.sys.readFile(path)];
    if (text === old) return true;
    if (text === undefined || old === undefined) return false;
    texts.set(path, text);
    // The recorder learns that a file counts for every test only when ts-jest reads it.
    if (declaresForAll(text) && !declaresForAll(old)) return false;
    return !this.#hasPlugins() && !this.#mayDropFile(path, [old, text]);
  }

  /** Transformers of the syntax tree ask the first program about types. ts-jest has one of its own, which does not. */
  #hasPlugins() {
    return Object.values(this.#compiler.configSet.resolvedTransformers).flat().length > 1;
  }

  /** Call it before a run. If it returns false, only a new service will do. */
  renew() {
    const compiler = this.#compiler;
    // An earlier run's test files would show their global declarations to those of this run.
    for (const files of [compiler._fileVersionCache, compiler._fileContentCache]) {
      for (const path of files.keys()) if (!this.#firstFiles.has(path)) files.delete(path);
    }
    compiler.runtimeCacheFS = compiler._runtimeCacheFS = new Map();
    compiler._cachedReadFile = compiler._moduleResolutionHost.readFile = compiler._ts.sys.readFile;
    compiler._projectVersion++;
    // It holds a second copy of every parsed file.
    if (!this.#hasPlugins()) compiler.program = undefined;
    return [...this.#firstFiles].every((path) => this.#refresh(path));
  }
}

module.exports = { LanguageService };
