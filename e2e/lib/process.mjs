// Starts programs for tests, and collects what they print.
import { spawn } from 'node:child_process';
import { once } from 'node:events';

const DEADLINE_MS = 180_000;
const GRACE_MS = 5_000;

export function parseJsonLines(text) {
  return text
    .split('\n')
    .filter(Boolean)
    .map((line) => {
      try {
        return JSON.parse(line);
      } catch {
        throw new Error(`this line is not JSON: ${line}`);
      }
    });
}

/**
 * Starts a program, which is stopped if it outlives `timeout`.
 * - `done` resolves to `{ code, signal, stdout, stderr, lines }`; `lines` is stdout as JSON Lines.
 * - `waitFor(text or regex)` resolves once stdout holds it, and rejects if the program ends first.
 */
export function start(command, args, { timeout = DEADLINE_MS, ...options } = {}) {
  const child = spawn(command, args, { stdio: ['ignore', 'pipe', 'pipe'], ...options });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name]?.setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  const problem = (what) =>
    new Error(`${[command, ...args].join(' ')} ${what}\n${output.stdout}${output.stderr}`);

  let timedOut = false;
  const interrupt = setTimeout(() => {
    timedOut = true;
    child.kill('SIGINT');
  }, timeout);
  const kill = setTimeout(() => {
    child.kill('SIGKILL');
    child.stdout?.destroy();
    child.stderr?.destroy();
  }, timeout + GRACE_MS);

  const done = once(child, 'close')
    .finally(() => [interrupt, kill].forEach(clearTimeout))
    .then(([code, signal]) => {
      if (timedOut) throw problem(`did not end within ${timeout} ms`);
      return {
        code,
        signal,
        ...output,
        get lines() {
          return parseJsonLines(output.stdout);
        },
      };
    });

  const waitFor = (wanted) =>
    new Promise((resolve, reject) => {
      const isIn = (text) => wanted.test?.(text) ?? text.includes(wanted);
      const check = () => isIn(output.stdout) && resolve(output.stdout);
      child.stdout.on('data', check);
      check();
      done.then(() => reject(problem(`ended without printing ${wanted}`)), reject);
    });

  return { child, done, waitFor };
}

/** Runs a program that must succeed, and returns its stdout. */
export async function outputOf(command, args, options) {
  const { code, stdout, stderr } = await start(command, args, options).done;
  if (code !== 0) throw new Error(`${[command, ...args].join(' ')} failed\n${stdout}${stderr}`);
  return stdout;
}
