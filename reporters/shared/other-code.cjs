// Notices a process or thread that may run the project's code, where this thread's counters miss it.
const childProcess = require('node:child_process');
const { subscribe, unsubscribe } = require('node:diagnostics_channel');
const { Caller, observe } = require('../record/calls.cjs');

const CHANNELS = ['child_process', 'worker_threads'];
/** Node announces no process that is waited for. */
const UNANNOUNCED = ['spawnSync', 'execSync', 'execFileSync'];
/** What these start only transforms or loads code. */
const HELPERS =
  /[\\/]node_modules[\\/](esbuild|esbuild-wasm|@swc)[\\/]|^node:internal\/modules\/esm\/hooks/;

/** Returns the way to stop. @param {() => void} onStart */
exports.watchOtherCode = (onStart) => {
  /** @param {{ caller: InstanceType<typeof Caller> }} call */
  const note = ({ caller }) => {
    if (!caller.files.some((path) => HELPERS.test(path))) onStart();
  };
  const onMessage = () => note({ caller: new Caller(onMessage) });
  for (const name of CHANNELS) subscribe(name, onMessage);
  const stopObserving = observe(childProcess, UNANNOUNCED, note);
  return () => {
    for (const name of CHANNELS) unsubscribe(name, onMessage);
    stopObserving();
  };
};
