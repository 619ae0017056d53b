// Drives `jtr watch --json`:
//
//   await using watch = startWatch(project);
//   await watch.nextRun();
//   project.write({ 'a.js': '…' });
//   const { files, reasons, statuses } = await watch.nextRun();
import { EventEmitter, on, once } from 'node:events';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { eventsOf, statusesOf } from './output.mjs';

function summarize(lines) {
  const run = { lines };
  const reported = [...eventsOf(run, 'result'), ...eventsOf(run, 'error')];
  return {
    lines,
    end: lines.at(-1),
    order: [...new Set(reported.map(({ file }) => file))],
    files: [...new Set(reported.map(({ file }) => file))].sort(),
    reasons: Object.fromEntries(eventsOf(run, 'picked').map(({ file, reason }) => [file, reason])),
    statuses: statusesOf(run),
  };
}

/** `options` are those of `project.start`. `press` writes to standard input. */
export function startWatch(project, args = [], options = {}) {
  const stdio = ['pipe', 'pipe', 'pipe'];
  const { child, done } = project.start('watch', '--json', ...args, { stdio, ...options });
  const emitter = new EventEmitter();
  const events = on(emitter, 'event', { close: ['close'] });
  createInterface(child.stdout)
    .on('line', (line) => emitter.emit('event', line))
    .on('close', () => emitter.emit('close'));
  let lines = [];

  /** Resolves to the next event that fits, which stays part of its run. */
  async function nextEvent(fits) {
    for (;;) {
      const next = await events.next();
      if (next.done) throw new Error(`jtr watch has ended\n${(await done).stderr}`);
      lines.push(JSON.parse(next.value[0]));
      if (fits(lines.at(-1))) return lines.at(-1);
    }
  }

  /** Resolves to what was printed since the last run's `end`, up to the next. */
  async function nextRun() {
    await nextEvent(({ event }) => event === 'end');
    const run = summarize(lines);
    lines = [];
    return run;
  }

  return {
    child,
    done,
    nextEvent,
    nextRun,
    press: (keys) => child.stdin.write(keys),
    async [Symbol.asyncDispose]() {
      child.kill('SIGINT');
      const { signal, stderr } = await done;
      if (signal || /Sanitizer|: runtime error: /.test(stderr)) throw new Error(stderr || signal);
    },
  };
}

/** Code that waits while its project's gate is closed. It uses no file, so no change picks it. */
export const GATE = 'await (await fetch(process.env.GATE)).text();';

/** Gives the project `closeGate` and `openGate`. The gate starts open. */
export async function addGate(project) {
  let opened = Promise.resolve();
  const server = createServer(async (_, response) => {
    await opened;
    response.setHeader('connection', 'close').end();
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  project.env.GATE = `http://127.0.0.1:${server.address().port}`;
  project.closeGate = () => {
    opened = new Promise((resolve) => {
      project.openGate = resolve;
    });
  };
}
