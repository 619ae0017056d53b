// A server whose warm runners say what became of them.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { variantsOf } from './running.mjs';
import { startServer } from './server.mjs';

const LOG_DEADLINE_MS = 60_000;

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
  const awaitLog = async (awaited, partOf) => {
    for (const end = Date.now() + LOG_DEADLINE_MS; ; await delay(20)) {
      const text = partOf(readFileSync(log, 'utf8'));
      if (awaited.test(text)) return;
      assert.ok(Date.now() < end, `no runner said ${awaited}\n${text}`);
    }
  };
  /** Resolves when the standby that follows the last run waits, or has ended for this reason. */
  server.standby = (reason) => awaitLog(reason ?? / waits\n/, (text) => text.slice(read));
  /** Resolves once the runner has said that since its last run began. */
  server.logged = (awaited) => awaitLog(awaited, (text) => text.split(/runs again|ends:/).at(-1));
  /** Resolves to the id of the runner's process, after a run that it must have served warm. */
  server.runner = async (path) => {
    const { log: text, isWarm } = await server.again(path);
    assert.ok(isWarm, text);
    return Number(/(\d+) runs again/.exec(text)[1]);
  };
  return server;
}
