// What a run left that would not have kept a cold process alive, but could act in a later run.
const dgram = require('node:dgram');
const fs = require('node:fs');
const net = require('node:net');
const { observe, packageOf } = require('../record/calls.cjs');

/** @param {any} thing a timer, a server or a socket */
function isOpen(thing) {
  if (thing instanceof net.Server) return thing.listening;
  if (thing instanceof net.Socket) return !thing.destroyed;
  // A timer has no public state. Without the private one it counts as open, and the runner ends.
  if (!(thing instanceof dgram.Socket)) return thing._destroyed !== true;
  try {
    return Boolean(thing.address());
  } catch {
    return false;
  }
}

/**
 * @param {RegExp} packages those of the framework
 * @param {() => boolean} [isSettingUp] whether a config or a transformer is at work
 * @returns {() => string | undefined} ends the framework's own timers, as an exit would, and names
 *   what else is left
 */
function watchLeftovers(packages, isSettingUp = () => false) {
  /** @type {Map<any, boolean>} whether it is the framework's */
  const unheld = new Map();
  /** @type {[any, Function][]} */
  const listeners = [];
  let hasWatcher = false;

  const sample = setTimeout(() => {});
  clearTimeout(sample);
  const Timeout = sample.constructor;
  for (const { prototype } of [Timeout, net.Server, net.Socket, dgram.Socket]) {
    observe(prototype, ['unref'], ({ target, caller }) => {
      if (!unheld.has(target)) unheld.set(target, caller.isIn(packages));
    });
  }
  observe(fs, ['watch', 'watchFile'], ({ caller }) => {
    hasWatcher ||= !caller.isIn(packages);
  });
  observe(process, ['on', 'addListener', 'prependListener'], ({ target, args, caller }) => {
    if (target !== process || caller.isIn(packages)) return;
    // Every cold run has the set-up's listeners too. But the project's own may judge a run at its exit.
    const isHarmless = isSettingUp() && (args[0] !== 'exit' || packageOf(caller.file));
    if (!isHarmless) listeners.push([args[0], args[1]]);
  });

  return () => {
    for (const [thing, isOwn] of unheld) {
      if (!isOwn && isOpen(thing)) return `a ${thing.constructor.name}`;
      if (thing instanceof Timeout) clearTimeout(/** @type {NodeJS.Timeout} */ (thing));
    }
    unheld.clear();
    for (const [event, listener] of listeners.splice(0)) {
      const isThere = process.rawListeners(event).includes(listener);
      if (isThere) return `a listener for ${String(event)}`;
    }
    return hasWatcher ? 'a watcher' : undefined;
  };
}

module.exports = { watchLeftovers };
