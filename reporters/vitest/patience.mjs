// A setup file for debugging. Before version 4, a worker fails the run if the answer to one of its
// messages is a minute late, as it is after a long pause. No option changes that.
import { createHook } from 'node:async_hooks';

createHook({
  /** @param {any} timer */
  init(_id, type, _trigger, timer) {
    if (type === 'Timeout' && String(timer._onTimeout).includes('[birpc] timeout'))
      timer._onTimeout = () => {};
  },
}).enable();
