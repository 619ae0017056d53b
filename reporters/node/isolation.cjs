// What runs in the main process of `node --test`.
const flags = [...process.execArgv, ...(process.env.NODE_OPTIONS ?? '').split(' ')];

// Only with these does it run anything but Node and jtr.
const RUNS_PROJECT_CODE =
  /^(-r$|--(require|import|test-reporter(=|$)|test-global-setup|env-file|experimental-.*config-file|(experimental-)?loader))/;
const OWN_FLAG = /node[\\/](preload\.cjs|reporter\.mjs)$/;

/** Whether all files run inside it. */
exports.sharesProcess = /--(experimental-)?test-isolation[= ]none/.test(flags.join(' '));
/** Whether it runs nothing of the project's. */
exports.isBare = () =>
  !exports.sharesProcess &&
  !flags.some((flag) => RUNS_PROJECT_CODE.test(flag) && !OWN_FLAG.test(flag));
