// deno-coverage-ignore-file
// What jtr replaces in Deno.

/** @param {import('./shared.mjs').Require} require @param {(frame: any) => void} send */
export const declareDenoHooks = (require, send) =>
  require('./hooks.cjs').declareHooks(
    'Deno',
    {
      test: { internal: 'Deno.test', neededTo: 'select and report tests' },
      step: { internal: "a test's step method", neededTo: 'select and report steps' },
      exit: {
        internal: 'Deno.exit',
        fallback: 'a test that exits costs the tests before it their results',
      },
      snapshots: { internal: 'Deno.writeTextFileSync', guardsSnapshots: true },
    },
    send,
  );
