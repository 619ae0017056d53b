// At every start Mocha loads its watch mode, which jtr never uses, and a matcher of globs that only
// `--ignore` needs. Each waits until Mocha calls it.
const Module = require('node:module');

const USER = /[\\/]mocha[\\/]lib[\\/]cli[\\/](run-helpers|collect-files)\.c?js$/;
const REQUESTS = [/^\.\/watch-run(\.c?js)?$/, /^minimatch$/];

/** Stands for a function, or for a module of functions. @param {() => any} load */
const onDemand = (load) =>
  new Proxy((/** @type {unknown[]} */ ...args) => load()(...args), {
    get:
      (_, name) =>
      (/** @type {unknown[]} */ ...args) =>
        load()[name](...args),
  });

exports.putOffModules = () => {
  const { require: plainRequire } = Module.prototype;
  const awaited = new Set(REQUESTS);
  /** @this {Module} @param {string} id */
  function requireLater(id) {
    const request = REQUESTS.find((pattern) => pattern.test(id));
    if (!request || !USER.test(this.filename)) return plainRequire.call(this, id);
    awaited.delete(request);
    if (awaited.size === 0 && Module.prototype.require === requireLater)
      Module.prototype.require = plainRequire;
    return onDemand(() => plainRequire.call(this, id));
  }
  Module.prototype.require = requireLater;
};
