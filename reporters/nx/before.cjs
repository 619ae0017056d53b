// Runs the tasks that Nx puts before a target of some projects, which no command of Nx does.
// It is given to `node -e`, with the target and the projects as arguments.
const { spawnSync } = require('node:child_process');
const { dirname, join } = require('node:path');

const [target, ...projects] = process.argv.slice(1);
const manifest = require.resolve('nx/package.json');
const entry = join(dirname(manifest), require(manifest).bin.nx);
const checks = process.env.NX_CHECKS?.split(' ') ?? [];
const SUITE = /^(test|e2e)([:-](unit|integration|e2e|ci)\b.*)?$/;

/** @param {string} name @param {string[]} names @param {string[]} flags */
function runMany(name, names, ...flags) {
  const args = [entry, 'run-many', `--targets=${name}`, `--projects=${names}`, ...flags];
  const { status, stdout } = spawnSync(process.execPath, args, {
    stdio: ['ignore', flags.includes('--graph=stdout') ? 'pipe' : 'inherit', 'inherit'],
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  if (status === 0) return stdout;
  process.stdout.write(stdout ?? '');
  process.exit(status ?? 1);
}

const graph = runMany(target, projects, '--graph=stdout');
const { tasks, dependencies } = JSON.parse(graph.slice(graph.indexOf('{'))).tasks;
/** @type {Map<string, string[]>} the projects of each target */
const before = new Map();
const pending = new Set(Object.keys(tasks).filter((id) => tasks[id].target.target === target));
for (const id of pending) {
  const { project, target: name } = tasks[id].target;
  if (name === target || SUITE.test(name) || checks.includes(name))
    for (const other of dependencies[id]) pending.add(other.id ?? other);
  else before.set(name, [...(before.get(name) ?? []), project]);
}
for (const [name, names] of before) runMany(name, names);
