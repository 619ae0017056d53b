// Stands in for the project's sequencer, which is the last to see the files before they run.
const { chooseFiles, isCollecting, mustFindFiles } = require('../shared/request.cjs');
const { DelegatingSequencer } = require('../shared/sequencer.cjs');
const inputs = require('./inputs.cjs');

module.exports = class JtrSequencer extends DelegatingSequencer {
  /** The project's own; config.cjs sets it. */
  static path = '';

  /** @param {unknown} options */
  constructor(options) {
    super(JtrSequencer.path, options);
    inputs.beginSearch();
  }

  /** @param {unknown[]} args */
  async shard(...args) {
    const own = await this.loadOwn();
    return inputs.unrecorded(() => own.shard(...args));
  }

  /** @param {any[]} tests */
  async sort(tests) {
    const own = await this.loadOwn();
    /** @type {any[]} */
    const found = await inputs.unrecorded(() => own.sort(tests));
    // A project's own runner has no way to load a file without running it.
    const chosen = chooseFiles(found, (test) => test.path).filter(
      (test) => !isCollecting() || test.context.config.jtr.hasUsualRunner,
    );
    // Jest would complain, or have the project's reporters replace their reports with empty ones.
    if (chosen.length === 0 && (found.length > 0 || !mustFindFiles())) process.exit(0);
    return chosen;
  }

  /** @param {unknown[]} args */
  cacheResults(...args) {
    if (!isCollecting()) super.cacheResults(...args);
    inputs.beginTearDown();
  }
};
