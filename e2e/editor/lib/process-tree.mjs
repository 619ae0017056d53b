// The editor's children outlive it and sit in process groups of their own, so they are found by
// their parents' ids.
import { execFileSync } from 'node:child_process';

function allProcesses() {
  const table = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' });
  return [...table.matchAll(/^ *(\d+) +(\d+) +(.*)$/gm)].map(([, pid, parent, command]) => ({
    pid: Number(pid),
    parent: Number(parent),
    command,
  }));
}

/** Every process below `pid`, as `{ pid, parent, command }`. */
export function descendantsOf(pid, processes = allProcesses()) {
  return processes
    .filter(({ parent }) => parent === pid)
    .flatMap((child) => [child, ...descendantsOf(child.pid, processes)]);
}

function send(pid, signal) {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

/** Kills a process and all below it. Each is stopped first, so that none can start another. */
export function endTree(root) {
  const stopped = new Set();
  for (let found = [root]; found.length > 0; ) {
    for (const pid of found) {
      send(pid, 'SIGSTOP');
      stopped.add(pid);
    }
    found = descendantsOf(root)
      .map(({ pid }) => pid)
      .filter((pid) => !stopped.has(pid));
  }
  for (const pid of stopped) send(pid, 'SIGKILL');
}
