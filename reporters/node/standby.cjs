// In a standby, the main process of `node --test` starts the files' processes, and those wait.
const { createRequire } = require('node:module');
const { join } = require('node:path');
const standby = require('../warm/standby.cjs');
const { sharesProcess } = require('./isolation.cjs');

// With these, the main process starts a clock or runs the project's code before any file does.
const ACTS_EARLY =
  /--(test-timeout|test-global-setup|test-rerun-failures|experimental-(default-)?config-file|experimental-test-coverage)|--test-reporter[= ](?!(spec|tap|dot|junit|lcov|\S*\/node\/reporter\.mjs)( |$))/;

/** @param {import('../warm/standby.cjs').Uses | undefined} shared */
function prepareMainProcess(shared) {
  const [flag] = ACTS_EARLY.exec(`${process.execArgv.join(' ')} ${process.env.NODE_OPTIONS}`) ?? [];
  if (flag) standby.decline(`${flag.replace(/[= ]$/, '')} would act ahead of the tests`);
  // Since 22, the main process leaves imports to those of the files.
  const loadsImports = Number.parseInt(process.versions.node, 10) < 22;
  standby.declineOtherPreloads(loadsImports ? undefined : /^(-r|--require)/);
  standby.handOnInputs(shared);
}

/** Node would import it next, and then finds it loaded. Its start takes longer than Node's own. */
function loadTsx() {
  const [first] = standby.preloads();
  const isImported = first === standby.preloads(/^--import/)[0];
  if (first !== 'tsx' || !isImported || !process.features.require_module) return;
  try {
    createRequire(join(process.cwd(), 'index.js'))(first);
  } catch {
    standby.decline('tsx cannot be loaded ahead of the tests');
  }
}

/** @param {import('../warm/standby.cjs').Uses | undefined} recording */
function waitForRun(recording) {
  if (sharesProcess && standby.isEarly()) standby.decline('its files share the main process');
  standby.standBy(recording, () => {
    require('node:test');
    require('node:assert');
    loadTsx();
  });
}

module.exports = { prepareMainProcess, waitForRun };
