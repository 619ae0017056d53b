// Hears the runs of one debug session. Each start and restart of it is a connection.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { log } from './log';
import type { RunEvent } from './protocol';

export interface EventListener {
  /** For the request `jtr/debugSessions`. */
  path: string;
  /** Waits for the runs that have connected. */
  close(): Promise<void>;
}

/** A killed jtr can leave half a line, which is dropped. */
async function* eventsOf(socket: Socket): AsyncGenerator<RunEvent[]> {
  let rest = '';
  try {
    for await (const text of socket.setEncoding('utf8')) {
      const lines = (rest + text).split('\n');
      rest = lines.pop() ?? '';
      yield lines.map((line) => JSON.parse(line));
    }
  } catch (error) {
    log.warn(`The events of a debug session broke off: ${error}`);
  }
}

export async function listenForRuns(
  onRun: (batches: AsyncIterable<RunEvent[]>) => Promise<void>,
): Promise<EventListener> {
  const folder = await mkdtemp(join(tmpdir(), 'jtr-events-'));
  const path =
    process.platform === 'win32' ? `\\\\.\\pipe\\jtr-${randomUUID()}` : join(folder, 'socket');
  const runs: Promise<void>[] = [];
  const server = createServer((socket) => runs.push(onRun(eventsOf(socket))));
  await once(server.listen(path), 'listening');
  return {
    path,
    async close() {
      server.close();
      await rm(folder, { recursive: true, force: true });
      await Promise.all(runs);
    },
  };
}
