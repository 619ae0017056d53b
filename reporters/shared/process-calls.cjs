// Follows calls in a process that runs one test file, and is measured from outside.
const { takeCoverage } = require('node:v8');
const { Calls } = require('./calls.cjs');
const { request } = require('./coverage.cjs');
const { istanbulMeter } = require('./istanbul-meter.cjs');
const { saveSum, takeOwnProfiles } = require('./saved-sums.cjs');
const { openSession, V8Meter } = require('./v8-meter.cjs');

/** @param {string} file @param {string} profiles the folder that NODE_V8_COVERAGE names */
function followV8(file, profiles) {
  /** @type {InstanceType<typeof V8Meter> | undefined} */
  let meter;
  const calls = new Calls(
    { file },
    {
      take() {
        if (!meter) {
          takeCoverage();
          meter = new V8Meter(openSession());
          for (const scripts of takeOwnProfiles(profiles)) meter.add(scripts);
        }
        return meter.take();
      },
      locate: (called) => meter?.locate(called),
    },
  );
  return { calls, save: () => meter && saveSum(profiles, meter) };
}

/** @param {string} file */
function followNyc(file) {
  const meter = istanbulMeter(() => Reflect.get(globalThis, '__coverage__'));
  return { calls: new Calls({ file }, meter), save() {} };
}

/** It finishes at the latest when the process exits. @param {string} file */
exports.followProcess = (file) => {
  const { calls, save } =
    request?.tool === 'nyc'
      ? followNyc(file)
      : followV8(file, String(process.env.NODE_V8_COVERAGE));
  function finish() {
    process.off('exit', finish);
    if (calls.finish()) save();
  }
  process.on('exit', finish);
  return { calls, finish };
};
