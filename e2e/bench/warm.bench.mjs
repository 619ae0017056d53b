// From a click or a save to the end of the run, beside starting the framework directly.
import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import { startServer } from '../lib/server.mjs';
import { createOneTest, startDirectly, variantsOf } from './one-test.mjs';
import { printTiming, summarize } from './timing.mjs';

const LEAST_SPEEDUPS = { jest: 5, vitest: 2.5 };
const ROUNDS = 9;
// Nobody saves or clicks faster, and a runner prepares for its next run meanwhile.
const PAUSE_MS = 1000;

async function time(action) {
  await setTimeout(PAUSE_MS);
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** @param runEdited edits the test and what it imports, and waits for the warm run */
async function timeBesideDirect(project, runEdited) {
  const times = { direct: [], warm: [] };
  for (let round = 0; round < ROUNDS; round++) {
    times.warm.push(await time(runEdited));
    times.direct.push(await time(() => startDirectly(project)));
  }
  return times;
}

async function timeClicks(project) {
  await using server = await startServer(project);
  const click = async () => {
    const title = project.edit();
    const { verdicts } = await server.run({ include: [{ uri: server.uri(project.file) }] });
    assert.deepEqual(verdicts, [`passed ${title}`]);
  };
  await click();
  return await timeBesideDirect(project, click);
}

async function timeSaves(project) {
  const watch = project.start('watch', '--json', project.file);
  watch.child.stdout.setMaxListeners(2 * ROUNDS); // each wait leaves one
  const save = () =>
    watch.waitFor(new RegExp(`"${project.edit()}"\\].*"status":"passed"[^]*"event":"end"`));
  try {
    await watch.waitFor('"event":"end"');
    await save();
    return await timeBesideDirect(project, save);
  } finally {
    watch.child.kill('SIGINT');
    await watch.done;
  }
}

export default async function (expect) {
  for (const variant of variantsOf('jest', 'vitest')) {
    for (const [name, measure] of Object.entries({ click: timeClicks, save: timeSaves })) {
      await using project = await createOneTest(variant);
      const times = await measure(project);
      const [direct, warm] = [times.direct, times.warm].map(summarize);
      printTiming(`${variant.name}, direct`, direct);
      printTiming(`${variant.name}, from a ${name}`, warm);
      const [speedup, least] = [direct.ms / warm.ms, LEAST_SPEEDUPS[variant.framework]];
      expect(speedup >= least, `${speedup.toFixed(1)} times as fast (target: ${least})`);
    }
  }
}
