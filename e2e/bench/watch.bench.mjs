// From a save to the verdict, beside the watch mode of each stack's own framework.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { createProject } from '../lib/project.mjs';
import { toolkitModules } from '../lib/tools.mjs';
import { startWatch } from '../lib/watch.mjs';
import { printTiming, summarize } from './timing.mjs';
import { stacks } from './watched-stacks.mjs';

const SAVES = 5;
// Hardly anybody saves faster, and either watch may prepare for its next run meanwhile.
const PAUSE_MS = 2500;
const DEADLINE_MS = 90_000;
const UNNOTICED_MS = 50;
const LEAST_SPEEDUP = 2;

export const parts = Object.keys(stacks);

async function createStack({ files, saved, text, toolkit, borrowed = {} }) {
  const all = { ...files, [saved]: text(0), '.gitignore': 'node_modules\ncoverage\n' };
  const project = await createProject(all, { toolkit });
  const bins = [project.path('node_modules/.bin')];
  for (const [name, other] of Object.entries(borrowed)) {
    const modules = await toolkitModules(other);
    symlinkSync(join(modules, name), project.path('node_modules', name));
    bins.push(join(modules, '.bin'));
  }
  Object.assign(project.env, {
    PATH: [...bins, project.env.PATH].join(delimiter),
    SEEN: join(project.home, 'seen'),
    NEXT_TELEMETRY_DISABLED: '1',
  });
  return project;
}

/** @param awaitRun resolves when the test has seen this number */
async function timeSaves(project, { saved, text }, awaitRun) {
  await awaitRun(0);
  const times = [];
  for (let number = 1; number <= SAVES; number++) {
    await delay(PAUSE_MS);
    const start = performance.now();
    project.write({ [saved]: text(number) });
    await awaitRun(number);
    times.push(performance.now() - start);
  }
  return summarize(times);
}

/** The framework's time ends in the test's body, and so leaves out its report. */
async function timeOwnWatch(stack) {
  await using project = await createStack(stack);
  const [command, ...args] = stack.own;
  const { child, done } = project.spawn(command, args, { stdio: ['pipe', 'pipe', 'pipe'] });
  const { SEEN } = project.env;
  try {
    return await timeSaves(project, stack, async (number) => {
      const end = Date.now() + DEADLINE_MS;
      while (!existsSync(SEEN) || readFileSync(SEEN, 'utf8') !== String(number)) {
        assert.ok(Date.now() < end && child.exitCode === null, `${command} ran no test`);
        await delay(1);
      }
    });
  } finally {
    child.kill('SIGTERM');
    await done;
  }
}

async function timeJtr(stack) {
  await using project = await createStack(stack);
  await using watch = startWatch(project, stack.targets);
  return await timeSaves(project, stack, async (number) => {
    const verdict = await watch.nextEvent(({ event }) => event === 'result' || event === 'error');
    assert.equal(verdict.status, number % 2 ? 'failed' : 'passed', JSON.stringify(verdict));
    assert.equal(readFileSync(project.env.SEEN, 'utf8'), String(number));
  });
}

export default async function (expect, names) {
  const speedups = [];
  for (const name of names) {
    const own = await timeOwnWatch(stacks[name]);
    const jtr = await timeJtr(stacks[name]);
    printTiming(`${name}, its own`, own);
    printTiming(`${name}, jtr`, jtr);
    if (own.ms > UNNOTICED_MS) speedups.push(own.ms / jtr.ms);
    expect(
      jtr.ms <= own.ms + UNNOTICED_MS,
      `${(own.ms / jtr.ms).toFixed(2)} times as fast (target: at most ${UNNOTICED_MS} ms slower)`,
    );
  }
  if (names.length < parts.length) return;
  const mean = speedups.reduce((product, one) => product * one) ** (1 / speedups.length);
  expect(
    mean >= LEAST_SPEEDUP,
    `${mean.toFixed(2)} times as fast in the geometric mean of ${speedups.length} (target: ${LEAST_SPEEDUP})`,
  );
}
