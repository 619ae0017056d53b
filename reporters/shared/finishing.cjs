// For a framework that ends its own process, but may have long work left after the tests.
const { send } = require('./channel.cjs');

const SIGN_OF_LIFE_MS = 5000;

/** Keeps jtr waiting, and says for what. @param {string} framework as people write it */
exports.awaitFinishing = (framework) => {
  let hasSaid = false;
  const timer = setInterval(() => {
    const text = `The tests are over, and ${framework} is finishing its reports and its teardown.`;
    send(hasSaid ? { type: 'alive' } : { type: 'notice', text, late: true });
    hasSaid = true;
  }, SIGN_OF_LIFE_MS).unref();
  process.prependOnceListener('beforeExit', () => clearInterval(timer));
};
