// Stands in for the sequencer of a program's Jest, and holds the program when the files are known.
const { DelegatingSequencer } = require('../shared/sequencer.cjs');
const { chooseTests, ownSequencer } = require('./jest.cjs');

module.exports = class HoldingSequencer extends DelegatingSequencer {
  /** @param {unknown} options */
  constructor(options) {
    super(ownSequencer(), options);
  }

  /** @param {any[]} tests */
  async sort(tests) {
    return chooseTests(await super.sort(tests));
  }
};
