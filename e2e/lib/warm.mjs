// A server whose warm runners say what became of them.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { variantsOf } from './running.mjs';
import { startServer } from './server.mjs';

const STANDBY_DEADLINE_MS = 60_000;

export const warmVariants = [...variantsOf('jest'), ...variantsOf('vitest')];

/**
 * `server.again(path)` runs a file, or else `a.test.js`. Its result also has `isWarm`, and the
 * `log` of the runners since the call before.
 */
export async function startWarmServer(project, settings) {
  const log = join(project.home, 'warm.log');
  project.env.JTR_WARM_LOG = log;
  writeFileSync(log, '');
  const server = await startServer(project, settings);
  let read = 0;
  server.again = async (path = 'a.test.js', options = {}) => {
    const run = await server.run({ include: [{ uri: server.uri(path), ...options }] });
    const text = readFileSync(log, 'utf8').slice(read);
    read += text.length;
    return { ...run, log: text, isWarm: text.includes('runs again') };
  };
  /** Resolves when the standby that follows the last run waits, or has ended for this reason. */
  server.standby = async (reason) => {
    const awaited = reason ?? / waits\n/;
    for (const end = Date.now() + STANDBY_DEADLINE_MS; ; await delay(20)) {
      const text = readFileSync(log, 'utf8').slice(read);
      if (awaited.test(text)) return;
      assert.ok(Date.now() < end, `no standby said ${awaited}\n${text}`);
    }
  };
  /** Resolves to the id of the runner's process, after a run that it must have served warm. */
  server.runner = async (path) => {
    const { log: text, isWarm } = await server.again(path);
    assert.ok(isWarm, text);
    return Number(/(\d+) runs again/.exec(text)[1]);
  };
  return server;
}
