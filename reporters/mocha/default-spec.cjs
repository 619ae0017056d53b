// jtr names a placeholder as a spec, which keeps Mocha from turning to its default folder. Only Mocha
// can tell whether that folder applies, since a config may compute its `spec`.
const { realPath } = require('../shared/found-files.cjs');

/**
 * The command searches right after it has made its Mocha, and both have the same list of specs.
 * @param {any} Mocha @param {string} placeholder
 */
exports.restoreDefaultSpec = (Mocha, placeholder) => {
  const { ui } = Mocha.prototype;
  /** @this {{ options?: { spec?: string[] } }} @param {unknown[]} args */
  Mocha.prototype.ui = function (...args) {
    const spec = this.options?.spec;
    if (spec?.length === 1 && realPath(spec[0]) === placeholder) spec.unshift('test');
    return ui.apply(this, args);
  };
};
