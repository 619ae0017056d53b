// Starts `bun test` in a run that has work to do after Bun's exit: coverage, or an update of
// snapshots. It runs in jtr's own folder, out of reach of the project's bunfig.toml and .env.
const { spawnSync } = require('node:child_process');
const { constants } = require('node:os');
const { cwd, argv, isMeasured, isUpdate } = require('./command.cjs');

// jtr has kept these flags from this process, as they are meant for `bun test`.
if (process.env.JTR_BUN_OPTIONS) process.env.BUN_OPTIONS = process.env.JTR_BUN_OPTIONS;
delete process.env.JTR_BUN_OPTIONS;

async function main() {
  const [runtime, test, ...args] = argv;
  const inspect = isMeasured ? [require('./inspector.cjs').inspectorFlag()] : [];
  const { status, signal, error } = spawnSync(runtime, [test, ...inspect, ...args], {
    cwd,
    env: { ...process.env, PWD: cwd },
    stdio: 'inherit',
  });
  if (error) throw error;
  if (isUpdate) require('./snapshots.cjs').saveUpdates();
  if (isMeasured) await require('./coverage.cjs').reportCoverage();
  // The signal is not raised again, as Bun would report that as a crash of the host too.
  if (signal) console.error(`It was killed by ${signal}.`);
  process.exit(status ?? 128 + constants.signals[signal ?? 'SIGKILL']);
}

main();
