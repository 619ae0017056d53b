// What a config turns on for all runs, and a warm runner leaves off until a run needs it.

/** @type {WeakSet<object>} */
const uncovered = new WeakSet();
let isHeldBack = false;

/** @param {any} vitest */
function disableCoverage(vitest) {
  if (vitest.config.coverage?.enabled) uncovered.add(vitest);
  for (const { config } of [vitest, ...vitest.projects])
    if (config.coverage) config.coverage.enabled = false;
}

/** For a Vitest that has started its provider already. @param {any} vitest */
async function leaveOffCoverage(vitest) {
  const provider = vitest.coverageProvider;
  if (!provider) return;
  await provider.cleanAfterRun?.();
  disableCoverage(vitest);
  Object.defineProperty(vitest, 'coverageProvider', { value: null });
}

/**
 * Applies to each Vitest that starts later, whose provider would begin by deleting the last report.
 * @param {any} Vitest the class @param {() => boolean} isNeeded
 */
function holdBackCoverage({ prototype }, isNeeded) {
  if (isHeldBack) return;
  isHeldBack = true;
  const { start } = prototype;
  /** @param {unknown[]} args */
  prototype.start = function (...args) {
    if (!isNeeded()) disableCoverage(this);
    return start.apply(this, args);
  };
}

/**
 * Vitest 5 launches browsers while it reads the config, until it has counted enough of them. If this
 * comes too late, the runner notices the browser's process and ends.
 * @param {any} api Vitest's, for Node
 */
function holdBackBrowsers({ PluginHarness }) {
  const setVitest = PluginHarness?.prototype.setVitest;
  if (!setVitest) return;
  /** @param {unknown} vitest */
  PluginHarness.prototype.setVitest = function (vitest) {
    this._prewarmedBrowsers = Infinity;
    return setVitest.call(this, vitest);
  };
}

module.exports = {
  holdBackBrowsers,
  holdBackCoverage,
  /** Whether its config asks for coverage, which has been left off. @param {object} vitest */
  lacksCoverage: (vitest) => uncovered.has(vitest),
  leaveOffCoverage,
};
