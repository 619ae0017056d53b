// Mocha loads its watch mode, with a file watcher and a matcher of globs, at every start. jtr watches
// by itself, so that waits until Mocha calls it.
const Module = require('node:module');

const USER = /[\\/]mocha[\\/]lib[\\/]cli[\\/]run-helpers\.c?js$/;
const REQUEST = /^\.\/watch-run(\.c?js)?$/;

/** Stands for a function, or for a module of functions. @param {() => any} load */
const onDemand = (load) =>
  new Proxy((/** @type {unknown[]} */ ...args) => load()(...args), {
    get:
      (_, name) =>
      (/** @type {unknown[]} */ ...args) =>
        load()[name](...args),
  });

exports.putOffWatchMode = () => {
  const { require: plainRequire } = Module.prototype;
  /** @this {Module} @param {string} id */
  function requireLater(id) {
    if (!REQUEST.test(id) || !USER.test(this.filename)) return plainRequire.call(this, id);
    if (Module.prototype.require === requireLater) Module.prototype.require = plainRequire;
    return onDemand(() => plainRequire.call(this, id));
  }
  Module.prototype.require = requireLater;
};
