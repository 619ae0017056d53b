// Lets a preload amend a framework's CommonJS modules before anything has used them.

/**
 * Both `require` and `import` come through `_compile`, and only afterwards does Node note the
 * exports for `import`.
 * @param {(module: any, path: string) => void} onLoad is called when a module's code has run
 * @returns {() => void} ends the calls
 */
exports.onModuleLoad = (onLoad) => {
  /** @type {any} */
  const { prototype } = require('node:module');
  const { _compile } = prototype;
  let isOver = false;
  /** @this {unknown} @param {string} text @param {string} path @param {unknown[]} rest */
  function compile(text, path, ...rest) {
    const result = _compile.call(this, text, path, ...rest);
    if (!isOver) onLoad(this, path);
    return result;
  }
  prototype._compile = compile;
  return () => {
    isOver = true;
    if (prototype._compile === compile) prototype._compile = _compile;
  };
};
