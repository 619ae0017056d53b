// Follows which functions each test executes, in the process that runs a file with coverage.
const { followProcess } = require('../shared/process-calls.cjs');

/** @param {string} file */
exports.followCalls = (file) => {
  const { calls, finish } = followProcess(file);
  /** @type {Map<any, import('../shared/channel.cjs').TestPlace>} a test and its parents */
  const running = new Map();
  /** A `before` hook serves all the tests of its suite, though it may run within the first. */
  let sharedHooks = 0;
  const update = () => calls.switchTo(sharedHooks > 0 ? [] : [...running.values()]);

  return {
    /** @param {any} test @param {import('../shared/channel.cjs').TestPlace} place */
    begin(test, place) {
      const around = new Set();
      for (let { parent } = test; parent; parent = parent.parent) around.add(parent);
      if ([...running.keys()].some((other) => !around.has(other))) calls.giveUp();
      running.set(test, place);
      update();
    },

    /** @param {any} test */
    end(test) {
      if (!running.delete(test)) return;
      // Only hooks come between a test and one that is declared already.
      const isFollowed = running.size === 0 && (test.parent.subtests.at(-1) ?? test) !== test;
      if (!isFollowed) update();
    },

    /** @param {any} hook @param {() => any} run */
    aroundHook(hook, run) {
      update();
      if (hook === hook.root || /^(after|beforeEach|afterEach)$/.test(hook.hookType)) return run();
      const leave = () => {
        sharedHooks--;
        update();
      };
      sharedHooks++;
      update();
      const result = run();
      Promise.resolve(result).then(leave, leave);
      return result;
    },

    finish,
  };
};
